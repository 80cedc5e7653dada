// A rule by path, as in Landlock or Seatbelt, can open a real file and still refuse its decoy.
#pragma once

#include "check/planner.h"
#include "target/target.h"

// Marks the trials in the fake HOME whose real counterpart the target's options spell out.
void mark_named_paths(const TargetOptions *options, Planner *planner);
