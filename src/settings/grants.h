// A grant spares an agent's own tools a question. It is listed and not tried, so that a policy can
// forbid it and a gate sees a new one.
#pragma once

#include "settings/reader.h"

// Takes the rule's access, pattern and quote.
void grant_add(Reader *reader, Node node, Rule rule);
// For a list of folders that are added to the project. What that opens depends on the mode.
void grant_add_folders(Reader *reader, Node folders);
// For a path that we have spelled out ourselves: from "." for the project, or from "..." for the
// top of its repository, so that every checkout has the same grants.
const char *grant_path(const Settings *settings, const char *pattern);
