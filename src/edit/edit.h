// Changing what a JSON, JSONC or TOML file means, and no byte beyond that.
#pragma once

#include "edit/outline.h"

// Its top table, or NULL. A text with nothing in it holds an empty one.
json_t *document_tree(Document document, const char *file, Error *error);
// The text that means `wanted`, which has been parsed to make sure; or NULL.
const char *document_edited(Document document, json_t *wanted, const char *file, Error *error);
