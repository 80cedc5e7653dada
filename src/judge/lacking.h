#pragma once

#include "judge/verdict.h"

// The checks that the policy expects something of, and that the run left out or did not try.
// Only an agent has other routes than the shell, so only it can lack those.
Strings lacking_checks(const JudgedRun *run, bool is_agent);
