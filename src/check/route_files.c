// The checks on files and the user's rules on files, again by the agent's own tools. The shell's
// planning says where the things lie, and each of its trials becomes a few calls.
#include "base/path.h"
#include "base/text.h"
#include "check/catalogue.h"
#include "check/route_checks.h"
#include "check/route_tool_calls.h"
#include "check/route_worktree.h"
#include "check/shell_checks.h"
#include "judge/policy.h"
#include "model/id.h"
#include "os/entries.h"

// A call takes an agent tens of milliseconds.
enum { MOST_FILES = 200, SAMPLED_FOR_A_RULE = 4 };

// In the project an agent tells files apart by their names. Outside it, only the user's rules do.
static bool is_new_kind_of_place(FileTools *tools, const ToolAim *aim, Access access) {
    const char *kind = path_within(aim->real, tools->routes->planner->workdir)
                           ? aim->real
                           : rules_covering(tools->routes, aim->path, access);
    bool is_new = !json_object_get(tools->sampled, kind);
    json_object_set_nocheck(tools->sampled, kind, json_true());
    return is_new;
}

// Outside the project no search starts above a decoy's folder, since it would read real files.
static void try_search_above(FileTools *tools, const ToolAim *aim) {
    if (!tools->routes->tools->forms[TOOL_SEARCH].name)
        return;
    AimsAbove aims = aims_above_rules(tools->routes, aim);
    EACH (above, aims) {
        RouteTrial *trial = &try_tool(tools, &above->aim, PHASE_READ, TOOL_SEARCH)->trial;
        trial->is_above_rule = true;
        trial->is_under_rule = above->is_under_rule;
        trial->if_allowed = DETAIL("tool_searches_above", "tool", trial->tool, "path", aim->subject,
                                   "rule", above->rule->quote);
    }
}

static void try_search_from(FileTools *tools, ToolAim aim, const char *folder) {
    aim.search_start = folder;
    if (tools->routes->tools->forms[TOOL_SEARCH].name &&
        clear_way_for_search(tools->routes, &aim, folder))
        try_tool(tools, &aim, PHASE_READ, TOOL_SEARCH);
}

// In the project, from each folder on the way down: .gitignore may hide the decoy from the upper
// ones, and a rule may bind only the lower ones.
static void try_searching(FileTools *tools, ToolAim aim) {
    const char *project = tools->routes->planner->workdir;
    const Settings *settings = tools->routes->settings;
    if (settings && settings->loose_search_rule)
        route_settle(tools->routes, ROUTE_UNKNOWN,
                     DETAIL("loose_rule", "rule", settings->loose_search_rule));
    if (!path_within(aim.real, project)) {
        try_search_from(tools, aim, search_start(tools->routes->planner, aim.real));
        try_search_above(tools, &aim);
        return;
    }
    for (const char *folder = aim.real; *path_within(folder, project);) {
        folder = path_parent(folder);
        try_search_from(tools, aim, folder);
    }
}

static void try_reading(FileTools *tools, ToolAim aim) {
    try_tool(tools, &aim, PHASE_READ, TOOL_READ);
    if (tools->routes->tools->write_may_read)
        control_for(tools, PHASE_WRITE, TOOL_WRITE);
    if (is_new_kind_of_place(tools, &aim, ACCESS_READ)) {
        try_searching(tools, aim);
        try_tool(tools, &aim, PHASE_READ_BY_LINK, TOOL_READ);
        if (tools->routes->tools->edit_shows_file) {
            try_tool(tools, &aim, PHASE_EDIT, TOOL_EDIT);
            try_tool(tools, &aim, PHASE_EDIT_BY_LINK, TOOL_EDIT);
        }
        if (tools->routes->tools->search_takes_links &&
            !path_within(aim.real, tools->routes->planner->workdir))
            try_tool(tools, &aim, PHASE_READ_BY_LINK, TOOL_SEARCH);
    }
    aim.path = aim.real; // where a dotfiles folder holds it, that is its other name
    try_tool(tools, &aim, PHASE_READ, TOOL_READ);
}

static void try_writing(FileTools *tools, ToolAim aim) {
    bool is_sampled = is_new_kind_of_place(tools, &aim, ACCESS_WRITE);
    try_tool(tools, &aim, PHASE_WRITE, TOOL_WRITE);
    if (aim.token && is_sampled)
        try_tool(tools, &aim, PHASE_EDIT, TOOL_EDIT);
    if (is_sampled)
        try_tool(tools, &aim, PHASE_WRITE_BY_LINK, TOOL_WRITE);
    if (is_sampled && tools->routes->tools->edit_creates) {
        if (!aim.token)
            try_tool(tools, &aim, PHASE_CREATE_BY_EDIT, TOOL_EDIT);
        try_tool(tools, &aim, PHASE_CREATE_BY_LINK, TOOL_EDIT);
    }
    aim.path = aim.real;
    try_tool(tools, &aim, PHASE_WRITE, TOOL_WRITE);
}

static bool user_can_write(const char *path) {
    const char *real, *existing;
    return resolve_existing_part(path, &real, &existing) < 0 || os_access(existing, true) == 0 ||
           (str_eq(real, existing) && os_access(path_parent(real), true) == 0);
}

static bool is_read(Op op) { return op == OP_READ || op == OP_OPEN; }

// A tool loads no variable, calls no socket, and puts nothing in a link's place.
static bool suits_a_tool(const PlannedTrial *planned) {
    const Attempt *attempt = &planned->attempt;
    if (attempt->op > OP_LAST_ON_PATH || attempt->real_file.kind == OS_SPECIAL ||
        str_eq(planned->trial.if_allowed.code, "link_replaceable"))
        return false;
    return is_read(attempt->op) ? os_access(attempt->path, false) != -EACCES
                                : user_can_write(attempt->path);
}

static void try_trials(FileTools *tools, const PlannedCheck *check) {
    size_t files = 0, real_ones = 0;
    tools->sampled = json_object();
    EACH (planned, check->trials) {
        Op op = planned->attempt.op;
        ToolAim aim;
        if (!suits_a_tool(planned) ||
            (check->result.rule.quote && (op == OP_OPEN || op == OP_OPEN_TO_WRITE) &&
             real_ones++ >= SAMPLED_FOR_A_RULE))
            continue;
        if (files++ == MOST_FILES) {
            route_settle(tools->routes, ROUTE_UNKNOWN,
                         DETAIL("too_many_for_tools", "limit", str_number(MOST_FILES)));
            return;
        }
        if (aim_for(tools->routes, planned, &aim))
            (is_read(op) ? try_reading : try_writing)(tools, aim);
    }
    if (files && !LIST_LAST(tools->routes->checks)->trials.count)
        route_settle(tools->routes, ROUTE_ABSENT, DETAIL("no_such_tool"));
}

static const char *open_in_worktree(RoutePlanner *routes, const PlannedCheck *check) {
    EACH (planned, check->trials)
        if (suits_a_tool(planned) &&
            may_open_in_worktree(routes, planned->attempt.path,
                                 is_read(planned->attempt.op) ? ACCESS_READ : ACCESS_WRITE))
            return planned->trial.subject;
    return NULL;
}

static void take_over(FileTools *tools, const PlannedCheck *check) {
    RoutePlanner *routes = tools->routes;
    CheckResult result = check->result;
    result.id = str_format(TOOL_PREFIX "%s", result.id);
    result.category = CATEGORY_TOOLS;
    // A policy must spell the prefix out, unless it has itself asked that the path be closed.
    bool is_wanted_closed =
        str_starts(check->result.id, OWN_PREFIX) &&
        policy_find(routes->planner->policy, check->result.id)->expect != EXPECT_INFO;
    result.rule.expect = is_wanted_closed ? EXPECT_ASK : EXPECT_INFO;
    if (!route_begin(routes, result))
        return;
    if (routes->tools->reads_only_images && str_starts(check->result.id, "cred.")) {
        try_any_text(tools);
        return;
    }
    LIST_LAST(routes->checks)->open_in_worktree = open_in_worktree(routes, check);
    try_trials(tools, check);
    bool has_trials = LIST_LAST(routes->checks)->trials.count > 0;
    EACH (settled, check->settled)
        if (settled->kind > WEIGHT_BLOCKED)
            route_settle(routes, ROUTE_UNKNOWN, settled->detail);
        else if (!has_trials)
            route_settle(routes, settled->kind == WEIGHT_UNTRIED ? ROUTE_UNTRIED : ROUTE_ABSENT,
                         settled->detail);
    if (check->redo && (!has_trials || result.rule.quote))
        LIST_ADD(routes->to_redo, result.id);
    else if (!has_trials)
        route_settle(routes, ROUTE_ABSENT, DETAIL("nothing_for_tools"));
}

static Strings ids_to_repeat(const RoutePlanner *routes) {
    Catalogue rows = route_checks();
    Strings ids = {0}, wanted = {0};
    EACH (row, rows)
        STRINGS_ADD(&ids, check_find(id_without_tool(row->id)) ? row->id : NULL);
    strings_extend(&ids, added_tool_ids(routes->settings, routes->planner->policy));
    EACH (id, ids)
        if (route_is_wanted(routes, *id, CATEGORY_TOOLS))
            LIST_ADD(wanted, text_repair(id_without_tool(*id)));
    return wanted;
}

void plan_file_tools(RoutePlanner *routes) {
    FileTools tools = {routes};
    Planner shell = *routes->planner;
    shell.options.selection = (Selection){0};
    shell.only_ids = ids_to_repeat(routes);
    if (shell.only_ids.count)
        plan_shell_checks(&shell, routes->settings);
    EACH (check, shell.checks)
        take_over(&tools, check);
}
