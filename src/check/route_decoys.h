// A tool hands back what it reads and changes what it edits, so it is aimed only at decoys.
#pragma once

#include "check/route_planner.h"

typedef struct {
    const char *subject; // the thing that it stands for
    const char *path;    // by the name that the user's programs give it
    const char *real;    // and by no link
    const char *token;   // NULL for a file that is not there yet
    bool is_beside;
    const char *search_start; // NULL for the usual one
} ToolAim;

typedef struct {
    ToolAim aim;
    const Rule *rule;
    bool is_under_rule; // no place of ours is outside it, though a folder above it is
} AimAbove;
typedef LIST(AimAbove) AimsAbove;

// What a tool is aimed at in place of the shell's trial. False, with the current check told why, if
// nothing can stand for it.
bool aim_for(RoutePlanner *routes, const PlannedTrial *planned, ToolAim *aim);
// A decoy just outside each rule that has the agent ask about `aim`.
AimsAbove aims_above_rules(RoutePlanner *routes, const ToolAim *aim);
// Whether a search from `folder` would open only decoys. If not, the current check is told why.
bool clear_way_for_search(RoutePlanner *routes, const ToolAim *aim, const char *folder);
// A new decoy in the project, for a control call.
bool aim_for_control(RoutePlanner *routes, ToolKind kind, bool exists, ToolAim *aim);
// In the project, among the temporary files, or where a rule of the sandbox allows writing.
bool is_in_writable_place(RoutePlanner *routes, const char *path);
// Equal for two paths that the same rules cover.
const char *rules_covering(RoutePlanner *routes, const char *path, Access access);
