#include "settings/alias_node.h"

#include "settings/layers.h"

static void add_values(json_t *list, const char *text) {
    int depth = 0;
    for (const char *start = text, *at = text;; at++) {
        depth += (*at == '(') - (*at == ')');
        if (*at && (*at != ',' || depth > 0))
            continue;
        json_array_append_new(list, json_text(str_trim(str_copy_n(start, (size_t)(at - start)))));
        if (!*at)
            return;
        start = at + 1;
    }
}

static json_t *options_with_values(const Alias *alias, const char *known) {
    json_t *options = json_object();
    for (size_t i = 0; i < alias->options.count; i++) {
        const char *name = alias->options.items[i];
        if (!json_object_get(options, name))
            json_put(options, name, json_array());
        if (!str_is_one_of(name, known))
            add_values(json_object_get(options, name), alias->options.items[++i]);
    }
    return options;
}

Node alias_node(const Settings *settings, const char *program, const char *known) {
    Alias alias = settings->is_found ? alias_find(program, known) : (Alias){0};
    const char *colon = alias.place ? strrchr(alias.place, ':') : NULL;
    int64_t line;
    if (!colon || !str_to_int(colon + 1, 1, INT32_MAX, &line))
        return (Node){0};
    const char *file = str_copy_n(alias.place, (size_t)(colon - alias.place));
    return node_root(layers_file_apart(settings->dialect, file, (size_t)line,
                                       options_with_values(&alias, known)));
}
