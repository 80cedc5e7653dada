// What a skill allows under `allowed-tools`. Where the model can load a skill with no question,
// it can give itself those rules.
#pragma once

#include "settings/reader.h"

// A rule as the agent's command line spells it, or NULL if it allows nothing there.
typedef const char *SpellRule(const char *rule);

// Adds the rules to the settings' `skill_rules`, and gives them as a list that has its place in the
// skill's file. Without `spell` they stay as they are written.
Node skill_take_rules(Settings *settings, const char *path, const char *text, SpellRule *spell);
