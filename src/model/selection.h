// --only and --skip: ids, globs and categories.
#pragma once

#include "base/str.h"
#include "model/category.h"

typedef struct {
    Strings only, skip;
} Selection;

bool selection_takes(Selection selection, const char *id, Category category);
