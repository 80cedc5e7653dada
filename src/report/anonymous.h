// Taking the user's own names out of a report that is for strangers. No list can hold all that is
// private, so only the words that ship in this program stay. Every other becomes name1, name2 and
// so on, the same one each time.
#pragma once

#include "base/json.h"

typedef struct {
    const char *home, *project; // spelled ~ and . in paths; either may be NULL
    json_t *public_words, *stand_ins;
} Anonymizer;

Anonymizer anonymizer_make(const char *home, const char *project, Strings more_public_words);
// For a path, a host, a rule or any other value.
const char *anonymous_value(Anonymizer anonymizer, const char *text);
// A copy, with that done to its keys and texts.
json_t *anonymous_json(Anonymizer anonymizer, json_t *value);
// For another program's sentence, of which only the paths, addresses and names that were replaced
// before are.
const char *anonymous_prose(Anonymizer anonymizer, const char *text);
