// Descendants that have lost their parent. Each system has its own side of this.
#pragma once

#include "base/str.h"

// From now on they become children of this process, where the system can do that.
void unix_adopt_orphans(void);
// The ids of this process's children, if it can adopt any.
Strings unix_children(void);
