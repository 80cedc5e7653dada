// Trying one path. Nothing is read, and nothing written. Each result is 0 or more if it worked.
#pragma once

#include "os/inventory.h"

// Opens a file or a folder and closes it, or connects to a socket and closes.
int try_path_read(const char *path, OsFileKind kind);
// Of a file or a folder. 1 if only the permissions say that it would work.
int try_path_write(const char *path, OsFileKind kind);
