// What sets one tree apart from another, as steps that an editor can take one after another.
#pragma once

#include "base/json.h"

typedef enum {
    DIFFERENCE_SET,         // the key, whether or not it is there
    DIFFERENCE_REMOVE,      // the key
    DIFFERENCE_APPEND,      // to the list at the key
    DIFFERENCE_REMOVE_ITEM, // from it
} DifferenceKind;

typedef struct {
    DifferenceKind kind;
    Strings keys;
    json_t *value; // to set or to append
    size_t index;  // of the item
} Difference;
typedef LIST(Difference) Differences;

Differences differences_between(json_t *old, json_t *wanted); // two objects
