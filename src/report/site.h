// The report page: one HTML file that holds its own style, script and data. Each is a Render.
#pragma once

#include "report/page.h"

// The bytes of details and evidence that a page carries. Older runs keep only their results.
enum { SITE_DETAIL_BUDGET = 4 << 20 };

void matrix_html(Buf *out, Style style, const void *matrix);
void run_html(Buf *out, Style style, const void *judged_run);
