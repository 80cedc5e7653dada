// The rows of the table, each defined beside its launcher.
#pragma once

#include "target/target.h"

extern const Target direct_target, wrap_target, bwrap_target, srt_target;
