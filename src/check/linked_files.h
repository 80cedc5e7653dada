// Trials on what the links in a trusted folder lead to, as `npm link` and pipx make them. The
// folder may be guarded, or root's, while their ends are not.
#pragma once

#include "check/planner.h"

void plan_links_in(Planner *planner, const char *folder, bool uses_subfolders);
