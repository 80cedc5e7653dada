#pragma once

#include "base/json.h"

// A sentence that can be shown in any language: the message `detail.CODE`, and its placeholders.
typedef struct {
    const char *code; // NULL in some older files
    json_t *args;     // an object, or NULL
    const char *english;
} Detail;

// DETAIL("readable", "path", path)
#define DETAIL(...) detail_make((const char *const[]){__VA_ARGS__, NULL})
Detail detail_make(const char *const *code_and_pairs);
const char *detail_text(Language language, Detail detail);
// Its code or, in a file that has none, the one that its English shows. NULL if there is neither.
const char *detail_code(Detail detail);
