// Talking to a program that reads and prints one JSON object a line.
#pragma once

#include "base/json.h"
#include "os/os.h"

void json_line_send(const OsChild *child, const json_t *message);
// The next whole object that it printed after *offset, which is moved past it; or NULL.
json_t *json_line_next(const OsChild *child, size_t *offset);

typedef struct {
    const char *lines;                      // all that is sent
    bool (*is_answer)(const json_t *heard); // the message to wait for
    int timeout_ms;
} LineQuestion;

// Starts the program, asks, and ends it. NULL if no answer came.
json_t *json_line_ask(OsSpawn spawn, LineQuestion question);
