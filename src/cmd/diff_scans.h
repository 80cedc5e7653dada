// `diff`, when both files are scan reports.
#pragma once

#include "cmd/command.h"
#include "io/input.h"

Status diff_scans(const Args *args, const Input inputs[2], json_t *const reports[2], Error *error);
