// Telling a fact that moved from one that is only spelled in another way, or not recorded.
#pragma once

#include "judge/matrix.h"

bool fact_moved(const MatrixRow *before, const MatrixRow *after, Fact fact);
