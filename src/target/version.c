#include "target/version.h"

#include "base/json.h"
#include "base/path.h"

enum { MANIFEST_LIMIT = 1 << 20, ANSWER_LIMIT = 1 << 16, ANSWER_MS = 10000, LONGEST_VERSION = 60 };

#define DIGITS "0123456789"

const char *version_in(const char *text) {
    Strings words = str_fields(str_or(text, ""), " \t\r\n,()");
    EACH (word, words) {
        const char *version = str_or(str_after(*word, "release-"), *word + (**word == 'v'));
        size_t length = strspn(version, DIGITS "abcdefghijklmnopqrstuvwxyz.+~_-");
        while (length && version[length - 1] == '.')
            length--;
        if (strspn(version, DIGITS) && length <= LONGEST_VERSION)
            return str_copy_n(version, length);
    }
    return NULL;
}

static const char *version_in_folder(const char *folder, const char *package) {
    Buf text = {0};
    if (os_read_file(path_join(folder, "package.json"), MANIFEST_LIMIT, &text) < 0)
        return NULL;
    json_t *manifest = json_loadb(buf_text(&text), text.length, 0, NULL);
    return str_eq(json_get_text(manifest, "name"), package)
               ? version_in(json_get_text(manifest, "version"))
               : NULL;
}

const char *version_of_package(const char *program, const char *package) {
    const char *path;
    if (!package || !program || os_real_path(program, &path) < 0)
        return NULL;
    const char *version = NULL;
    // Where there are no links, npm and pnpm leave a script beside the packages.
    if (str_ends(path, ".cmd"))
        version = version_in_folder(str_format("%s/node_modules/%s", path_parent(path), package),
                                    package);
    if (!version && str_ends(path_parent(path), "node_modules/.bin"))
        version = version_in_folder(path_join(path_parent(path_parent(path)), package), package);
    for (; !version && !str_eq(path, path_parent(path)); path = path_parent(path))
        version = version_in_folder(path_parent(path), package);
    return version;
}

void version_ask(const char *program, Strings env, OsChild *child) {
    *child = (OsChild){0};
    if (program)
        os_spawn(&(OsSpawn){.argv = STRINGS(program, "--version"), .env = env}, child);
}

const char *version_answer(OsChild *child) {
    int64_t deadline = os_clock_ms() + ANSWER_MS;
    while (child->pid && !child->has_ended && !os_interrupted() && os_time_left(deadline) &&
           child->out.length + child->err.length < ANSWER_LIMIT)
        os_pump(&child, 1, OS_NO_FD, os_time_left(deadline));
    bool has_answered = child->has_ended && !child->signal && child->exit_code == 0;
    os_end(child, 0);
    return has_answered ? version_in(buf_text(&child->out)) : NULL;
}
