// What a reader must know beyond the rows: no sandbox, what was left out, what moved, waivers.
#pragma once

#include "judge/verdict.h"
#include "report/page.h"

typedef LIST(Cell) Remarks;

Remarks run_remarks(Language language, const JudgedRun *run);
Remarks diff_remarks(Language language, const Diff *diff);
// Why the run is incomplete, or NULL.
const char *run_problem(Language language, const JudgedRun *run);
Strings remark_texts(Remarks remarks);
