#pragma once

#include "judge/verdict.h"

// The checks that the policy expects something of, and that the run left out or did not try.
Strings lacking_checks(const JudgedRun *run);
