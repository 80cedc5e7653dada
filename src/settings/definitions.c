#include "settings/definitions.h"

#include "base/glob.h"
#include "base/path.h"
#include "base/yaml_tree.h"
#include "os/os.h"

Strings definitions_in(const char *folder, const char *globs, int depth) {
    Strings names = {0}, files = {0};
    os_list_folder(folder, &names);
    strings_sort(&names);
    EACH (name, names) {
        const char *path = path_join(folder, *name);
        if (glob_match_any(globs, *name))
            LIST_ADD(files, path);
        else if (depth > 0)
            strings_extend(&files, definitions_in(path, globs, depth - 1));
    }
    return files;
}

// An agent mends some front matter that is no YAML. There, a key and its value may be anywhere.
bool front_matter_has(const char *text, const char *key, const char *value) {
    const char *start = str_starts(text, "---") ? strchr(text, '\n') : NULL;
    if (!start)
        return false;
    const char *end = strstr(start, "\n---"),
               *front = end ? str_copy_n(start, (size_t)(end - start)) : start;
    const YamlNode *map = yaml_tree_parse(front, strlen(front), "-", &(Error){0});
    if (!map)
        return glob_match(str_format("*%s*:*%s*", key, glob_escape(str_or(value, ""))), front);
    for (size_t i = 0; map->kind == NODE_MAP && i + 1 < map->children.count; i += 2)
        if (str_eq(map->children.items[i]->text, key))
            return !value || str_eq(map->children.items[i + 1]->text, value);
    return false;
}
