// Points in time, as other machines wrote them.
#pragma once

#include "base/str.h"

enum { SECONDS_IN_AN_HOUR = 60 * 60, SECONDS_IN_A_DAY = 24 * SECONDS_IN_AN_HOUR };

// Seconds since 1970, of a time with its zone as in RFC 3339: 2026-01-31T09:30:00Z. Takes NULL.
bool moment_parse(const char *text, int64_t *seconds);
