// What `fix --write` replaced, kept so that it can be put back.
#pragma once

#include "base/msg.h"
#include "model/file_change.h"

typedef struct {
    const char *folder;
    const char *target;
    int64_t run; // those of one command share it, and a later command's is greater
    FileChanges changes;
} Backup;
typedef LIST(Backup) Backups;

// The latest first, and with their changes not yet read.
Backups backups_kept(void);
bool backup_read(Backup *backup, Error *error);
// Sets its folder.
bool backup_keep(Backup *backup, Error *error);
void backup_discard(const Backup *backup);
// Where the file's former bytes are.
const char *backup_file(const Backup *backup, const FileChange *change);
