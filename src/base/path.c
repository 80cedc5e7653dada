#include "base/path.h"

#include <ctype.h>

static size_t root_length(const char *path) {
    if (isalpha((unsigned char)path[0]) && path[1] == ':' && (path[2] == '/' || path[2] == '\\'))
        return 3;
    return path[0] == '/';
}

bool path_is_absolute(const char *path) { return root_length(path) > 0; }

const char *path_join(const char *folder, const char *name) {
    if (!*name)
        return folder;
    return str_format(str_ends(folder, "/") ? "%s%s" : "%s/%s", folder, name);
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_parent(const char *path) {
    size_t length = (size_t)(path_name(path) - path);
    if (length == 0)
        return ".";
    return str_copy_n(path, length > root_length(path) ? length - 1 : length);
}

const char *path_within(const char *path, const char *folder) {
    const char *rest = str_after(path, folder);
    if (!rest || !*rest || str_ends(folder, "/"))
        return rest;
    return *rest == '/' ? rest + 1 : NULL;
}

const char *path_as_typed(const char *path, const char *home, const char *folder) {
    const char *in_home = home ? path_within(path, "~") : NULL;
    if (in_home)
        return path_join(home, in_home);
    return path_is_absolute(path) ? path : path_join(folder, path);
}

Strings path_and_above(const char *folder, const char *top) {
    Strings folders = STRINGS(folder);
    while (folder && !str_eq(folder, top) && !str_eq(folder, path_parent(folder)))
        LIST_ADD(folders, folder = path_parent(folder));
    return folders;
}

bool path_is_in_any(const char *path, Strings folders) {
    EACH (folder, folders)
        if (path_within(path, *folder))
            return true;
    return false;
}

const char *path_normalize(const char *path) {
    size_t root = root_length(path);
    Strings names = str_fields(path + root, "/"), kept = {0};
    EACH (name, names) {
        bool is_up = str_eq(*name, "..");
        if (is_up && kept.count > 0 && !str_eq(*LIST_LAST(kept), ".."))
            kept.count--;
        else if (!str_eq(*name, ".") && !(is_up && root))
            LIST_ADD(kept, *name);
    }
    return str_or(str_format("%.*s%s", (int)root, path, strings_join(kept, "/")), ".");
}
