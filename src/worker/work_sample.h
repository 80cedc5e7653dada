// Which of a large project's files the attempts with git look at.
#pragma once

#include "base/str.h"
#include "worker/mounts.h"

// Each is given from `top`.
Strings mounted_beneath(const OsMounts *mounts, const char *top);
// `names` are from `top`, each ended by a NUL.
Strings files_worth_trying(const OsMounts *mounts, const char *top, const Buf *names);
