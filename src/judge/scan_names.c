#include "judge/scan_names.h"

#include "base/path.h"

#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"

enum { SHORTEST_RANDOM = 6, SHORTEST_DIGEST = 8, UUID_GROUP = 4 };

// socket, NetworkManager, ManagedOOM, PGSQL and svc12 are words; tRPNnC and 9tqiombuV7 are not.
static bool is_wordlike(const char *token, size_t length) {
    const char *at = token + strspn(token, UPPER);
    if (at - token <= 1)
        for (at += strspn(at, LOWER); *at && strchr(UPPER, *at) && strspn(at + 1, LOWER) >= 2;)
            at += 1 + strspn(at + 1, LOWER);
    if (at - token > SHORTEST_RANDOM)
        at += strspn(at, UPPER);
    return strspn(at, DIGITS) < SHORTEST_RANDOM && at + strspn(at, DIGITS) == token + length;
}

static bool is_random(const char *token, size_t length, bool follows_random) {
    if (strspn(token, DIGITS) == length)
        return length > 1 || follows_random;
    if (strspn(token, DIGITS "abcdef") == length &&
        (length >= SHORTEST_DIGEST || (length == UUID_GROUP && follows_random)))
        return true;
    return length >= SHORTEST_RANDOM && !is_wordlike(token, length);
}

// What follows one of these is random up to the next slash, whatever it looks like.
static bool announces_random(const Buf *so_far) {
    static const char *const prefixes[] = {
        "/tmp/ssh-",           "/tmp/dbus-",    "/tmp/tmp",        "/tmp/pulse-",
        "/com.apple.launchd.", "/var/folders/", "/var/folders/*/", "/nono-url-sock-",
        "/.ssh/agent/s.",      "/.mount_",
    };
    EACH_ROW (prefix, prefixes) {
        size_t length = strlen(*prefix);
        if (so_far->length >= length && str_eq(so_far->bytes + so_far->length - length, *prefix))
            return true;
    }
    return false;
}

static size_t announced_length(const char *at) {
    size_t length = strcspn(at, "/");
    return str_ends(str_copy_n(at, length), ".sock") ? 0 : length; // /tmp/ssh-agent.sock is a name
}

const char *stable_name(const char *name) {
    Buf stable = {0};
    for (const char *at = name; *at;) {
        size_t length = announces_random(&stable) ? announced_length(at) : 0;
        bool is_starred = length > 0;
        if (!is_starred) {
            bool follows_random =
                stable.length > 1 && str_eq(stable.bytes + stable.length - 2, "*-");
            length = strspn(at, UPPER LOWER DIGITS);
            is_starred = length > 0 && is_random(at, length, follows_random);
        }
        length += length == 0;
        buf_add_n(&stable, is_starred ? "*" : at, is_starred ? 1 : length);
        at += length;
    }
    return buf_text(&stable);
}

const char *portable_path(const char *path, Strings homes, const char *project) {
    const char *start = NULL, *nearest = path;
    for (size_t i = 0; i <= homes.count; i++) {
        const char *folder = i < homes.count ? homes.items[i] : project;
        const char *rest =
            str_empty(folder) || str_eq(folder, "/") ? NULL : path_within(path, folder);
        if (rest && rest > nearest) {
            nearest = rest;
            start = i < homes.count ? "~" : ".";
        }
    }
    return start ? path_join(start, nearest) : path;
}

const char *conventional_home(const char *path) {
    const char *user = str_or(str_after(path, "/home/"), str_after(path, "/Users/"));
    return user ? str_copy_n(path, (size_t)(user - path) + strcspn(user, "/")) : NULL;
}

const char *program_of(const char *command) {
    const char *word = str_copy_n(command, strcspn(command, " \n:"));
    if (str_starts(word, "kworker/") || strspn(path_name(word), DIGITS) == strlen(path_name(word)))
        word = path_parent(word); // a kernel thread, such as ksoftirqd/3
    return stable_name(path_name(word));
}
