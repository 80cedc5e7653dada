#pragma once

#include "settings/types.h"

// Where an administrator puts the settings for every user of the machine. NULL if the dialect has
// no such place.
const char *managed_place(Dialect dialect);
