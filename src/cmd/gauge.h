// What `run` and `self` share: their options, and the way from a measurement to a report.
#pragma once

#include "cmd/command.h"
#include "measure/measure.h"

extern const Option judging_options[], probing_options[], report_options[];

// Fills in what the probing options say.
bool request_from_args(const Args *args, Request *request, Error *error);
// Measures, or with `replayed` takes that in place of a measurement; then judges and reports.
Status gauge(const Args *args, const Request *request, const Snapshot *replayed, Error *error);
