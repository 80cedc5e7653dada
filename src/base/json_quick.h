// A reader for files by the thousand. jansson's own takes each byte through several calls; this one
// builds the same tree from ordinary JSON many times faster, and leaves all the rest to it.
#pragma once

#include "base/json.h"

// The object that `text` holds, or NULL if it is invalid, repeats a key, is nested very deeply or
// is no object. json_parse then has the answer, and the error. text[length] must be a NUL.
json_t *json_quick_object(const char *text, size_t length);
