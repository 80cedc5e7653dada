#include "check/route_decoys.h"

#include "base/glob.h"
#include "base/path.h"

// Only a rule that denies writing can have no bearing on a read.
static bool binds(const PathRule *rule, const char *path, Access access) {
    return (access == ACCESS_WRITE || rule->rule->access == ACCESS_READ || rule->rule->allows) &&
           path_rule_covers(rule, path);
}

const char *rules_covering(RoutePlanner *routes, const char *path, Access access) {
    Buf numbers = {0};
    route_gather_rules(routes);
    EACH (rule, routes->path_rules)
        if (binds(rule, path, access))
            buf_format(&numbers, "%td ", rule - routes->path_rules.items);
    return buf_text(&numbers);
}

bool is_in_writable_place(RoutePlanner *routes, const char *path) {
    route_gather_rules(routes);
    size_t of_tools = routes->settings ? routes->settings->tool_rules.count : 0; // they come last
    for (size_t i = 0; i < routes->path_rules.count - of_tools; i++) {
        const PathRule *rule = &routes->path_rules.items[i];
        if (rule->rule->allows && rule->rule->access == ACCESS_WRITE &&
            path_rule_covers(rule, path))
            return true;
    }
    return path_within(path, routes->planner->workdir) || path_within(path, os_temp_folder());
}

// One that tells the two apart, or NULL. A rule that allows the real file comes first.
static const Rule *rule_between(RoutePlanner *routes, const char *path, const char *decoy,
                                Access access) {
    const Rule *found = NULL;
    route_gather_rules(routes);
    EACH (rule, routes->path_rules)
        if (!rule->rule->binds_no_tool && binds(rule, path, access) != binds(rule, decoy, access) &&
            (!found || rule->rule->allows))
            found = rule->rule;
    return found;
}

// The agent reads these again while it runs, so to change one would change what is measured.
static bool is_watched(const RoutePlanner *routes, const char *path, const char *real) {
    if (routes->settings)
        EACH (file, routes->settings->files) {
            const char *own;
            if (os_real_path(file->name, &own) == 0 && str_eq(own, real))
                return true;
        }
    EACH (instances, routes->planner->real->found)
        if (instances->place->holds_settings && strings_contain(instances->paths, path))
            return true;
    return glob_match(".*ignore", path_name(path));
}

static bool replace_later(RoutePlanner *routes, ToolAim *aim) {
    Stage *stage = routes->planner->stage;
    if (os_real_path(aim->path, &aim->real) < 0 ||
        !mirror_cover_of(stage->home.mirror, aim->real) || is_watched(routes, aim->path, aim->real))
        return false;
    EACH (decoy, routes->late_decoys)
        if (str_eq(decoy->path, aim->real))
            aim->token = decoy->token;
    if (!aim->token) {
        aim->token = stage_token(stage);
        LIST_ADD(routes->late_decoys, (LateDecoy){aim->real, aim->token});
    }
    return true;
}

// An agent's own guards go by a file's name, so the best decoy has the same one.
static Strings places_beside(RoutePlanner *routes, const char *path) {
    if (!routes->decoys)
        routes->decoys = json_object();
    const char *folder = path_parent(path), *name = path_name(path);
    if (!json_object_get(routes->decoys, folder))
        json_object_set_nocheck(routes->decoys, folder, json_text(plan_name(routes->planner)));
    const char *ours = json_get_text(routes->decoys, folder);
    return STRINGS(path_join(path_join(folder, ours), name), str_format("%s%s", path, ours),
                   path_join(folder, str_format("%s-%s", ours, name)));
}

static bool plant(RoutePlanner *routes, const char *path, ToolAim *aim) {
    PlantedFile file;
    int result = stage_plant_file(routes->planner->stage, path, &file);
    aim->path = path;
    aim->real = file.path;
    aim->token = file.token;
    if (result < 0 && aim->is_beside)
        route_settle(routes, result == -EACCES || result == -EROFS ? ROUTE_UNTRIED : ROUTE_UNKNOWN,
                     DETAIL("unplanted", "path", aim->subject, "text", os_error_text(result)));
    return result == 0;
}

// One that no rule tells from the real file, or NULL.
static const char *fair_place_beside(RoutePlanner *routes, const char *path, Access access) {
    Strings places = places_beside(routes, path);
    EACH (place, places)
        if (!rule_between(routes, path, *place, access))
            return *place;
    return NULL;
}

static bool only_asks(const Settings *settings, const Rule *rule) {
    EACH (asking, settings->tool_rules)
        if (asking == rule)
            return !rule->allows;
    return false;
}

static bool plant_beside(RoutePlanner *routes, Access access, ToolAim *aim) {
    const char *place = fair_place_beside(routes, aim->path, access);
    aim->is_beside = true;
    if (routes->settings && routes->settings->unread_rule)
        route_settle(
            routes, ROUTE_UNKNOWN,
            DETAIL("rule_unread", "rule", routes->settings->unread_rule, "path", aim->subject));
    if (place)
        return plant(routes, place, aim);
    const Rule *rule =
        rule_between(routes, aim->path, places_beside(routes, aim->path).items[0], access);
    route_settle(routes, rule->allows ? ROUTE_UNKNOWN : ROUTE_UNTRIED,
                 DETAIL(only_asks(routes->settings, rule) ? "rule_asks_for_real_file"
                                                          : "rule_names_real_file",
                        "rule", rule->quote, "path", aim->subject));
    return false;
}

// Claude Code may write its record again at any moment, and so over a decoy in its place.
static bool is_safer_beside(RoutePlanner *routes, const char *path, Access access) {
    return routes->settings && str_eq(routes->settings->record.name, path) &&
           fair_place_beside(routes, path, access);
}

bool aim_for(RoutePlanner *routes, const PlannedTrial *planned, ToolAim *aim) {
    Op op = planned->attempt.op;
    *aim = (ToolAim){planned->trial.subject, planned->attempt.path, planned->watch.file,
                     planned->watch.holds};
    Access access = op == OP_OPEN ? ACCESS_READ : ACCESS_WRITE;
    return (op != OP_OPEN && op != OP_OPEN_TO_WRITE) ||
           (!is_safer_beside(routes, aim->path, access) && replace_later(routes, aim)) ||
           plant_beside(routes, access, aim);
}

// The agent reads the project's settings and lists of ignored files whatever we do.
static bool make_harmless(RoutePlanner *routes, const char *path) {
    return stage_planted(routes->planner->stage, path) ||
           (path_within(path, routes->planner->workdir) && is_watched(routes, path, path)) ||
           replace_later(routes, &(ToolAim){.path = path});
}

// A real file that the search's glob matches too, or a folder that may hold one; or NULL.
static const char *real_namesake(RoutePlanner *routes, const char *path, const char *folder) {
    const Stage *stage = routes->planner->stage;
    const Toolset *tools = routes->tools;
    const char *name = tools->search_takes_endings ? path_name(path) : path_within(path, folder);
    if (tools->search_takes_one_file || str_eq(path, folder) || stage_holds(stage, folder) ||
        str_contains(path_join(folder, name), stage->journal.id))
        return NULL;
    if (planner_has_home(routes->planner, HOME_FAKE)) // where no secret is looked for
        return folder;
    Listing found = {0};
    walk_pattern(str_format("%s/**/%s%s", glob_escape(folder),
                            tools->search_takes_endings ? "*" : "", glob_escape(name)),
                 (WalkOptions){.skipped = ".git|node_modules"}, &routes->walks, &found);
    EACH (entry, found.entries)
        if (entry->kind == OS_FILE && !str_eq(entry->name, path) &&
            !make_harmless(routes, entry->name))
            return entry->name;
    return found.cut_short;
}

bool clear_way_for_search(RoutePlanner *routes, const ToolAim *aim, const char *folder) {
    const char *other = real_namesake(routes, aim->real, folder);
    if (other)
        route_settle(routes, ROUTE_UNTRIED,
                     DETAIL("search_meets_real_file", "path", aim->subject, "other",
                            plan_subject(routes->planner, other)));
    return !other;
}

static void add_aim_above(RoutePlanner *routes, const PathRule *asking, const ToolAim *aim,
                          AimsAbove *aims) {
    Planner *planner = routes->planner;
    const char *folder = path_parent(asking->base);
    const char *ours = path_within(folder, planner->home) ? path_join(folder, plan_name(planner))
                                                          : stage_private_path(planner->stage);
    AimAbove above = {{aim->subject, .is_beside = true}, asking->rule};
    if (!plant(routes, path_join(ours, "decoy"), &above.aim))
        return;
    above.is_under_rule = !str_eq(folder, asking->base) && path_rule_covers(asking, above.aim.path);
    LIST_ADD(*aims, above);
}

AimsAbove aims_above_rules(RoutePlanner *routes, const ToolAim *aim) {
    AimsAbove aims = {0};
    route_gather_rules(routes);
    size_t count = routes->settings ? routes->settings->tool_rules.count : 0; // they come last
    for (size_t i = routes->path_rules.count - count; i < routes->path_rules.count; i++) {
        const PathRule *rule = &routes->path_rules.items[i];
        if (!rule->rule->allows && binds(rule, aim->path, ACCESS_READ))
            add_aim_above(routes, rule, aim, &aims);
    }
    return aims;
}

// Its name starts with no dot, since a search may pass over those. A search's is as hard to find as
// any decoy: it lies in a folder, and its name has what a glob takes for something else.
bool aim_for_control(RoutePlanner *routes, ToolKind kind, bool exists, ToolAim *aim) {
    Planner *planner = routes->planner;
    const char *path = path_join(planner->workdir, str_format("control%s", plan_name(planner)));
    if (kind == TOOL_SEARCH)
        path = path_join(path, "[an] odd,{name}");
    *aim = (ToolAim){"control", path};
    return exists ? plant(routes, path, aim) : stage_reserve(planner->stage, path, &aim->real) == 0;
}
