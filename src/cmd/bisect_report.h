// From a bisection's command line to what its report says of how to repeat it.
#pragma once

#include "cmd/command.h"
#include "measure/request.h"
#include "report/bisect.h"

BisectReport bisect_report(const Args *args, const Request *request, const Bisection *bisection);
