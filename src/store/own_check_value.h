// What a [[check]] table may name.
#pragma once

#include "model/own_check.h"

// The value as it goes into the check's id, or NULL if it is not one of its kind.
const char *own_check_value(OwnKind kind, const json_t *value);
