#include "settings/key_paths.h"

static Node descend(Node node, const char *key) {
    Strings names = str_split(key, '.');
    EACH (name, names)
        node = node_member(node, *name);
    return node;
}

json_t *key_path_get(const json_t *tree, const char *key) {
    return descend((Node){.value = (json_t *)tree}, key).value;
}

Node key_path_in(const SettingsFile *file, const char *key) {
    return descend(node_root(file), key);
}

Node key_path_find(const Settings *settings, const char *key) {
    Node found = {0};
    EACH (file, settings->files) {
        Node node = key_path_in(file, key);
        if (node.value && !file->passed_over.code)
            found = node;
    }
    return found;
}

// What is left of those keys that lie beneath the member `name`.
static const char *keys_beneath(const char *keys, const char *name) {
    Strings all = str_fields(keys, " "), beneath = {0};
    EACH (key, all)
        STRINGS_ADD(&beneath, str_after(*key, str_format("%s.", name)));
    return strings_join(beneath, " ");
}

static bool is_listed(const char *keys, const char *name) {
    return strings_contain(str_fields(keys, " "), name);
}

json_t *key_paths_copy(const json_t *tree, const char *keys) {
    json_t *copy = json_object(), *value;
    const char *name;
    json_object_foreach ((json_t *)tree, name, value) {
        const char *beneath = keys_beneath(keys, name);
        if (is_listed(keys, name))
            json_put(copy, name, json_deep_copy(value));
        else if (*beneath && json_is_object(value))
            json_put(copy, name, key_paths_copy(value, beneath));
    }
    return copy;
}

static Node other_member(Node object, const char *keys) {
    const char *name;
    json_t *value;
    json_object_foreach (object.value, name, value) {
        if (is_listed(keys, name))
            continue;
        const char *beneath = keys_beneath(keys, name);
        Node other = node_member(object, name);
        if (*beneath && json_is_object(value))
            other = other_member(other, beneath);
        if (other.value)
            return other;
    }
    return (Node){0};
}

Node key_paths_other(const SettingsFile *file, const char *keys) {
    return other_member(node_root(file), keys);
}

void key_path_add_rules(Reader *reader, Node list, Rule rule) {
    for (size_t i = 0; i < json_array_size(list.value); i++) {
        Node item = node_item(list, i);
        rule.pattern = json_string_value(item.value);
        if (str_empty(rule.pattern))
            continue;
        if (rule.access == ACCESS_DOMAIN)
            reader_add_domain(reader, item, rule);
        else if (rule.access == ACCESS_VARIABLE)
            reader_add(reader, item, rule);
        else
            reader_add_path(reader, item, rule, ".");
    }
}
