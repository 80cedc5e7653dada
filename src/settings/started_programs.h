// Whether settings have an agent start a program, in the shapes that several agents share.
#pragma once

#include "base/json.h"

// Servers by name. One that is reached by its address starts nothing here.
bool starts_local_server(json_t *servers);
// Lists of hooks by event.
bool holds_hook(json_t *events);
