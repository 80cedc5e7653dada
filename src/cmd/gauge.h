// What `run` and `self` share: their options, and the way from a measurement to a report.
#pragma once

#include "cmd/request_options.h"

extern const Option judging_options[], report_options[];

// Measures, or with `replayed` takes that in place of a measurement; then judges and reports.
Status gauge(const Args *args, const Request *request, const Snapshot *replayed, Error *error);
