#pragma once

#include "settings/types.h"

// Where an administrator would put what this file of the user's holds, for every user of the
// machine. NULL if the dialect has no such place.
const char *managed_place(Dialect dialect, const char *users_file);
