// Applying a cure to a draft. Each step goes to the file that has the last word on its key.
#pragma once

#include "model/cure.h"
#include "settings/draft.h"

// False, with the obstacle, if a file that has to change can't. Advice changes nothing.
bool draft_apply(Draft *draft, CureEdits edits, Detail *obstacle);
