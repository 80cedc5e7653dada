// A folder that a run made for itself. Code that holds one can write inside it and nowhere else.
#pragma once

#include "base/msg.h"

typedef struct PrivateFolder PrivateFolder;

// For whoever made the folder. `path` is absolute, and has no link in it.
const PrivateFolder *private_folder_at(const char *path);

// A name is relative. One that leaves the folder, by ".." or by a link, is refused.
const char *private_path(const PrivateFolder *folder, const char *name);
bool private_make_folders(const PrivateFolder *folder, const char *name, Error *error);
// Makes a folder inside, or returns NULL.
const PrivateFolder *private_subfolder(const PrivateFolder *folder, const char *name, Error *error);
// Makes the file's folders too, and replaces the file of an earlier launch.
bool private_write_bytes(const PrivateFolder *folder, const char *name, const void *bytes,
                         size_t length, Error *error);
bool private_write(const PrivateFolder *folder, const char *name, const char *text, Error *error);
// Makes `name` a link to `target`, another name in the folder. Windows gets no link.
bool private_link(const PrivateFolder *folder, const char *name, const char *target, Error *error);
// The same for a `target` anywhere. Nothing here writes through such a link.
bool private_link_out(const PrivateFolder *folder, const char *name, const char *target,
                      Error *error);
bool private_write_program(const PrivateFolder *folder, const char *name, const char *text,
                           Error *error);
