// One YAML document as a tree, through libyaml. Every scalar stays text.
#pragma once

#include "base/msg.h"

// With aliases counted as what they stand for.
enum { YAML_MOST_NODES = 200000, YAML_DEEPEST = 32 };

typedef enum { NODE_NULL, NODE_TEXT, NODE_LIST, NODE_MAP } YamlKind;

typedef struct YamlNode {
    YamlKind kind;
    size_t line; // from 1
    const char *text;
    bool is_quoted;
    LIST(const struct YamlNode *) children; // of a map: a key, its value, the next key...
    size_t size;                            // this node and all beneath it
} YamlNode;

// An empty text gives a NODE_NULL. An error names `file` and the line.
const YamlNode *yaml_tree_parse(const char *text, size_t length, const char *file, Error *error);
