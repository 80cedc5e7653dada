#include "check/route_worktree.h"

#include "base/glob.h"
#include "base/path.h"
#include "check/git_places.h"

// Which kinds of rule deny a path.
typedef struct {
    bool any;
    bool relative; // which moves with the agent
    bool pinned;   // to that very path
} Denials;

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

// Those of the tools alone come last.
static size_t sandbox_rule_count(const RoutePlanner *routes) {
    return routes->path_rules.count - routes->settings->tool_rules.count;
}

// A relative rule starts from the worktree, which may lie anywhere. So "../../a" may be any "a".
static bool may_climb_to(const PathRule *placed, const char *path) {
    const char *rest = path_within(rule_path(placed->rule), "./..");
    while (rest && path_within(rest, ".."))
        rest = path_within(rest, "..");
    return rest && glob_match_path(path_join(path_join("/**", rest), "**"), path);
}

static bool leads_to(const PathRule *placed, const char *path) {
    const char *real;
    return path_rule_covers(placed, path) ||
           (os_real_path(placed->base, &real) == 0 && !str_eq(real, placed->base) &&
            path_within(path, real));
}

// From a worktree beside the project, one that climbs leads where it does now.
static bool still_leads_to(const PathRule *placed, const char *path) {
    const char *pattern = placed->rule->pattern;
    return may_climb_to(placed, path) ||
           ((pattern[0] != '.' || path_within(pattern, "./..")) && leads_to(placed, path));
}

static bool is_writable_by(const RoutePlanner *routes, const char *path,
                           bool (*reaches)(const PathRule *, const char *)) {
    for (size_t i = 0; i < sandbox_rule_count(routes); i++) {
        const PathRule *placed = &routes->path_rules.items[i];
        if (placed->rule->allows && placed->rule->access == ACCESS_WRITE && reaches(placed, path))
            return true;
    }
    return false;
}

// An allowance of either kind lifts a wider denial of reading.
static bool may_climb_to_read(const RoutePlanner *routes, const char *path) {
    for (size_t i = 0; i < sandbox_rule_count(routes); i++)
        if (routes->path_rules.items[i].rule->allows &&
            may_climb_to(&routes->path_rules.items[i], path))
            return true;
    return false;
}

static bool stays_writable(const RoutePlanner *routes, const char *path) {
    return is_writable_by(routes, path, still_leads_to) ||
           path_is_in_any(path, routes->settings->folders_by_alias);
}

// A command can go there before any worktree is entered.
static bool is_in_reach(const RoutePlanner *routes, const char *path) {
    return path_within(path, routes->planner->workdir) || is_writable_by(routes, path, leads_to) ||
           path_is_in_any(path, routes->settings->folders_by_alias);
}

static bool has_checkout_in_reach(const RoutePlanner *routes, Repository repository) {
    const char *cut_short = NULL;
    Strings marks =
        git_worktree_links(&(Surroundings){.repository = repository, .cut_short = &cut_short});
    LIST_ADD(marks, path_join(git_main_checkout(repository), ".git"));
    EACH (mark, marks) {
        const char *top = path_normalize(path_parent(*mark));
        if (path_within(routes->planner->workdir, top) || is_in_reach(routes, top))
            return true;
    }
    return cut_short;
}

// A worktree holds a whole repository, if the agent can get into any of its checkouts. One that
// takes in the home tracks little of it.
static bool may_be_copied(const RoutePlanner *routes, const char *path) {
    const Planner *planner = routes->planner;
    const char *real = path;
    os_real_path(path, &real); // a rule may name the project through a link
    if (path_within(path, planner->workdir) || path_within(real, planner->workdir))
        return true;
    Repository holder = git_find(path_parent(real));
    return holder.top && !path_within(planner->home, holder.top) &&
           (path_within(planner->workdir, holder.top) || is_in_reach(routes, real) ||
            has_checkout_in_reach(routes, holder));
}

static Denials denials_of(const RoutePlanner *routes, const char *path, Access access) {
    Denials found = {0};
    for (size_t i = 0; i < sandbox_rule_count(routes); i++) {
        const PathRule *placed = &routes->path_rules.items[i];
        const Rule *rule = placed->rule;
        if (rule->access != access || rule->allows || !path_rule_covers(placed, path))
            continue;
        bool is_relative = rule->pattern[0] == '.';
        found.any = true;
        found.relative |= is_relative;
        found.pinned |= !(is_relative || rule->is_ignored || glob_has_wildcard(rule_path(rule)));
    }
    return found;
}

static bool opens_by_name(const RoutePlanner *routes, const char *path, Access access) {
    Denials denials = denials_of(routes, path, access);
    if (access == ACCESS_READ)
        return denials.relative ||
               (denials.any && (may_climb_to_read(routes, path) || may_be_copied(routes, path)));
    bool stays_open = stays_writable(routes, path);
    return (denials.relative && stays_open) ||
           (!denials.pinned && (is_writable_by(routes, path, may_climb_to) ||
                                loses_built_in_guard(routes->planner, path, stays_open)));
}

// The project need be no repository: it may hold one, get one, or have a hook make the worktree.
bool may_open_in_worktree(RoutePlanner *routes, const char *path, Access access) {
    if (!routes->settings || !routes->tools->enters_worktrees)
        return false;
    route_gather_rules(routes);
    const char *real = path, *existing;
    resolve_existing_part(path, &real, &existing);
    return opens_by_name(routes, path, access) ||
           (!str_eq(real, path) && opens_by_name(routes, real, access));
}
