// The report of `fix`: the diff, what it closes, what stays open and why, and what it costs.
#pragma once

#include "judge/fix.h"
#include "report/page.h"

#define FIX_FORMATS "table|md|json"

extern const Format fix_formats[]; // of Fixes

void fix_page(Buf *out, Style style, const void *subject);
void fix_json(Buf *out, Style style, const void *subject);
