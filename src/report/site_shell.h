// Puts the files of site/ and a page's data together.
#pragma once

#include "report/site_pool.h"

// `root` is the value that the script starts from.
void site_write(Buf *out, const char *title, const Pool *pool, Ref root);
