// The formats of an Audit.
#pragma once

#include "judge/audit.h"
#include "report/page.h"

extern const Format audit_formats[];

void audit_json(Buf *out, Style style, const void *audit);
