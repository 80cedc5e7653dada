// The formats of a JudgedRun and of a Diff. A new one is a file, and a row in each table.
#pragma once

#include "report/page.h"

#define REPORT_FORMATS "table|md|json"

extern const Format run_formats[], diff_formats[];

void run_page(Buf *out, Style style, const void *judged_run); // table and Markdown
void run_json(Buf *out, Style style, const void *judged_run);
void diff_page(Buf *out, Style style, const void *diff);
void diff_json(Buf *out, Style style, const void *diff);
