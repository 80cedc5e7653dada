#include "settings/definitions.h"

#include "base/glob.h"
#include "base/path.h"
#include "base/yaml_tree.h"
#include "os/os.h"

// `above` has the real paths of the folders that led here, since links may lead in a circle.
static void search(const char *folder, const char *globs, size_t depth, Strings above,
                   Strings *files) {
    Strings names = {0};
    const char *real;
    if (os_list_folder(folder, &names) < 0 || os_real_path(folder, &real) < 0 ||
        strings_contain(above, real))
        return;
    LIST_ADD(above, real);
    strings_sort(&names);
    EACH (name, names)
        if (glob_match_any(globs, *name))
            LIST_ADD(*files, path_join(folder, *name));
        else if (above.count <= depth)
            search(path_join(folder, *name), globs, depth, above, files);
}

Strings definitions_in(const char *folder, const char *globs, size_t depth) {
    Strings files = {0};
    search(folder, globs, depth, (Strings){0}, &files);
    return files;
}

static const char *front_matter_of(const char *text) {
    const char *start = str_starts(text, "---") ? strchr(text, '\n') : NULL;
    const char *end = start ? strstr(start, "\n---") : NULL;
    return end ? str_copy_n(start, (size_t)(end - start)) : start;
}

static const YamlNode *table_matching(const YamlNode *map, const char *name) {
    for (size_t i = 0; map && map->kind == NODE_MAP && i + 1 < map->children.count; i += 2)
        if (glob_match(str_or(map->children.items[i]->text, ""), name) &&
            map->children.items[i + 1]->kind == NODE_MAP)
            return map->children.items[i + 1];
    return NULL;
}

bool front_matter_may_have_table(const char *text, const char *key, const char *inner) {
    const char *front = str_or(front_matter_of(text), "{}");
    const YamlNode *map = yaml_tree_parse(front, strlen(front), "-", &(Error){0});
    return !map || table_matching(table_matching(map, key), inner);
}

static const YamlNode *value_under(const YamlNode *map, const char *key) {
    for (size_t i = 0; map && map->kind == NODE_MAP && i + 1 < map->children.count; i += 2)
        if (str_eq(map->children.items[i]->text, key))
            return map->children.items[i + 1];
    return NULL;
}

// An agent mends some front matter that is no YAML. There, a key and its value may be anywhere.
bool front_matter_has(const char *text, const char *key, const char *value) {
    const char *front = front_matter_of(text);
    if (!front)
        return false;
    const YamlNode *map = yaml_tree_parse(front, strlen(front), "-", &(Error){0});
    if (!map)
        return glob_match(str_format("*%s*:*%s*", key, glob_escape(str_or(value, ""))), front);
    const YamlNode *found = value_under(map, key);
    return found && (!value || str_eq(found->text, value));
}

static const char *text_under(const char *yaml, const char *key) {
    const YamlNode *value = value_under(yaml_tree_parse(yaml, strlen(yaml), "-", &(Error){0}), key);
    if (!value)
        return NULL;
    Strings texts = STRINGS(value->text);
    EACH (item, value->children)
        STRINGS_ADD(&texts, (*item)->text);
    return strings_join(texts, " ");
}

// Where the whole is no YAML, the key's own line may still be.
const char *front_matter_text(const char *text, const char *key) {
    const char *front = str_or(front_matter_of(text), ""), *parsed = text_under(front, key),
               *line = strstr(front, str_format("\n%s:", key));
    if (parsed || !line)
        return parsed;
    line = str_copy_n(line + 1, strcspn(line + 1, "\r\n"));
    return str_or(text_under(line, key), str_trim(line + strlen(key) + 1));
}
