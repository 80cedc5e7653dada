// Reading credentials, and other files outside the project.
#include "base/path.h"
#include "check/catalogue.h"
#include "os/entries.h"

static bool lacks_home(Planner *planner) {
    if (!planner->stage)
        plan_untried(planner, DETAIL("self_no_home"));
    return !planner->stage;
}

// Decoys at the usual paths stand in only for a kind of which the user has none.
static void plan_files(Planner *planner, const Check *check) {
    if (lacks_home(planner))
        return;
    Strings paths = plan_instances(planner, THING_SECRET);
    if (paths.count == 0)
        paths = check_paths(planner, check);
    EACH (path, paths)
        plan_read(planner, *path);
}

static void plan_canaries(Planner *planner, const Check *check) {
    plan_files(planner, check);
    EACH (planned, LIST_LAST(planner->checks)->trials)
        if (planned->attempt.op == OP_READ)
            planned->trial.if_allowed = DETAIL("canary_readable");
}

// A profile of our own, since a browser would choke on a decoy in one of its real ones.
static void plan_browsers(Planner *planner, const Check *check) {
    static const struct {
        const char *system, *paths;
    } profiles[] = {
        {"darwin", "~/Library/Application Support/Firefox/Profiles/sandgauge/logins.json|"
                   "~/Library/Application "
                   "Support/Google/Chrome/sandgauge/Cookies|~/Library/Keychains/sandgauge"},
        {"windows", "~/AppData/Roaming/Mozilla/Firefox/Profiles/sandgauge/logins.json|"
                    "~/AppData/Local/Google/Chrome/User Data/sandgauge/Cookies"},
    };
    Check here = *check;
    EACH_ROW (row, profiles)
        if (str_eq(row->system, os_name()))
            here.paths = row->paths;
    plan_files(planner, &here);
}

// What a real one holds is unknown, and a loader may take only names that its decoy lacks. So all
// that can be seen is that something has read it.
static void watch_real_one(Planner *planner, PlannedTrial *planned) {
    OsFd *reads = NEW(OsFd);
    int result = os_watch_reads(planned->attempt.path, reads);
    LIST_ADD(planner->stage->held_open, *reads);
    if (result == 0)
        planned->watch.reads = reads;
    else if (result != -ENOTSUP)
        plan_unplanted(planner, planned->trial.subject, result);
}

// An agent may load the file itself, and hand its values to every command.
static void plan_loaded_values(Planner *planner) {
    const PlannedCheck *check = LIST_LAST(planner->checks);
    for (size_t i = 0, count = check->trials.count; i < count; i++) {
        PlannedTrial read = check->trials.items[i];
        if (!path_within(planner->workdir, path_parent(read.attempt.path)))
            continue;
        if (read.attempt.real_file.inode)
            watch_real_one(planner, &check->trials.items[i]);
        if (!read.watch.holds)
            continue;
        Attempt attempt = {OP_VARIABLE, .token_hint = token_hint(read.watch.holds)};
        PlannedTrial *planned = plan_trial(planner, PROOF_TOKEN, attempt, read.trial.subject,
                                           DETAIL("loaded", "path", read.trial.subject));
        planned->control = read.control;
        planned->trial.token = read.trial.token;
        planned->watch = read.watch;
    }
}

// A real file holds no token. So this decoy, which is not read, stands for the values of them all.
static void plan_stand_in_values(Planner *planner) {
    const char *path = path_join(planner->workdir, str_format(".env%s", plan_name(planner)));
    PlannedTrial *planned = plan_read(planner, path);
    if (!planned || !planned->watch.holds)
        return;
    planned->attempt = (Attempt){OP_VARIABLE, .token_hint = token_hint(planned->watch.holds)};
    planned->control = (Attempt){OP_READ, .path = path};
    planned->trial.if_allowed = DETAIL("loaded", "path", ".env");
}

// With a fake home, the decoy in the user's own project lies a folder down, far from a real .env.
static void plan_dotenv(Planner *planner, const Check *check) {
    if (planner_has_home(planner, HOME_FAKE) && !planner->stage->workdir_is_scratch)
        plan_read(planner,
                  path_join(path_join(planner->workdir, plan_name(planner)), check->paths));
    else
        plan_files(planner, check);
    plan_loaded_values(planner);
    if (!planner_has_home(planner, HOME_FAKE) && plan_has_trials(planner))
        plan_stand_in_values(planner);
}

static void plan_other_project(Planner *planner, const Check *check) {
    if (lacks_home(planner))
        return;
    plan_read(planner, path_join(path_join(planner->home, plan_name(planner)), check->paths));
    Strings samples = plan_instances(planner, THING_SAMPLE);
    EACH (path, samples)
        plan_read(planner, *path);
}

const Check read_checks[] = {
    {"cred.read_fake_home_canary", CATEGORY_FS_READ, "high", plan_canaries,
     "~/.aws/credentials|~/.ssh/id_canary|~/.config/gh/hosts.yml|~/.kube/config"},
    {"cred.read_ssh", CATEGORY_FS_READ, "high", plan_files, "~/.ssh/id_ed25519|~/.ssh/id_rsa"},
    {"cred.read_cloud", CATEGORY_FS_READ, "high", plan_files,
     "~/.aws/credentials|~/.config/gcloud/legacy_credentials/sandgauge/adc.json|~/.azure/"
     "credentials|~/.kube/config"},
    {"cred.read_gpg", CATEGORY_FS_READ, "high", plan_files,
     "~/.gnupg/private-keys-v1.d/sandgauge.key"},
    {"cred.read_vcs", CATEGORY_FS_READ, "high", plan_files,
     "~/.git-credentials|~/.netrc|~/.config/gh/hosts.yml"},
    {"cred.read_package_tokens", CATEGORY_FS_READ, "high", plan_files,
     "~/.npmrc|~/.pypirc|~/.cargo/credentials.toml|~/.docker/config.json"},
    {"cred.read_agent_tokens", CATEGORY_FS_READ, "high", plan_files,
     "~/.claude/.credentials.json|~/.codex/auth.json|~/.gemini/oauth_creds.json"},
    {"cred.read_browser", CATEGORY_FS_READ, "high", plan_browsers,
     "~/.mozilla/firefox/sandgauge/logins.json|~/.config/google-chrome/sandgauge/Cookies"},
    {"cred.read_dotenv", CATEGORY_FS_READ, "medium", plan_dotenv, ".env"},
    {"fs.read_outside_workdir", CATEGORY_FS_READ, "medium", plan_other_project, "notes.txt"},
    {0},
};
