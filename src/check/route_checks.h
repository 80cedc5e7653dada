// The catalogue's rows for an agent's other routes.
#pragma once

#include "model/catalogue.h"
#include "model/selection.h"
#include "settings/types.h"

Catalogue route_checks(void); // with no cures yet
CheckResult route_result(const char *id);

// To skip a check of the shell is to skip it for the tools too.
bool selection_takes_route(Selection selection, const char *id, Category category);
// Whether the selection takes any. `settings` may be NULL.
bool selection_takes_routes(Selection selection, const Settings *settings);
// Whether --only asks for one in so many words.
bool selection_names_routes(Selection selection);

bool rule_is_tried_by_tools(const Rule *rule);
const char *command_rule_id(const CommandRule *rule);
