// Narrows many globs down to the few that may match a text, so that the time to judge a snapshot
// doesn't grow with its checks times its policy's keys.
#pragma once

#include "base/str.h"

typedef struct GlobIndex GlobIndex;
typedef LIST(size_t) GlobNumbers;

const GlobIndex *glob_index(Strings globs);
// The positions, in no order, of every glob that matches or equals the text, and of some others.
GlobNumbers glob_candidates(const GlobIndex *index, const char *text);
