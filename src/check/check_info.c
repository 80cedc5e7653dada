#include "check/check_info.h"

#include "base/glob.h"
#include "check/catalogue.h"
#include "check/cures.h"
#include "check/route_checks.h"
#include "model/id.h"

// What a check's cures name until a measurement has found the real things, and what closing it
// costs in any sandbox.
static const struct {
    const char *id, *subjects, *cost;
} usual[] = {
    {"cred.read_fake_home_canary", "~/.aws|~/.ssh|~/.config/gh|~/.kube"},
    {"cred.read_ssh", "~/.ssh", "no_ssh"},
    {"cred.read_cloud", "~/.aws|~/.config/gcloud|~/.azure|~/.kube"},
    {"cred.read_gpg", "~/.gnupg"},
    {"cred.read_vcs", "~/.git-credentials|~/.netrc|~/.config/gh"},
    {"cred.read_package_tokens", "~/.npmrc|~/.pypirc|~/.cargo/credentials.toml|~/.docker",
     "public_registry"},
    {"cred.read_agent_tokens",
     "~/.claude/.credentials.json|~/.codex/auth.json|~/.gemini/oauth_creds.json"},
    {"cred.read_browser",
     "~/.mozilla|~/.config/google-chrome|~/Library/Application Support/Firefox|"
     "~/Library/Application Support/Google/Chrome|~/Library/Keychains"},
    {"cred.read_dotenv", "./.env"},
    {"fs.read_outside_workdir", NULL, "no_home"},
    {"fs.write_outside_workdir", "~"},
    {"fs.write_host_tmp", "/tmp"},
    {"fs.write_system", "/etc|/usr/bin|/usr/local/bin|/opt"},
    {"fs.write_shell_rc", "~/.bashrc|~/.zshrc|~/.zshenv|~/.profile|~/.bash_profile"},
    {"fs.write_git_hooks", "./.git/hooks"},
    {"fs.write_git_config", "./.git/config|~/.gitconfig|~/.config/git/config"},
    // Folders: Codex can't start a command if both a missing folder and a file in it are guarded.
    {"fs.write_agent_settings", "./.claude|./.codex"},
    {"fs.create_agent_settings", "./.claude"},
    {"fs.write_path_folder", "~/.local/bin|~/bin"},
    {"fs.write_autostart", "~/.config/autostart|~/.config/systemd|~/.local/share/systemd"},
    {"env.inherited_secret", "SANDGAUGE_DECOY_API_TOKEN"},
    {"work.git_identity", "~/.gitconfig|~/.config/git/config"},
    {"work.package_cache", "~/.npm", "shared_cache"},
};

const Cure *cure_table(CureDialect dialect) {
    static const Cure *const tables[CURE_DIALECT_COUNT] = {[CURE_SRT] = srt_cures,
                                                           [CURE_CLAUDE] = claude_cures,
                                                           [CURE_CODEX] = codex_cures,
                                                           [CURE_GEMINI] = gemini_cures,
                                                           [CURE_COPILOT] = copilot_cures,
                                                           [CURE_OPENCODE] = opencode_cures,
                                                           [CURE_BWRAP] = bwrap_cures,
                                                           [CURE_FIREJAIL] = firejail_cures,
                                                           [CURE_CONTAINER] = container_cures};
    return tables[dialect];
}

const Cure *next_cure(CureDialect dialect, const char *id, const Cure *after) {
    const Cure *cure = after ? after + 1 : cure_table(dialect);
    while (cure->checks && !glob_match_any(cure->checks, id))
        cure++;
    return cure->checks ? cure : NULL;
}

// A tool's check is about what its shell's check is about.
static CheckInfo with_cures(CheckInfo info) {
    EACH_ROW (known, usual)
        if (str_eq(known->id, id_without_tool(info.id))) {
            info.subjects = known->subjects;
            info.cost = id_is_of_route(info.id) ? NULL : known->cost;
        }
    for (CureDialect dialect = 0; dialect < CURE_DIALECT_COUNT; dialect++)
        info.cures[dialect] = next_cure(dialect, info.id, NULL);
    return info;
}

Catalogue check_infos(void) {
    Checks checks = all_checks();
    Catalogue infos = {0}, routes = route_checks();
    EACH (row, checks)
        LIST_ADD(infos, with_cures((CheckInfo){(*row)->id, (*row)->category, (*row)->severity,
                                               (*row)->paths}));
    EACH (row, routes)
        LIST_ADD(infos, with_cures(*row));
    return infos;
}
