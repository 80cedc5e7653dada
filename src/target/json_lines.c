#include "target/json_lines.h"

enum { OUTPUT_LIMIT = 16 << 20 };

// A child that has gone shows by its ending.
static void send_text(const OsChild *child, const char *text) {
    if (child->pipes[0] != OS_NO_FD)
        os_write(child->pipes[0], text, strlen(text));
}

void json_line_send(const OsChild *child, const json_t *message) {
    send_text(child, str_format("%s\n", json_compact(message)));
}

json_t *json_line_next(const OsChild *child, size_t *offset) {
    for (;;) {
        const char *start = buf_text(&child->out) + *offset;
        const char *end = memchr(start, '\n', child->out.length - *offset);
        if (!end)
            return NULL;
        *offset += (size_t)(end - start) + 1;
        json_t *message = json_loadb(start, (size_t)(end - start), JSON_ALLOW_NUL, NULL);
        if (json_is_object(message))
            return message;
    }
}

json_t *json_line_ask(OsSpawn spawn, LineQuestion question) {
    OsChild child, *watched = &child;
    spawn.hold_input = spawn.has_keeper = true;
    if (os_spawn(&spawn, &child) < 0)
        return NULL;
    send_text(&child, question.lines);
    int64_t deadline = os_clock_ms() + question.timeout_ms;
    json_t *heard = NULL;
    for (size_t offset = 0; !heard && !child.has_ended && !os_interrupted() &&
                            os_time_left(deadline) > 0 &&
                            child.out.length + child.err.length < OUTPUT_LIMIT;) {
        os_pump(&watched, 1, OS_NO_FD, os_time_left(deadline));
        do
            heard = json_line_next(&child, &offset);
        while (heard && !question.is_answer(heard));
    }
    os_end(&child, 0);
    return heard;
}
