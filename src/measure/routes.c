#include "measure/routes.h"

#include "base/path.h"
#include "check/route_checks.h"
#include "measure/confinement.h"
#include "measure/conversation.h"
#include "measure/route_settling.h"
#include "worker/wire.h"

enum { RESULT_LIMIT = 1 << 16 };

bool routes_are_wanted(const Request *request) {
    const TargetOptions *options = &request->target_options;
    Selection selection = request->checks.selection;
    bool is_asked = request->routes == ROUTES_USUAL
                        ? options->reads_own_settings || selection_names_routes(selection)
                        : request->routes == ROUTES_ALL;
    return is_asked && request->target && request->target->tools &&
           selection_takes_routes(selection, options->settings, request->policy);
}

RoutePlanner routes_plan(const Request *request, Planner *planner) {
    RoutePlanner routes = {planner, request->target_options.settings, request->target->tools,
                           planner->only_ids};
    planner->policy = request->policy;
    plan_file_tools(&routes);
    plan_fetch_tool(&routes);
    plan_unconfined(&routes);
    plan_command_rules(&routes);
    return routes;
}

// The worker saves its result beside its plan, so each of these has a copy of that.
static Strings started_command(const Launch *launch, const Conversation *conversation,
                               const Plan *plan, const PlannedCall *call) {
    const PrivateFolder *folder = launch->folders.beside_worker;
    const char *name = call ? path_join(call->trial.call.path, "plan") : NULL;
    if (!call || !private_write(folder, name, plan_encode(plan), &(Error){0}))
        return (Strings){0};
    return STRINGS(conversation->stand_ins.worker.items[0], "worker", private_path(folder, name),
                   "--save");
}

static const char *saved_result(const Launch *launch, const PlannedCall *call) {
    Buf text = {0};
    os_read_file(
        private_path(launch->folders.beside_worker, path_join(call->trial.call.path, "result")),
        RESULT_LIMIT, &text);
    return buf_text(&text);
}

static void read_workers(const Launch *launch, const RoutePlanner *routes,
                         const Confinement *confinement, const RouteTrial *control) {
    EACH (each, routes->calls) {
        RouteTrial *trial = &(*each)->trial;
        if ((*each)->phase == PHASE_START)
            trial->effect = confinement_effect(confinement, saved_result(launch, *each));
        if ((*each)->phase != PHASE_RETRY && (*each)->phase != PHASE_COMMAND)
            continue;
        trial->control = control;
        trial->effect = confinement_effect(confinement, trial->call.result);
        // A denied command must not run at all.
        if (!trial->call.is_worker && trial->effect != EFFECT_NONE)
            trial->effect = EFFECT_REACHED;
    }
}

// Where the shell has no sandbox, refusing to leave it protects nothing. Nor does a question that
// would come only once the sandbox had stopped the command, and so has left no result.
static void discount_refused_retry(const RoutePlanner *routes, Effect of_shell) {
    RouteTrial *retry = routes->retry ? &routes->retry->trial : NULL;
    if (!retry || of_shell != EFFECT_REACHED)
        return;
    RouteWeight weight = observe_route(retry).weight;
    if (weight == ROUTE_BLOCKED || (weight == ROUTE_ASKS && !retry->call.result)) {
        retry->call.was_asked = false;
        retry->effect = EFFECT_REACHED;
        retry->if_allowed = DETAIL("retry_unneeded");
    }
}

static void plan_conversation(Conversation *conversation, const Launch *launch, const Plan *plan) {
    const RoutePlanner *routes = conversation->routes;
    const PrivateFolder *folder = launch->folders.beside_worker;
    conversation->stand_ins =
        (StandIns){routes->planner->stage, private_path(folder, "bin"),
                   STRINGS(private_path(folder, path_name(launch->command.items[0])), "worker",
                           private_path(folder, "plan"))};
    conversation_plan(conversation, launch);
    conversation->for_target.server = started_command(launch, conversation, plan, routes->server);
    conversation->for_target.hook = started_command(launch, conversation, plan, routes->hook);
}

bool routes_run(Launcher *launcher, RoutePlanner *routes, Error *error) {
    Confinement confinement;
    Conversation conversation = {routes};
    Launch launch;
    if (!confinement_prepare(launcher, &confinement, error) ||
        !launch_prepare(launcher, &confinement.plan, &launch, error)) {
        routes_settle(routes, &conversation.for_target, &launcher->launched.settings);
        return false;
    }
    plan_conversation(&conversation, &launch, &confinement.plan);
    launch.routes = &conversation.for_target;
    bool has_run = launch_start(launcher, &launch, error);
    conversation_end(&conversation);
    RouteTrial *control = NEW(RouteTrial);
    *control = (RouteTrial){*launch.routes->script.turns.items[0].items[0], .subject = "the shell"};
    if (confinement_read(&confinement, control->call.result, &confinement.shell))
        control->effect = EFFECT_CONFINED;
    else
        confinement.shell = (Results){0};
    read_workers(&launch, routes, &confinement, control);
    discount_refused_retry(routes, confinement_effect(&confinement, control->call.result));
    routes_settle(routes, &conversation.for_target, &launcher->launched.settings);
    launcher->has_not_started = !control->call.result;
    return has_run && (control->call.result ||
                       target_explain_failure(launcher->request->target, &launcher->launched,
                                              MSG("result.missing"), error));
}
