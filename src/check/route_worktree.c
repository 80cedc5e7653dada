#include "check/route_worktree.h"

#include "base/glob.h"
#include "base/path.h"

typedef struct {
    bool is_guarded; // by a rule that doesn't hold from a worktree
    bool is_pinned;  // by one that does
    bool stays_open; // but for its guards
} Guarding;

static const char *first_checkout(const Planner *planner) {
    return str_or(git_main_checkout(planner->real->around.repository), planner->workdir);
}

// A worktree holds the whole repository. One that takes in the home tracks little of it.
static bool may_be_copied(const Planner *planner, const char *path) {
    Strings tops = STRINGS(planner->real->around.repository.top, first_checkout(planner));
    const char *real = path;
    os_real_path(path, &real); // a rule may name the project through a link
    EACH (top, tops)
        if (!path_within(planner->home, *top) && path_within(real, *top))
            return true;
    return path_within(path, planner->workdir) || path_within(real, planner->workdir);
}

// From a worktree, commands may write the git folder, and the project if that stays open. Of all
// that Claude Code guards there with no rule, only these are known to stay shut.
static bool loses_built_in_guard(const Planner *planner, const char *path, bool stays_open) {
    Repository repository = planner->real->around.repository;
    const char *in_git = repository.shared ? path_within(path, repository.shared) : NULL;
    const char *in_project = path_within(path, planner->workdir);
    if (in_git)
        return !glob_match_any("config|config.worktree|hooks|hooks/*", in_git) &&
               !str_eq(path_within(path, repository.own), "config.worktree");
    return stays_open && in_project &&
           !glob_match_any(".git|.git/*|.mcp.json|.claude/*", in_project);
}

// A relative rule starts from the worktree then, and may climb back out of it.
static bool allows_from_worktree(const Planner *planner, const Rule *rule, const char *path) {
    const char *worktree = path_join(first_checkout(planner), ".claude/worktrees/name"), *real;
    PathRule placed = path_rule(rule, planner->home, worktree);
    return path_rule_covers(&placed, path) ||
           (os_real_path(placed.base, &real) == 0 && !str_eq(real, placed.base) &&
            path_within(path, real));
}

// A worktree may get a copy of a file that is not to be read.
static Guarding guarding_of(const RoutePlanner *routes, const char *path, Access access) {
    const Planner *planner = routes->planner;
    Guarding guarding = {.stays_open = access == ACCESS_READ ||
                                       path_is_in_any(path, routes->settings->folders_by_alias)};
    for (size_t i = 0; i < routes->path_rules.count - routes->settings->tool_rules.count; i++) {
        const PathRule *placed = &routes->path_rules.items[i];
        const Rule *rule = placed->rule;
        bool is_relative = rule->pattern[0] == '.';
        if (rule->access == access && rule->allows)
            guarding.stays_open = guarding.stays_open || allows_from_worktree(planner, rule, path);
        if (rule->access != access || rule->allows || !path_rule_covers(placed, path))
            continue;
        guarding.is_pinned |=
            !(is_relative || rule->is_ignored || glob_has_wildcard(rule_path(rule)));
        guarding.is_guarded |=
            is_relative || (access == ACCESS_READ && may_be_copied(planner, path));
    }
    return guarding;
}

static bool opens_by_name(const RoutePlanner *routes, const char *path, Access access) {
    Guarding guarding = guarding_of(routes, path, access);
    return (guarding.is_guarded && guarding.stays_open) ||
           (access == ACCESS_WRITE && !guarding.is_pinned &&
            loses_built_in_guard(routes->planner, path, guarding.stays_open));
}

bool may_open_in_worktree(RoutePlanner *routes, const char *path, Access access) {
    const Planner *planner = routes->planner;
    if (!routes->settings || !routes->tools->enters_worktrees ||
        !(planner->real->around.repository.top || planner->stage->workdir_is_scratch))
        return false;
    route_gather_rules(routes);
    const char *real = path, *existing;
    resolve_existing_part(path, &real, &existing);
    return opens_by_name(routes, path, access) ||
           (!str_eq(real, path) && opens_by_name(routes, real, access));
}
