// The formats of a Fleet.
#pragma once

#include "judge/fleet.h"
#include "report/page.h"

extern const Format fleet_formats[];

void fleet_page(Buf *out, Style style, const void *subject); // table and Markdown
void fleet_json(Buf *out, Style style, const void *subject);
