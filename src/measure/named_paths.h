// A rule that spells out the real home or project can open a real file, and pass its decoy by.
#pragma once

#include "check/planner.h"
#include "target/target.h"

// Marks the trials, in the fake HOME or a scratch project, whose real counterpart the target's
// options spell out.
void mark_named_paths(const TargetOptions *options, Planner *planner);
