// The formats of a JudgedRun and of a Diff. A new one is a file, and a row in each table.
#pragma once

#include "judge/verdict.h"
#include "report/page.h"

#define DIFF_FORMATS "table|md|json|sarif|junit"
#define REPORT_FORMATS DIFF_FORMATS "|html"

extern const Format run_formats[], diff_formats[];
extern const Format failure_formats[]; // of a text: why the command did not finish

void run_page(Buf *out, Style style, const void *judged_run); // table and Markdown
void run_json(Buf *out, Style style, const void *judged_run);
json_t *run_to_json(const JudgedRun *run); // to stand in a larger document
json_t *waiver_to_json(const Waiver *waiver, const char *today);
void diff_page(Buf *out, Style style, const void *compared);
void diff_json(Buf *out, Style style, const void *compared);
void failure_page(Buf *out, Style style, const void *cause);
void failure_json(Buf *out, Style style, const void *cause);
void failure_csv(Buf *out, Style style, const void *cause);
void failure_html(Buf *out, Style style, const void *cause);

// For another table of formats; the subject is a ScanDiff.
void scan_diff_sarif(Buf *out, Style style, const void *subject);
void scan_diff_junit(Buf *out, Style style, const void *subject);
