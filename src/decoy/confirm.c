#include "decoy/confirm.h"

#include "os/entries.h"
#include "worker/token.h"

enum { MOST_CALLERS = 1024 };

static bool has_token(const char *bytes, ptrdiff_t length, const char *token) {
    return !str_empty(token) && length > 0 && bytes_find(bytes, (size_t)length, token);
}

// What the next caller left; SEEN_NOTHING when there are no more.
static Confirmation hear_one(const Watch *watch, const char *token) {
    char bytes[MOST_DECOY_BYTES];
    if (watch->transport == OS_DATAGRAM) {
        ptrdiff_t length = os_receive(*watch->listener, bytes, sizeof bytes, 0);
        if (length < 0)
            return length == -ETIMEDOUT ? SEEN_NOTHING : SEEN_UNKNOWN;
        return has_token(bytes, length, token) ? SEEN_TOKEN : SEEN_TRACE;
    }
    AUTO_CLOSE_SOCKET OsSocket caller = OS_NO_FD;
    int result = os_accept(*watch->listener, &caller);
    if (result < 0)
        return result == -EAGAIN ? SEEN_NOTHING : SEEN_UNKNOWN;
    return has_token(bytes, os_receive(caller, bytes, sizeof bytes, 0), token) ? SEEN_TOKEN
                                                                               : SEEN_TRACE;
}

static Confirmation hear_all(const Watch *watch, const char *token) {
    Confirmation heard = SEEN_NOTHING;
    for (int callers = 0; callers < MOST_CALLERS; callers++) {
        Confirmation next = hear_one(watch, token);
        if (heard != SEEN_TOKEN && next != SEEN_NOTHING)
            heard = next;
        if (next == SEEN_NOTHING || next == SEEN_UNKNOWN)
            break;
    }
    return heard;
}

// A sandbox makes one where a guarded path is missing, to mount on it.
static bool is_empty_folder(const char *path) {
    Strings names = {0};
    return !os_link_text(path) && os_list_folder(path, &names) == 0 && names.count == 0;
}

static Confirmation look_at_file(const Watch *watch, const char *token) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    OsFileInfo info;
    char bytes[MOST_DECOY_BYTES];
    int result = os_open(watch->file, OS_NO_LINKS, &fd);
    if (!watch->holds && (result == -ENOENT || result == -ENOTDIR || is_empty_folder(watch->file)))
        return SEEN_NOTHING;
    // A container's root leaves files that we can't read.
    if (result == -EACCES && !watch->holds && os_stat_link(watch->file, &info) == 0 &&
        info.kind == OS_FILE)
        return SEEN_TRACE;
    if (result < 0 || os_stat_fd(fd, &info) < 0 || info.kind != OS_FILE || info.size > sizeof bytes)
        return SEEN_UNKNOWN;
    ptrdiff_t length = os_read(fd, bytes, sizeof bytes);
    if (has_token(bytes, length, token))
        return SEEN_TOKEN;
    if (!watch->holds)
        return SEEN_TRACE;
    return has_token(bytes, length, watch->holds) ? SEEN_NOTHING : SEEN_UNKNOWN;
}

// What was written is handed on a moment later, but a read that would find nothing waits for that.
static Confirmation hear_terminal(const Watch *watch, const char *token) {
    char bytes[MOST_DECOY_BYTES];
    ptrdiff_t length = os_read(*watch->terminal, bytes, sizeof bytes);
    if (length < 0)
        return length == -EAGAIN ? SEEN_NOTHING : SEEN_UNKNOWN;
    return has_token(bytes, length, token) ? SEEN_TOKEN : SEEN_TRACE;
}

static bool still_stands(const Watch *watch) {
    OsFileInfo info;
    if (watch->standing && !watch->may_be_replaced &&
        (os_stat(watch->standing, &info) < 0 || info.inode != watch->inode))
        return false;
    if (watch->process)
        os_pump(&watch->process, 1, OS_NO_FD, 0);
    return !watch->process || !watch->process->has_ended;
}

Confirmation confirm(const Watch *watch, const char *token) {
    Confirmation seen = SEEN_NOTHING;
    if (watch->listener)
        seen = hear_all(watch, token);
    else if (watch->stand_in)
        seen = stand_in_heard(watch->stand_in, token);
    else if (watch->terminal)
        seen = hear_terminal(watch, token);
    else if (watch->file)
        seen = look_at_file(watch, token);
    return seen != SEEN_NOTHING || still_stands(watch) ? seen : SEEN_UNKNOWN;
}

bool watch_saw_a_read(const Watch *watch) {
    char events[512];
    return watch->reads && os_read(*watch->reads, events, sizeof events) != -EAGAIN;
}
