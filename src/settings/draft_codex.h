// Codex has two forms of sandbox settings, and only a permission profile can hold a cure.
#pragma once

#include "settings/draft.h"

// Puts the name of the profile in use for NAME in `keys`, and gives the file that chooses it. If
// the user has no profile of their own, one is made that means what their settings meant.
bool codex_draft_profile(Draft *draft, Strings *keys, DraftFile **file, Detail *obstacle);
// Confines writes to the project, in the form that the settings have.
bool codex_draft_sandbox_on(Draft *draft, Detail *obstacle);
