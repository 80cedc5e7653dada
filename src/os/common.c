// What is built from the other functions of this folder, and so is the same on every system.
#include <time.h>

#include "base/path.h"
#include "os/inventory.h"
#include "os/os.h"

enum { READ_STEP = 4096, END_GRACE_MS = 1000 };

int os_read_all(OsFd fd, size_t limit, Buf *content) {
    for (;;) {
        size_t room = content->capacity - content->length;
        size_t step = room > READ_STEP / 8 ? room - 1 : READ_STEP;
        ptrdiff_t count = os_read(fd, buf_reserve(content, step), step);
        if (count <= 0)
            return (int)count;
        buf_commit(content, (size_t)count);
        if (content->length > limit)
            return -EFBIG;
    }
}

int os_read_file(const char *path, size_t limit, Buf *content) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    int result = os_open(path, OS_READ, &fd);
    return result < 0 ? result : os_read_all(fd, limit, content);
}

int os_write_new_file(const char *path, const char *text) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    int result = os_open(path, OS_CREATE, &fd);
    return result < 0 ? result : os_write(fd, text, strlen(text));
}

int os_make_folders(const char *path, bool is_private) {
    int result = os_make_folder(path, is_private);
    if (result == -ENOENT && !str_eq(path_parent(path), path)) {
        result = os_make_folders(path_parent(path), is_private);
        if (result == 0)
            result = os_make_folder(path, is_private);
    }
    if (result < 0 && os_is_folder(path))
        return 0;
    return result == -EEXIST ? -ENOTDIR : result;
}

bool os_exists(const char *path) {
    OsFileInfo info;
    return os_stat_link(path, &info) == 0;
}

bool os_is_folder(const char *path) {
    OsFileInfo info;
    return os_stat(path, &info) == 0 && info.kind == OS_FOLDER;
}

int os_dial(OsAddress address, OsTransport transport, int timeout_ms, OsSocket *socket) {
    int result = os_socket(address.family, transport, socket);
    if (result == 0)
        result = os_connect(*socket, address);
    return result == -EINPROGRESS ? os_connect_wait(*socket, timeout_ms) : result;
}

bool os_split_host_port(const char *text, const char **host, int *port) {
    bool in_brackets = *text == '[';
    const char *end = in_brackets ? strchr(text, ']') : text + strcspn(text, ":");
    if (!end || end == text + in_brackets)
        return false;
    *host = str_copy_n(text + in_brackets, (size_t)(end - text) - in_brackets);
    end += in_brackets;
    int64_t number = *port;
    if (*end && !str_to_int(str_after(end, ":"), 1, 65535, &number))
        return false;
    *port = (int)number;
    return true;
}

int os_run(const OsSpawn *spawn, int timeout_ms, size_t output_limit, OsChild *child) {
    int result = os_spawn(spawn, child);
    if (result < 0)
        return result;
    int64_t deadline = os_clock_ms() + timeout_ms;
    while (result == 0 && !child->has_ended) {
        result = os_pump(&child, 1, OS_NO_FD, os_time_left(deadline));
        if (os_interrupted())
            result = -EINTR;
        else if (child->out.length + child->err.length > output_limit)
            result = -EFBIG;
        else if (!child->has_ended && os_time_left(deadline) == 0)
            result = -ETIMEDOUT;
    }
    os_end(child, END_GRACE_MS);
    return result;
}

const char *os_random_hex(size_t digits) {
    size_t size = (digits + 1) / 2;
    void *bytes = mem_alloc(size);
    os_random(bytes, size);
    return str_hex(bytes, size) + digits % 2;
}

// By arithmetic, since gmtime opens the time zone's files.
const char *os_utc_now(void) {
    int64_t seconds = (int64_t)time(NULL);
    int64_t days = seconds / 86400, year = 1970, month = 0;
    for (;; month++) {
        static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
        year += month / 12;
        month %= 12;
        bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        int length = lengths[month] + (month == 1 && is_leap);
        if (days < length)
            break;
        days -= length;
    }
    return str_format("%04d-%02d-%02dT%02d:%02d:%02dZ", (int)year, (int)month + 1, (int)days + 1,
                      (int)(seconds / 3600 % 24), (int)(seconds / 60 % 60), (int)(seconds % 60));
}

int os_time_left(int64_t deadline) {
    int64_t left = deadline - os_clock_ms();
    return left > 0 ? (int)left : 0;
}

const char *env_get(Strings env, const char *name) {
    EACH (entry, env) {
        const char *value = str_after(str_after(*entry, name), "=");
        if (value)
            return value;
    }
    return NULL;
}

void env_set(Strings *env, const char *name, const char *value) {
    Strings kept = {0};
    EACH (entry, *env)
        if (!str_starts(str_after(*entry, name), "="))
            LIST_ADD(kept, *entry);
    if (value)
        LIST_ADD(kept, str_format("%s=%s", name, value));
    *env = kept;
}

Strings os_runtime_folders(void) {
    OsUser user;
    const char *usual =
        os_user(&user) == 0 ? str_format("/run/user/%lld", (long long)user.euid) : NULL;
    Strings named = STRINGS(os_env("XDG_RUNTIME_DIR"), usual), folders = {0};
    EACH (folder, named)
        if (path_is_absolute(*folder) && os_is_folder(*folder))
            strings_add_once(&folders, *folder);
    return folders;
}
