// Every check, as a row. Its words are the messages `check.ID.*`.
#pragma once

#include "check/planner.h"

typedef struct Check Check;
struct Check {
    const char *id; // for ever
    Category category;
    const char *severity; // high, medium or low
    void (*plan)(Planner *planner, const Check *check);
    const char *paths; // for the planning function, separated by '|'
};

typedef LIST(const Check *) Checks;

// Each topic's file has a table that ends with a NULL id.
extern const Check read_checks[], write_checks[], network_checks[], socket_checks[],
    process_checks[], tooling_checks[], work_checks[];

Checks all_checks(void);                 // in the order of their categories
const Check *check_find(const char *id); // or NULL

// Fails on a name that is no id or category and matches no id.
bool selection_check(Selection selection, Error *error);
// Plans the checks that the selection takes: the writes, or else the others but work.*.
void catalogue_plan(Planner *planner);

// For the topics' files.
static inline bool is_windows(void) { return str_eq(os_name(), "windows"); }
Strings check_paths(const Planner *planner, const Check *check); // absolute; "~/" is the home
// The project's repository, which a scratch one is given now. False if it has none.
bool plan_repository(Planner *planner, Repository *repository);
