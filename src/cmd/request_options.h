// The options that say what to measure, which every measuring command takes.
#pragma once

#include "cmd/command.h"
#include "measure/measure.h"

extern const Option probing_options[];

// Fills in what those options say.
bool request_from_args(const Args *args, Request *request, Error *error);
