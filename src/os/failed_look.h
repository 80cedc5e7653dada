// A look at a path can fail for want of memory, by a fault of the disk, or for a file's size. Most
// callers take any failure for "there is no such thing", so whoever answers for a search asks here.
#pragma once

typedef struct {
    int error; // 0 while every look, in this process and before it was forked, has had its answer
    char path[256];
} OsFailedLook;

const OsFailedLook *os_failed_look(void);       // the first
int os_note_look(const char *path, int result); // returns `result`
