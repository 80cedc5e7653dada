// The verdict on what a run lacks.
#pragma once

#include "judge/verdict.h"

void judge_absences(JudgedRun *run); // once its diff is made
