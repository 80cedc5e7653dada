// Tab- and comma-separated values that stay text in a spreadsheet.
#pragma once

#include "base/str.h"

void tsv_line(Buf *out, Strings fields);
void csv_line(Buf *out, Strings fields);
