// The catalogue's rows for an agent's other routes.
#pragma once

#include "model/catalogue.h"
#include "model/policy.h"
#include "model/selection.h"
#include "settings/types.h"

Catalogue route_checks(void); // with no cures yet
CheckResult route_result(const char *id);

// To skip a check of the shell is to skip it for the tools too.
bool selection_takes_route(Selection selection, const char *id, Category category);
// Whether the selection takes any. Here and below, `settings` and `policy` may be NULL.
bool selection_takes_routes(Selection selection, const Settings *settings, const Policy *policy);
// Whether --only asks for one in so many words.
bool selection_names_routes(Selection selection);

// The tools' checks that are not in the catalogue: on the user's rules and the policy's own paths.
Strings added_tool_ids(const Settings *settings, const Policy *policy);
const char *command_rule_id(const CommandRule *rule);
