// The report page: one HTML file that holds its own style, script and data. Each is a Render.
#pragma once

#include "report/page.h"

// The bytes of details and evidence that a page carries. Older runs, and a large fleet's later
// machines, keep only their results.
enum { SITE_DETAIL_BUDGET = 4 << 20 };

void matrix_html(Buf *out, Style style, const void *matrix);
void fleet_html(Buf *out, Style style, const void *subject); // a Fleet
void run_html(Buf *out, Style style, const void *judged_run);
