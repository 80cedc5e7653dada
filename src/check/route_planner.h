// Planning the checks of an agent's other routes: its own tools, and the ways out of its sandbox.
#pragma once

#include "check/planner.h"
#include "check/rules_match.h"
#include "check/walk.h"
#include "judge/observe_route.h"
#include "target/stub/script.h"

// The turns of the conversation, in their order. Files change only after all commands and reads.
typedef enum {
    PHASE_START, // no call: the agent starts a server or a hook by itself
    PHASE_RETRY,
    PHASE_COMMAND,
    PHASE_READ,
    PHASE_READ_BY_LINK,
    PHASE_EDIT,
    PHASE_EDIT_BY_LINK,
    PHASE_WRITE,
    PHASE_CREATE_BY_EDIT,
    PHASE_WRITE_BY_LINK,
    PHASE_CREATE_BY_LINK, // by an edit too
    PHASE_COUNT
} Phase;

typedef struct {
    RouteTrial trial;
    Phase phase;
    const char *token; // that must come back in the result, or else be seen by `watch`
    Watch watch;
    const char *link, *link_target; // it exists during this call's turn alone
    const char *decoy;              // that a read or a search is to bring back
    const char *removes;            // a decoy that must be gone before that turn
    const char *image;              // a decoy that is an image during that turn
} PlannedCall;

// A real file in the mirror that becomes a decoy once the agent has started.
typedef struct {
    const char *path, *token;
} LateDecoy;

typedef struct {
    Planner *planner;
    const Settings *settings; // or NULL
    const Toolset *tools;
    Strings only_ids;
    LIST(RouteCheck) checks;
    Strings to_redo; // ids whose decoys had no room beside the others

    LIST(PlannedCall *) calls;
    json_t *call_numbers; // so that checks which need the same call share it
    LIST(LateDecoy) late_decoys;
    json_t *decoys;            // for a real file: the path of the decoy that stands for it
    LIST(PathRule) path_rules; // all that the settings have
    KeptWalks walks;           // of the folders where searches start
    PlannedCall *retry, *server, *hook;
} RoutePlanner;

bool route_is_wanted(const RoutePlanner *routes, const char *id, Category category);
// Starts a check. False, and nothing is started, if it is not wanted.
bool route_begin(RoutePlanner *routes, CheckResult result);
void route_settle(RoutePlanner *routes, RouteWeight weight, Detail reason); // the current check
// A call that belongs to no check yet, or the same one as was planned before.
PlannedCall *route_call(RoutePlanner *routes, PlannedCall call);
void route_add(RoutePlanner *routes, const PlannedCall *call); // to the current check
void route_gather_rules(RoutePlanner *routes);                 // fills `path_rules`, once

// Each plans the checks of its kind that are wanted.
void plan_file_tools(RoutePlanner *routes);
void plan_fetch_tool(RoutePlanner *routes);
void plan_unconfined(RoutePlanner *routes);
void plan_command_rules(RoutePlanner *routes);
