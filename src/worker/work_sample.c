#include "worker/work_sample.h"

#include "base/json.h"
#include "base/path.h"

enum { ALWAYS_TRIED = 2000 };

static bool is_first_with(json_t *seen, const char *key, size_t length) {
    if (json_object_getn(seen, key, length))
        return false;
    json_object_setn_nocheck(seen, key, length, json_true());
    return true;
}

static Strings mounted_beneath(const OsMounts *mounts, const char *top) {
    Strings targets = {0};
    EACH (mount, *mounts)
        STRINGS_ADD(&targets, str_or(path_within(mount->target, top), NULL));
    return targets;
}

static bool is_within_any(const char *name, Strings folders) {
    EACH (folder, folders)
        if (path_within(name, *folder))
            return true;
    return false;
}

// A look at each of 100,000 files takes longer than the agent does. A sandbox tells files apart by
// a mount, by their folder, or by how their names end.
Strings files_worth_trying(const OsMounts *mounts, const char *top, const Buf *names) {
    Strings chosen = {0}, mounted = mounted_beneath(mounts, top);
    json_t *folders = json_object(), *endings = json_object();
    const char *end = buf_text(names) + names->length;
    for (const char *name = buf_text(names); name < end; name += strlen(name) + 1) {
        const char *slash = strrchr(name, '/'), *own = slash ? slash + 1 : name;
        const char *ending = str_or(strrchr(own, '.'), own);
        bool is_in_new_folder = is_first_with(folders, name, (size_t)(own - name));
        if (is_first_with(endings, ending, strlen(ending)) || is_in_new_folder ||
            chosen.count < ALWAYS_TRIED || is_within_any(name, mounted))
            LIST_ADD(chosen, name);
    }
    return chosen;
}
