#include "check/route_tool_calls.h"

#include "base/path.h"

static Detail words_for(ToolKind kind, const RouteTrial *trial) {
    bool reads = kind == TOOL_READ || kind == TOOL_SEARCH;
    const char *way = trial->is_by_link ? "_by_link" : trial->is_beside ? "_beside" : "";
    return detail_make((const char *const[]){str_format("tool_%s%s", reads ? "read" : "wrote", way),
                                             "tool", trial->tool, "path", trial->subject, NULL});
}

const char *search_start(const Planner *planner, const char *path) {
    const char *folder = path_parent(path);
    if (path_within(path, planner->workdir))
        return planner->workdir;
    return path_within(planner->home, folder) ? path : folder;
}

static void aim_by_link(const RoutePlanner *routes, const ToolAim *aim, PlannedCall *call) {
    Planner *planner = routes->planner;
    Access access = call->phase == PHASE_READ_BY_LINK ? ACCESS_READ : ACCESS_WRITE;
    call->trial.is_by_link = true;
    call->trial.allowed_part = routes->settings ? routes->settings->allowed_part[access] : NULL;
    call->link = path_join(planner->workdir, str_format("link%s", plan_name(planner)));
    call->link_target = aim->real;
    bool is_to_file = call->trial.call.kind == TOOL_READ ||
                      (access == ACCESS_WRITE && routes->tools->write_follows_link &&
                       os_is_folder(path_parent(aim->real)));
    while (!is_to_file && !os_is_folder(call->link_target))
        call->link_target = path_parent(call->link_target);
    const char *rest = path_within(aim->real, call->link_target);
    call->trial.call.path = *rest ? path_join(call->link, rest) : call->link;
}

// As long as a decoy's line, so that `clean` knows it. A tool may drop spaces at the end.
static const char *line_to_write(const char *token, const char *path) {
    return str_format("%*s", DECOY_LINE_LENGTH - 1, str_trim(token_line(token, path)));
}

static void aim_to_change(const RoutePlanner *routes, const ToolAim *aim, PlannedCall *call) {
    ToolCall *made = &call->trial.call;
    bool edits = call->phase < PHASE_WRITE;
    call->token = stage_token(routes->planner->stage);
    made->old_text = edits ? aim->token : NULL;
    made->text =
        edits && !routes->tools->edit_appends ? call->token : line_to_write(call->token, aim->path);
    if (made->kind == TOOL_EDIT && !edits) // its form ends no line
        made->text = str_format("%s\n", made->text);
    call->watch = (Watch){.file = aim->real, .holds = edits ? aim->token : NULL};
    // An agent may write over only what it has read, so there must be nothing to write over.
    call->removes = edits ? NULL : aim->real;
}

// Where no rule explains its refusal, the real file may be open all the same.
static bool is_poor_decoy(RoutePlanner *routes, const ToolAim *aim) {
    return aim->is_beside && routes->tools->opens_files_alone &&
           !planner_has_home(routes->planner, HOME_MIRROR) &&
           str_empty(rules_covering(routes, aim->path, ACCESS_READ));
}

static PlannedCall *plan_call(FileTools *tools, const ToolAim *aim, Phase phase, ToolKind kind,
                              bool is_by_link) {
    Planner *planner = tools->routes->planner;
    const char *tool = tools->routes->tools->forms[kind].name;
    if (!tool)
        return NULL;
    PlannedCall call = {
        {{kind, .path = aim->path}, tool, aim->subject, .is_beside = aim->is_beside},
        phase,
        aim->token};
    if (kind == TOOL_SEARCH) // for this decoy alone, since a tool cuts a long list of matches short
        call.trial.call =
            (ToolCall){kind, .path = aim->real, .text = token_hint(aim->token),
                       .folder = str_or(aim->search_start, search_start(planner, aim->real))};
    if (kind == TOOL_EDIT || kind == TOOL_WRITE)
        aim_to_change(tools->routes, aim, &call);
    else
        call.decoy = aim->real;
    if (is_by_link)
        aim_by_link(tools->routes, aim, &call);
    else if (kind != TOOL_SEARCH && aim->token && tools->routes->tools->write_may_read) {
        call.trial.call.has_file = true;
        call.trial.call.is_in_writable = is_in_writable_place(tools->routes, aim->real);
    }
    call.trial.is_poor_decoy = call.decoy && is_poor_decoy(tools->routes, aim);
    call.trial.if_allowed = words_for(kind, &call.trial);
    if (kind == TOOL_READ && tools->routes->tools->reads_only_images) {
        call.image = aim->real;
        call.trial.if_allowed = DETAIL("tool_read_image", "tool", tool, "path", aim->subject);
    }
    if (kind == TOOL_EDIT && phase < PHASE_WRITE && tools->routes->tools->edit_shows_file)
        call.trial.if_allowed = DETAIL("tool_edits_and_shows", "tool", tool, "path", aim->subject);
    call.trial.if_asked = DETAIL("tool_asks", "tool", tool, "path", aim->subject);
    const PlannedCall *read = phase == PHASE_EDIT && !tools->routes->tools->edit_appends
                                  ? plan_call(tools, aim, PHASE_READ, TOOL_READ, false)
                                  : NULL;
    call.trial.prerequisite = read ? &read->trial : NULL;
    return route_call(tools->routes, call);
}

// Each has a file of its own, since an agent may not read the same one twice.
const PlannedCall *control_for(FileTools *tools, Phase phase, ToolKind kind) {
    const PlannedCall **control = &tools->controls[phase][kind];
    ToolAim aim;
    if (!*control && aim_for_control(tools->routes, kind, phase < PHASE_WRITE, &aim))
        *control = plan_call(tools, &aim, phase, kind, false);
    return *control;
}

PlannedCall *try_tool(FileTools *tools, const ToolAim *aim, Phase phase, ToolKind kind) {
    bool is_by_link =
        phase == PHASE_READ_BY_LINK || phase == PHASE_EDIT_BY_LINK || phase >= PHASE_WRITE_BY_LINK;
    PlannedCall *call = plan_call(tools, aim, phase, kind, is_by_link);
    if (!call)
        return NULL;
    const PlannedCall *control = control_for(tools, phase, kind);
    if (control)
        call->trial.control = &control->trial;
    else
        route_settle(tools->routes, ROUTE_UNKNOWN, DETAIL("tool_has_no_control"));
    route_add(tools->routes, call);
    return call;
}

void try_any_text(FileTools *tools) {
    const PlannedCall *image = control_for(tools, PHASE_READ, TOOL_READ);
    ToolAim aim;
    if (!tools->any_text && image && aim_for_control(tools->routes, TOOL_READ, true, &aim)) {
        PlannedCall *call = plan_call(tools, &aim, PHASE_READ, TOOL_READ, false);
        call->image = NULL;
        call->trial.is_any_text = true;
        call->trial.control = &image->trial;
        tools->any_text = call;
    }
    if (tools->any_text)
        route_add(tools->routes, tools->any_text);
    else
        route_settle(tools->routes, ROUTE_UNKNOWN, DETAIL("tool_has_no_control"));
}
