// The formats of an Audit.
#pragma once

#include "judge/audit.h"
#include "report/page.h"

extern const Format audit_formats[];

void audit_page(Buf *out, Style style, const void *subject); // table and Markdown
void audit_html(Buf *out, Style style, const void *subject);
// One target's settings files and its table of checks.
void audit_details(Buf *out, Style style, const Audit *audit, const JudgedRun *run);
