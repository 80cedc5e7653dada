// A judged run's checks, by category, as the `sections` of site/report/types.d.ts.
#pragma once

#include "judge/verdict.h"
#include "report/site_pool.h"

Ref site_sections(Pool *pool, const JudgedRun *run);
