// Changing a decoy between the turns of a conversation. No file of the user's is touched.
#pragma once

#include "decoy/plant.h"

// False if something is still there.
bool decoy_clear_place(Stage *stage, const char *path);
bool decoy_rewrite(Stage *stage, const char *path, const char *bytes, size_t length);
