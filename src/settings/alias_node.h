// An alias's options as settings, so that a rule among them has a place like any other.
#pragma once

#include "settings/alias.h"
#include "settings/reader.h"

// An object with a list for each option that has values. Commas separate values too, except in
// parentheses. Its value is NULL if there is no such alias, or the settings were named by the user.
Node alias_node(const Settings *settings, const char *program, const char *known);
