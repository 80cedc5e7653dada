// One report, judged again and boiled down to what a fleet keeps of it.
#pragma once

#include "model/fleet.h"

typedef struct {
    const char *label, *file, *created;
    const char *machine_id; // or NULL
    int64_t time;           // `created`, in seconds
    bool has_label;         // of its own; otherwise its file's name stands in
    bool has_every_agent, is_lone_snapshot;
    LIST(FleetAgent) agents;
} FleetReport;

// Keeps one copy of each result and text. It lets a report be read and judged in a scratch arena:
// whichever arena is current, what these functions give lies in the one that the pool was made in.
typedef struct FleetPool FleetPool;

FleetPool *fleet_pool(Fleet *fleet);
const char *pooled_text(FleetPool *pool, const char *text); // cut short if it is long; takes NULL
// `failure` is why the agent was not measured, or NULL.
FleetAgent pooled_agent(FleetPool *pool, const FleetReport *report, const char *name,
                        const Snapshot *snapshot, const char *failure);

// Of two reports' checks of one agent, the ids that are more open in the later.
Strings opened_between(FleetChecks earlier, FleetChecks later);
