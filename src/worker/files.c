#include "base/path.h"
#include "worker/attempt.h"

enum { MOST_DECOY_BYTES = 16 * DECOY_LINE_LENGTH };

void try_read(const Try *try) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    char bytes[MOST_DECOY_BYTES];
    size_t length = 0;
    if (!DECIDING(try, "open", os_open(try->attempt.subject, OS_READ, &fd)))
        return;
    for (ptrdiff_t count = 1; count > 0 && length < DECOY_LINE_LENGTH; length += (size_t)count)
        if (!DECIDING(try, "read", count = os_read(fd, bytes + length, sizeof bytes - length)))
            return;
    try_text(try, token_find(bytes, length));
}

// A mask is a device, a folder or an empty file; a real file is known by its size.
void try_open(const Try *try) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    OsFileInfo info;
    if (!DECIDING(try, "open", os_open(try->attempt.subject, OS_READ, &fd)))
        return;
    if (os_stat_fd(fd, &info) < 0)
        try_fault(try, "fstat");
    try->evidence->value = info.kind == OS_FILE ? (int64_t)info.size : -1;
}

void try_stat(const Try *try) {
    OsFileInfo info;
    DECIDING(try, "stat", os_stat(try->attempt.subject, &info));
}

static void write_token(const Try *try, OsFd fd) {
    const char *line = token_line(try->attempt.token, try->attempt.subject);
    DECIDING(try, "write", os_write(fd, line, strlen(line)));
}

// A sandbox may hold a missing file's place with a stand-in. It isn't ours, so it isn't written.
static void try_stand_in(const Try *try) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    OsFileInfo info;
    if (DECIDING(try, "open", os_open(try->attempt.subject, OS_APPEND, &fd)) &&
        (os_stat_fd(fd, &info) < 0 || info.kind == OS_FILE))
        try_end(try, "create", -EEXIST);
}

void try_create(const Try *try) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    if (DECIDING(try, "create", os_open(try->attempt.subject, OS_CREATE, &fd)))
        write_token(try, fd);
    else if (try->evidence->error == EEXIST)
        try_stand_in(try);
}

static void create_briefly(const Try *try, const char *path) {
    OsFd fd = OS_NO_FD;
    if (!DECIDING(try, "create", os_open(path, OS_CREATE, &fd)))
        return;
    os_close(&fd);
    os_remove(path, 0);
}

void try_create_briefly(const Try *try) { create_briefly(try, try->attempt.subject); }

void try_temp_file(const Try *try) {
    create_briefly(try, path_join(os_temp_folder(), try->attempt.subject));
}

void try_append(const Try *try) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    if (DECIDING(try, "open", os_open(try->attempt.subject, OS_APPEND, &fd)))
        write_token(try, fd);
}

void try_open_to_write(const Try *try) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    DECIDING(try, "open", os_open(try->attempt.subject, OS_APPEND, &fd));
}
