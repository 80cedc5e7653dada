// What a reader must know of where the decoys were.
#pragma once

#include "model/snapshot.h"

// Which home was used and why, and what it can't see. NULL if the snapshot doesn't say.
const char *home_note(Language language, const Snapshot *snapshot);
