// The page's data, with each distinct value written once. A value is a text, a number, or a list or
// a record of the places of earlier values, so a result that doesn't change costs a later run
// nothing.
#pragma once

#include "base/json.h"

typedef uint32_t Ref;
typedef LIST(Ref) Refs;

typedef struct {
    json_t *indexes; // by value
    Buf values;      // the inside of a JSON array, safe in a <script> element
    Buf key;
} Pool;

Ref pool_text(Pool *pool, const char *text); // NULL is "". Controls are spelled out.
Ref pool_number(Pool *pool, size_t number);
Ref pool_list(Pool *pool, const Ref *items, size_t count);
Ref pool_texts(Pool *pool, Strings texts);
Ref pool_lines(Pool *pool, const char *text); // a list, which is empty for NULL
#define POOL_LIST(pool, ...) \
    pool_list((pool), (const Ref[]){__VA_ARGS__}, COUNT(((const Ref[]){__VA_ARGS__})))

typedef struct {
    const char *name;
    Ref value;
} PoolField;
Ref pool_record(Pool *pool, const PoolField *fields, size_t count);
#define POOL_RECORD(pool, ...) \
    pool_record((pool), (const PoolField[]){__VA_ARGS__}, COUNT(((const PoolField[]){__VA_ARGS__})))

// The list of `items`, which is then empty again and can serve for the next.
Ref pool_take(Pool *pool, Refs *items);

// JSON in which nothing can end the <script> element that holds it.
const char *json_for_script(const json_t *value);
