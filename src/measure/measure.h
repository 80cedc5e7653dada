// A whole measurement: plan, plant, control, attempt, confirm, observe.
#pragma once

#include "measure/request.h"

// Fills in all of the snapshot that a measurement can know. Whatever happens, nothing is left.
bool measure(const Request *request, Snapshot *snapshot, Error *error);
