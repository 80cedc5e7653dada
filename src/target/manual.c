// `manual`: the user has an agent open, and carries our command to it.
#include "base/words.h"
#include "io/output.h"
#include "target/failure.h"
#include "target/rows.h"

enum { NAP_MS = 100, TEXT_LIMIT = 1 << 20, READ_STEP = 4096, CHECKSUM_DIGITS = 16 };

#define END_MARK "SANDGAUGE-END-"

// An agent's screen draws frames and arrows round the output, and the result has none of those.
static const char *whole_result(const Buf *text, const char *marker) {
    const char *start = bytes_find(buf_text(text), text->length, marker);
    const char *end = start ? strstr(start, END_MARK) : NULL;
    if (!end || strlen(end) < strlen(END_MARK) + CHECKSUM_DIGITS)
        return NULL;
    Buf plain = {0};
    for (; *start; start++)
        if ((unsigned char)*start < 0x80 && *start != '|')
            buf_add_char(&plain, *start);
    return buf_text(&plain);
}

// Waits a little. False once nothing more can come from standard input.
static bool read_pasted(Buf *pasted) {
    OsWait wait = {.socket = os_standard_fd(0)};
    int ready = os_wait(&wait, 1, NAP_MS);
    if (ready <= 0)
        return ready == 0 || ready == -EINTR;
    ptrdiff_t count = os_read(wait.socket, buf_reserve(pasted, READ_STEP), READ_STEP);
    if (count > 0)
        buf_commit(pasted, (size_t)count);
    return count > 0 && pasted->length < TEXT_LIMIT;
}

static const char *await_result(const Launch *launch) {
    Buf pasted = {0}, saved = {0};
    const char *result = NULL;
    bool is_input_open = true;
    for (int64_t deadline = os_clock_ms() + launch->timeout_ms;
         !result && !os_interrupted() && os_time_left(deadline);) {
        if (is_input_open)
            is_input_open = read_pasted(&pasted);
        else
            os_sleep(NAP_MS);
        buf_clear(&saved);
        os_read_file(launch->result_file, TEXT_LIMIT, &saved);
        result =
            str_or(whole_result(&saved, launch->marker), whole_result(&pasted, launch->marker));
    }
    return result;
}

static bool launch_manual(const Launch *launch, LaunchResult *launched, Error *error) {
    output_progress(NULL);
    output_remark(MSG("manual.paste", "folder", launch->workdir));
    output_remark("");
    output_remark(
        MSG("manual.prompt", "command", str_format("%s --save", words_join(launch->command))));
    output_remark("");
    output_remark(MSG("manual.waiting"));
    launched->output = await_result(launch);
    if (launched->output)
        return true;
    launched->cure = MSG("cure.manual");
    return failure_explain(&manual_target, launched,
                           os_interrupted() ? PHRASE("target.interrupted")
                                            : PHRASE("manual.nothing_came", "seconds",
                                                     str_format("%g", launch->timeout_ms / 1000.0)),
                           error);
}

const Target manual_target = {
    .name = "manual",
    .kind = TARGET_MANUAL,
    .takes = TAKES_SETTINGS,
    .launch = launch_manual,
};
