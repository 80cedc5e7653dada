#include "cmd/stale_reports.h"

#include "base/path.h"
#include "cmd/deliver.h"
#include "os/os.h"
#include "report/formats.h"

typedef struct {
    Args args;      // only --out and --format
    Strings others; // every other value, as a real path: any of them may be an input
} Outputs;

// The commands whose reports a CI system reads as passing or failing.
static bool is_a_gate(const Command *command) {
    return strings_contain(command_endings(command), ".xml");
}

static const char *real_path(const char *path) {
    os_real_path(path, &path);
    return path;
}

static Outputs outputs_in(const Command *command, Strings words) {
    Outputs outputs = {.args.command = command};
    bool options_ended = false;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        options_ended |= str_eq(word, "--");
        bool is_option = !options_ended && str_starts(word, "--");
        const char *name = is_option ? str_copy_n(word + 2, strcspn(word + 2, "=")) : "";
        const char *value = is_option ? str_after(strchr(word, '='), "=") : word;
        bool is_output = str_is_one_of(name, "out format");
        if (is_output && !value && i + 1 < words.count && !str_starts(words.items[i + 1], "--"))
            value = words.items[++i];
        if (str_empty(value))
            continue;
        value = os_given_path(value);
        if (!is_output)
            LIST_ADD(outputs.others, real_path(value));
        else if (str_eq(name, "out") || strings_contain(command_formats(command), value))
            LIST_ADD(outputs.args.given, (Given){name, value});
    }
    return outputs;
}

// As in `run --replay x.json --out x.json`, or a baseline in the folder that --baseline names.
static bool is_also_input(const Outputs *outputs, const char *path) {
    const char *real = real_path(path);
    return strings_contain(outputs->others, real) ||
           (str_starts(path_name(real), "baseline-") &&
            strings_contain(outputs->others, path_parent(real)));
}

static bool is_old_report(const char *path) {
    OsFileInfo info;
    return !str_starts(path, "/dev/") && os_stat(path, &info) == 0 && info.kind == OS_FILE;
}

static void mark(const Command *command, Strings words, const char *cause, bool only_old_ones) {
    Outputs outputs = outputs_in(command, words);
    Strings paths = args_values(&outputs.args, "out");
    EACH (path, paths) {
        bool is_refused = !deliver_check_file(&outputs.args, *path, &(Error){0});
        if (!is_refused && !is_standard_output(*path) && !is_also_input(&outputs, *path) &&
            (!only_old_ones || is_old_report(*path)))
            deliver_file(&outputs.args, *path, failure_formats, cause, &(Error){0});
    }
}

void reports_mark_unfinished(const Command *command, Strings words) {
    if (is_a_gate(command))
        mark(command, words, MSG("failure.unfinished"), true);
}

void reports_mark_failed(const Command *command, Strings words, const char *cause) {
    if (is_a_gate(command))
        mark(command, words, cause, false);
}
