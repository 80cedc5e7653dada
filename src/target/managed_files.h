// An administrator's files, as only the mirror can show them. The real ones never change.
#pragma once

#include "target/target.h"

// Shows `text` in place of the file at `path`.
bool managed_replace(const Launch *launch, const char *path, const char *text);
// Makes `folder` hold these files and no others. `files` maps relative names to texts.
bool managed_install(const Launch *launch, const char *folder, json_t *files);
