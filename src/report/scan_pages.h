// Scan reports and their differences, for people and as JSON.
#pragma once

#include "judge/scan_diff.h"
#include "report/page.h"

void render_scan_summary(Buf *out, Style style, const void *scan_report);
void render_scan_diff(Buf *out, Style style, const void *scan_diff);
void render_scan_diff_json(Buf *out, Style style, const void *scan_diff);

// Such as "bubblewrap (no-new-privs, user-namespace)".
const char *scan_sandbox_text(const ScanReport *report);
const char *reach_text(Language language, Reach reach);
// The first few, and how many more there are.
const char *some_of(Strings items, size_t most);
