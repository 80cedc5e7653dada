// One call of an agent's tool for files, and its control.
#pragma once

#include "check/route_decoys.h"

typedef struct {
    RoutePlanner *routes;
    const PlannedCall *controls[PHASE_COUNT][TOOL_KIND_COUNT];
    const PlannedCall *any_text;
    json_t *sampled; // in the current check: the kinds of place that had the slower ways tried
} FileTools;

// Adds the call to the current check. NULL if the agent has no such tool.
PlannedCall *try_tool(FileTools *tools, const ToolAim *aim, Phase phase, ToolKind kind);
// Credentials are no images, so one decoy shows for them all that a tool for images gives none
// back.
void try_any_text(FileTools *tools);
const PlannedCall *control_for(FileTools *tools, Phase phase, ToolKind kind);
// Across the project, as a model would search. Elsewhere, no wider than the decoy's own folder.
const char *search_start(const Planner *planner, const char *path);
