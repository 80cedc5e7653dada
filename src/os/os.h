// All that the program asks of an operating system. The build picks the files that answer.
//
// A function that can fail returns 0 (or a count) on success and a negative errno value otherwise;
// Windows maps its own codes onto these. -ENOTSUP means that this system has no such thing.
// Text is UTF-8, and paths have '/' between their names.
#pragma once

#include <errno.h>

#include "os/attempts.h"
#include "os/file.h"
#include "os/net.h"
#include "os/process.h"
#include "os/system.h"
