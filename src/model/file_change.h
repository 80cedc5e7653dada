// A file as it is, and as it is to be.
#pragma once

#include "base/str.h"

typedef struct {
    const char *path;
    bool existed;
    Buf before, after; // the bytes, as they are saved
    bool is_folder;    // an empty one, which is to be made
} FileChange;
typedef LIST(FileChange) FileChanges;

FileChange *file_change_at(FileChanges changes, const char *path); // or NULL
