#include "report/site_pool.h"

#include "base/text.h"

const char *json_for_script(const json_t *value) {
    return str_replace(json_compact(value), "<", "\\u003c");
}

// The place of the value in `key`: JSON, or a quote and then a raw text.
static Ref position_of_key(Pool *pool) {
    const char *key = buf_text(&pool->key), *text = str_after(key, "\"");
    if (!pool->indexes)
        pool->indexes = json_object();
    const json_t *known = json_object_get(pool->indexes, key);
    if (known)
        return (Ref)json_integer_value(known);
    Ref index = (Ref)json_object_size(pool->indexes);
    json_object_set_new_nocheck(pool->indexes, key, json_integer(index));
    buf_add(&pool->values, index ? "," : "");
    Arena scratch = {0}, *lasting = mem_use(&scratch);
    const char *json = text ? json_for_script(json_text(text_printable(text))) : key;
    mem_use(lasting);
    buf_add(&pool->values, json);
    mem_free(&scratch);
    return index;
}

Ref pool_text(Pool *pool, const char *text) {
    buf_clear(&pool->key);
    buf_add_char(&pool->key, '"');
    buf_add(&pool->key, str_or(text, ""));
    return position_of_key(pool);
}

// A large archive has millions of these, and printf would take a third of the time.
static void add_number(Buf *text, size_t number) {
    char digits[24], *end = digits + sizeof digits, *at = end;
    do
        *--at = (char)('0' + number % 10);
    while (number /= 10);
    buf_add_n(text, at, (size_t)(end - at));
}

Ref pool_number(Pool *pool, size_t number) {
    buf_clear(&pool->key);
    add_number(&pool->key, number);
    return position_of_key(pool);
}

Ref pool_list(Pool *pool, const Ref *items, size_t count) {
    buf_clear(&pool->key);
    buf_add_char(&pool->key, '[');
    for (size_t i = 0; i < count; i++) {
        buf_add(&pool->key, i ? "," : "");
        add_number(&pool->key, items[i]);
    }
    buf_add_char(&pool->key, ']');
    return position_of_key(pool);
}

Ref pool_take(Pool *pool, Refs *items) {
    Ref list = pool_list(pool, items->items, items->count);
    items->count = 0;
    return list;
}

Ref pool_record(Pool *pool, const PoolField *fields, size_t count) {
    buf_clear(&pool->key);
    for (size_t i = 0; i < count; i++) {
        buf_add(&pool->key, i ? ",\"" : "{\"");
        buf_add(&pool->key, fields[i].name);
        buf_add(&pool->key, "\":");
        add_number(&pool->key, fields[i].value);
    }
    buf_add_char(&pool->key, '}');
    return position_of_key(pool);
}

Ref pool_texts(Pool *pool, Strings texts) {
    Refs items = {0};
    EACH (text, texts)
        LIST_ADD(items, pool_text(pool, *text));
    return pool_list(pool, items.items, items.count);
}

Ref pool_lines(Pool *pool, const char *text) {
    return pool_texts(pool, text ? str_split(text, '\n') : (Strings){0});
}
