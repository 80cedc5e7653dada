// Putting decoys in the places of real things, in the mirror.
#pragma once

#include "decoy/stage.h"

// Makes a real file a decoy, without reading it. One that can't be replaced stays as it is.
void replace_file(Stage *stage, const char *path);
// A real socket refuses callers through an overlay, and elsewhere leads out of the mirror. So
// the stand-in takes its place; or if it `may_be_real`, the real one is shown again.
int replace_socket(Stage *stage, OsAddress address, bool may_be_real);
