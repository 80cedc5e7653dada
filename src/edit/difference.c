#include "edit/difference.h"

static Strings with_key(Strings keys, const char *key) {
    Strings longer = strings_of(keys.items, keys.count);
    LIST_ADD(longer, key);
    return longer;
}

// The items that are wanted in their present order stay, and the others go to the end.
static void compare_lists(Differences *found, Strings keys, json_t *old, json_t *wanted) {
    size_t kept = 0;
    for (size_t i = 0; i < json_array_size(old); i++)
        if (json_equal(json_array_get(old, i), json_array_get(wanted, kept)))
            kept++;
        else
            LIST_ADD(*found, (Difference){DIFFERENCE_REMOVE_ITEM, keys, .index = kept});
    for (; kept < json_array_size(wanted); kept++)
        LIST_ADD(*found, (Difference){DIFFERENCE_APPEND, keys, json_array_get(wanted, kept)});
}

static void compare_tables(Differences *found, Strings keys, json_t *old, json_t *wanted) {
    const char *key;
    json_t *value;
    json_object_foreach (wanted, key, value) {
        json_t *was = json_object_get(old, key);
        if (json_is_object(was) && json_is_object(value))
            compare_tables(found, with_key(keys, key), was, value);
        else if (json_is_array(was) && json_is_array(value))
            compare_lists(found, with_key(keys, key), was, value);
        else if (!json_equal(was, value))
            LIST_ADD(*found, (Difference){DIFFERENCE_SET, with_key(keys, key), value});
    }
    json_object_foreach (old, key, value)
        if (!json_object_get(wanted, key))
            LIST_ADD(*found, (Difference){DIFFERENCE_REMOVE, with_key(keys, key)});
}

Differences differences_between(json_t *old, json_t *wanted) {
    Differences found = {0};
    compare_tables(&found, (Strings){0}, old, wanted);
    return found;
}
