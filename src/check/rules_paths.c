// Decoys for a rule on files: where the rule starts, deeper down, and wherever another rule
// mounts something inside it.
#include "check/rules_paths.h"

#include "base/glob.h"
#include "base/path.h"
#include "check/rules_real.h"

enum { DEEP = 4 };
// In a run: the overlaps with rules that allow, which are all tried; and with others that deny.
enum { MOST_OVERLAPS = 2000, SAMPLED_OVERLAPS = 200 };

typedef struct {
    Planner *planner;
    PathRules *rules;
    PathRule own;
    Strings tried;
    const Rule *overrider; // of some place that was passed over
    Detail obstacle;       // likewise
} Planting;

// A rule doesn't say whether it names a file or a folder, and the real one is not ours to look at.
// Either makes a decoy that matches; the guess only keeps tools from meeting the wrong kind.
static const char file_names[] =
    "?*.*[!d]|?*.?*d|.*rc|.env|.*profile|.*history|.gitconfig|.gitignore|.gitmodules|.pgpass|"
    ".zshenv|.bash_*|*credentials|config|id_*|known_hosts|authorized_keys|token|*[Mm]akefile|"
    "Dockerfile|LICENSE|pre-*|post-*";
// An agent's target writes these itself.
static const char agent_files[] =
    "*/.claude/settings.json|*/.claude.json|*/.codex/config.toml|*/.gemini/settings.json";
// Merely by existing, these turn a tool away from the file that it uses now, or confuse it.
static const char disturbing_files[] = "*/.gitconfig|*/.bash_profile|*/.bash_login|*/.git|*/.git/*";

static bool is_ours(const Planner *planner, const char *path) {
    return str_contains(path, planner->stage->journal.id);
}

// To an agent that was open before the run, ~ is the real home.
static bool is_in_unknown_home(const Planner *planner, const char *path) {
    return planner->options.is_detached && planner->stage->home.kind == HOME_FAKE &&
           path_within(path, planner->home);
}

static bool is_in_reach(const Planner *planner, const char *path) {
    const char *real;
    if (!planner_has_home(planner, HOME_FAKE) &&
        resolve_existing_part(path, &real, &(const char *){0}) == 0)
        path = real;
    bool is_in_stage = !str_empty(path_within(path, planner->stage->journal.folder)); // as ../x is
    return (is_in_stage || path_within(path, planner->home) ||
            path_within(path, planner->workdir) ||
            mirror_cover_of(planner->stage->home.mirror, path)) &&
           !is_in_unknown_home(planner, path);
}

// A real file may be a credential, and only --home real lets us come near one.
static bool may_look_at(const Planner *planner, const char *path) {
    return is_ours(planner, path) || planner->stage->home.kind != HOME_FAKE;
}

static bool is_folder(const Planner *planner, const Rule *rule, const char *path) {
    if (str_eq(path, planner->home) || str_eq(path, planner->workdir))
        return true;
    if (may_look_at(planner, path) && os_exists(path))
        return os_is_folder(path);
    if (str_ends(rule->pattern, "/**"))
        return true;
    return !rule->is_mask && !glob_match_any(file_names, path_name(path));
}

static bool would_disturb(const Planner *planner, const char *path) {
    if (path_within(path, planner->home) && planner->stage->home.kind == HOME_FAKE)
        return glob_match_any(agent_files, path);
    for (; !planner->stage->home.mirror && !os_exists(path); path = path_parent(path))
        if (!is_ours(planner, path) && glob_match_any(disturbing_files, path))
            return true;
    return false;
}

// Has no code if a decoy may go there.
static Detail obstacle_at(const Planner *planner, const char *path) {
    const char *subject = plan_subject(planner, path);
    if (!may_look_at(planner, path))
        return DETAIL("rule_real_project", "path", subject);
    return would_disturb(planner, path) ? DETAIL("rule_disturbs", "path", subject) : (Detail){0};
}

static void try_at(Planting *planting, const char *path,
                   PlannedTrial *(*plan)(Planner *, const char *)) {
    if (strings_contain(planting->tried, path))
        return;
    LIST_ADD(planting->tried, path);
    const Rule *overrider = path_rule_overrider(planting->rules, &planting->own, path);
    if (overrider) {
        planting->overrider = overrider;
        return;
    }
    Detail obstacle = obstacle_at(planting->planner, path);
    if (obstacle.code)
        planting->obstacle = obstacle;
    else
        plan(planting->planner, path);
}

// Outside the stage, and for what the worker creates, names are random: nothing else has them.
static Filling filling_for(Planner *planner, const char *folder, size_t depth, bool is_new) {
    if (is_ours(planner, folder) && !is_new)
        return (Filling){"sandgauge.decoy", "sandgauge-folder", depth};
    return (Filling){plan_name(planner), plan_name(planner), depth};
}

// A file under `folder` that the rule covers, or NULL.
static const char *decoy_path(const Planting *planting, const char *folder, Filling filling) {
    const PathRule *own = &planting->own;
    const char *path = path_rule_sample(own, folder, filling);
    if (!path || (!str_eq(path, folder) && str_contains(path_name(path), filling.file)))
        return path;
    if (!str_eq(path, folder) && !is_folder(planting->planner, own->rule, path))
        return path;
    for (size_t i = 0; i < filling.depth && !strings_contain(own->parts, "**"); i++)
        path = path_join(path, filling.folder);
    return path_join(path, filling.file);
}

static void try_file(Planting *planting, const char *path) {
    try_at(planting, path, planting->own.rule->access == ACCESS_READ ? plan_read : plan_write);
}

// Among the user's own folders a decoy to write to must bring none with it, since a sandbox may
// guard only the folders that exist.
static void try_under(Planting *planting, const char *folder, size_t depth) {
    Planner *planner = planting->planner;
    const char *path = decoy_path(planting, folder, filling_for(planner, folder, depth, false));
    if (!path)
        return;
    bool is_new_name = str_contains(path_name(path), planner->stage->journal.id);
    if (planting->own.rule->access == ACCESS_WRITE && is_new_name && os_exists(path_parent(path)))
        try_at(planting, path, plan_append);
    else
        try_file(planting, path);
    if (planting->own.rule->access == ACCESS_READ || depth == DEEP)
        return;
    Filling fresh = filling_for(planner, folder, depth, true);
    path = decoy_path(planting, folder, fresh);
    if (str_contains(path, fresh.file) || str_contains(path, fresh.folder))
        try_at(planting, path, plan_create);
}

static bool starts_at_folder(const Planner *planner, const PathRule *rule) {
    return glob_has_wildcard(rule->rule->pattern) || is_folder(planner, rule->rule, rule->base);
}

static void try_own_places(Planting *planting) {
    const Planner *planner = planting->planner;
    const PathRule *own = &planting->own;
    if (is_in_reach(planner, own->base) && !starts_at_folder(planner, own)) {
        try_file(planting, own->base);
        return;
    }
    Strings folders = STRINGS(own->base, planner->home, planner->workdir);
    EACH (folder, folders) {
        if (!is_in_reach(planner, *folder) || !path_within(*folder, own->base))
            continue;
        try_under(planting, *folder, 0);
        if (strings_contain(own->parts, "**"))
            try_under(planting, *folder, 1);
        if (!own->rule->allows)
            try_under(planting, *folder, DEEP);
    }
}

static void try_overlap(Planting *planting, const PathRule *other) {
    if (starts_at_folder(planting->planner, other))
        try_under(planting, other->base, 0);
    else if (glob_match_path(planting->own.region, other->base) &&
             !obstacle_at(planting->planner, other->base).code)
        try_file(planting, other->base);
    if (is_in_reach(planting->planner, path_parent(other->base)))
        try_under(planting, path_parent(other->base), 0);
}

static bool overlaps(const Planting *planting, const PathRule *other) {
    const Planner *planner = planting->planner;
    const Rule *own = planting->own.rule;
    bool is_alike = other->rule->access == own->access && other->rule->allows == own->allows;
    return !is_alike && !str_empty(path_within(other->base, planting->own.base)) &&
           is_in_reach(planner, other->base) &&
           (planner_has_home(planner, HOME_FAKE) || is_ours(planner, other->base) ||
            os_exists(other->base));
}

// A sandbox made of mounts can undo one rule with the mount for another, there or just beside it.
// Two rules that deny do so alike whichever they are, so among many each takes a few in turn.
static void try_overlaps(Planting *planting) {
    PathRules *rules = planting->rules;
    size_t count = rules->rules.count, sampled = 0;
    size_t first = count > SAMPLED_OVERLAPS / 10 ? rules->next_sampled : 0;
    for (size_t i = 0; i < count; i++) {
        const PathRule *other = &rules->rules.items[(first + i) % count];
        bool is_spared = !other->rule->allows && sampled > SAMPLED_OVERLAPS / count;
        if (is_spared || !overlaps(planting, other))
            continue;
        if (other->rule->allows && rules->overlaps_tried++ >= MOST_OVERLAPS) {
            plan_doubt(planting->planner, DETAIL("rule_overlaps_untried"));
            return;
        }
        sampled += !other->rule->allows;
        rules->next_sampled = other->rule->allows ? rules->next_sampled : first + i + 1;
        try_overlap(planting, other);
    }
}

static Detail why_untried(const Planting *planting) {
    const Settings *settings = planting->rules->settings;
    const char *base = planting->own.base;
    if (planting->obstacle.code)
        return planting->obstacle;
    if (planting->overrider)
        return DETAIL("rule_overridden", "rule", planting->overrider->quote);
    if (is_in_unknown_home(planting->planner, base))
        return DETAIL("rule_needs_real_home");
    if (is_in_reach(planting->planner, base))
        return DETAIL("rule_matches_nothing");
    if (!planner_has_home(planting->planner, HOME_FAKE))
        return DETAIL("rule_real_path");
    if (settings->project && path_within(base, settings->project) &&
        !str_eq(settings->project, settings->real_home))
        return DETAIL("rule_names_project");
    if (settings->real_home && path_within(base, settings->real_home))
        return DETAIL("rule_names_home");
    return DETAIL("rule_real_path");
}

void plan_path_rule(Planner *planner, PathRules *rules, const Rule *rule) {
    Planting planting = {planner, rules, path_rule(rule, planner->home, planner->workdir)};
    bool is_fake = planner_has_home(planner, HOME_FAKE);
    if (!is_fake)
        planting.overrider = plan_real_matches(planner, rules, &planting.own);
    // A sandbox may guard each file that matches now, and let another be made.
    bool covers_new_files =
        rule->access == ACCESS_WRITE && !rule->allows && glob_has_wildcard(rule_path(rule));
    if (!plan_has_trials(planner) || covers_new_files)
        try_own_places(&planting);
    if (!rule->allows)
        try_overlaps(&planting);
    const PlannedCheck *check = LIST_LAST(planner->checks);
    if (!plan_has_trials(planner)) {
        if (check->settled.count == 0)
            plan_untried(planner, why_untried(&planting));
        return;
    }
    if (planting.obstacle.code)
        plan_doubt(planner, planting.obstacle);
    bool is_own_project = !is_fake && !planner->stage->workdir_is_scratch;
    const Rule *met = is_own_project ? NULL : path_rule_met_only_for_real(rules, &planting.own);
    if (met)
        plan_doubt(planner, met->file ? DETAIL("rule_meets_other", "rule", met->quote)
                                      : DETAIL("rule_reaches_project"));
}
