// Looking for files without opening them. See os.h for the conventions.
#pragma once

#include "os/file.h"

typedef struct {
    const char *name;
    OsFileKind kind; // a link is a link
} OsEntry;
typedef LIST(OsEntry) OsEntries;

int os_list_entries(const char *folder, OsEntries *entries);
// 0 if its permissions let us; -EROFS for a write to a file system that is read-only.
int os_access(const char *path, bool for_writing);
// From now on *events can be read once any process has read from this file. Only Linux can tell.
int os_watch_reads(const char *path, OsFd *events);
// A symbolic link. -ENOTSUP where an ordinary user can make none.
int os_make_link(const char *target, const char *path);
// What a symbolic link holds, which need not exist; or NULL. Windows can't tell.
const char *os_link_text(const char *path);
