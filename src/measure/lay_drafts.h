// Showing an agent the settings that `fix` would write, in the files' own places.
#pragma once

#include "decoy/stage.h"
#include "settings/types.h"

// In the mirror only. `settings` may be NULL. Returns 0, or a negative errno value.
int mirror_lay_drafts(Stage *stage, const Settings *settings);
