#include "model/file_change.h"

FileChange *file_change_at(FileChanges changes, const char *path) {
    EACH (change, changes)
        if (str_eq(change->path, path))
            return change;
    return NULL;
}
