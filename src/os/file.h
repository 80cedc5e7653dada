// Files and folders. See os.h for the conventions.
#pragma once

#include "base/str.h"

typedef intptr_t OsFd;
enum { OS_NO_FD = -1 };

typedef enum {
    OS_READ = 0,            // never waits, not even for a FIFO
    OS_APPEND = 1 << 0,     // to a file that exists
    OS_CREATE = 1 << 1,     // a new private file; -EEXIST if the name is taken
    OS_EXECUTABLE = 1 << 2, // with OS_CREATE: anyone who can reach it may read and run it
    OS_WAIT = 1 << 3,       // wait for the other end of a pipe
    OS_NO_LINKS = 1 << 4,   // fail if any name in this absolute path is a symbolic link
    OS_SHARED = 1 << 5,     // with OS_CREATE: anyone who can reach it may read it
} OsOpenFlags;

typedef enum { OS_FILE, OS_FOLDER, OS_LINK, OS_SOCKET, OS_SPECIAL } OsFileKind;

typedef struct {
    OsFileKind kind;
    uint64_t device, inode, size;
    bool is_mine;
    uint64_t hardware;  // the number of a device
    int64_t changed_ns; // when it or its attributes last changed; 0 where that isn't kept
    int64_t written_ns; // when its content did, likewise
    bool is_for_users;  // root doesn't own it, or its group or others may write; never on Windows
} OsFileInfo;

int os_open(const char *path, unsigned flags, OsFd *fd);
void os_close(OsFd *fd); // and sets it to OS_NO_FD
#define AUTO_CLOSE __attribute__((cleanup(os_close)))

OsFd os_standard_fd(int number); // 0, 1 or 2
ptrdiff_t os_read(OsFd fd, void *bytes, size_t size);
ptrdiff_t os_read_start(OsFd fd, void *bytes, size_t size); // leaves the file's position alone
int os_write(OsFd fd, const void *bytes, size_t length);    // all of them
int os_sync(OsFd fd);
// Held until the file is closed or the process ends. -EAGAIN if another holds it and !wait.
int os_lock(OsFd fd, bool wait);

int os_stat(const char *path, OsFileInfo *info);
int os_stat_link(const char *path, OsFileInfo *info);
int os_stat_fd(OsFd fd, OsFileInfo *info);
int os_real_path(const char *path, const char **real);
int os_list_folder(const char *path, Strings *names);
int os_make_folder(const char *path, bool is_private);
int os_rename(const char *from, const char *to);     // replaces `to` in one step
int os_rename_new(const char *from, const char *to); // -EEXIST if `to` exists
// Removes a file, a link, a socket or an empty folder. Flags: 0 or OS_NO_LINKS, for its parents.
int os_remove(const char *path, unsigned flags);
// Removes a folder and all in it, readable or not. It follows no link and enters no other mount.
int os_remove_tree(const char *absolute_path);

// The same on every system (os/common.c).
int os_read_all(OsFd fd, size_t limit, Buf *content); // -EFBIG past the limit
int os_read_file(const char *path, size_t limit, Buf *content);
int os_write_new_file(const char *path, const char *text); // private
int os_make_folders(const char *path, bool is_private);
bool os_exists(const char *path); // a dangling link exists
bool os_is_folder(const char *path);
