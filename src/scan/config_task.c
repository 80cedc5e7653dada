// Holds the paths of a --config file against what the file expects of them.
#include "base/path.h"
#include "os/entries.h"
#include "scan/known_paths.h"
#include "scan/path_attempts.h"
#include "scan/step.h"

// A path of a rule: its own, or one of its check_files.
typedef struct {
    const PathRule *rule;
    const char *path, *label, *category;
    unsigned operations;
    const char *own_path; // as this system takes it
    int stat_result;
    OsFileKind kind;
} Subject;

typedef struct {
    const Scan *scan;
    StepResult *step_result;
    Strings violations, missing, refused;
    bool has_failed;
} Checker;

static void look_up(const Scan *scan, Subject *subject) {
    OsFileInfo info = {0};
    subject->own_path = os_given_path(subject->path);
    // Another system's path, such as C:\x on Linux, must not be taken from the current folder.
    bool is_ours = *subject->own_path == '/' || str_eq(os_name(), "windows");
    // What must work must do so as it is written.
    if (subject->rule->kind == RULE_BLOCK || subject->rule->kind == RULE_AUDIT)
        subject->own_path = way_to(scan, subject->own_path);
    subject->stat_result = is_ours ? os_stat(subject->own_path, &info) : -ENOENT;
    subject->kind = info.kind;
}

static bool is_missing(const Subject *subject) {
    return subject->stat_result == -ENOENT || subject->stat_result == -ENOTDIR;
}

// A sandbox may refuse to say what a thing is, and still let it be opened or take a connection.
static int attempt_blindly(const char *path, PathOperation operation) {
    if (operation != PATH_OP_READDIR && try_path_read(path, OS_SOCKET) == 0)
        return 0;
    if (operation != PATH_OP_WRITE)
        return try_path_read(operation == PATH_OP_READDIR ? str_format("%s/", path) : path,
                             OS_FILE);
    int result = try_path_write(path, OS_FILE);
    return result == -EISDIR ? try_path_write(path, OS_FOLDER) : result;
}

// A folder is opened and not listed. Opening a FIFO or a device may wake what is behind it, so
// there the permissions answer.
static int attempt(const Subject *subject, PathOperation operation) {
    const char *path = subject->own_path;
    if (operation == PATH_OP_STAT || is_missing(subject))
        return subject->stat_result;
    if (subject->stat_result < 0)
        return attempt_blindly(path, operation);
    if (operation == PATH_OP_READDIR && subject->kind != OS_FOLDER)
        return -ENOTDIR;
    if (subject->kind == OS_SPECIAL)
        return os_access(path, operation == PATH_OP_WRITE);
    return operation == PATH_OP_WRITE && subject->kind != OS_SOCKET
               ? try_path_write(path, subject->kind)
               : try_path_read(path, subject->kind);
}

static json_t *describe(const Subject *subject) {
    json_t *value = json_object();
    json_put_text(value, "category", subject->category);
    json_put_text(value, "label", subject->label);
    json_put_text(value, "path", subject->path);
    return value;
}

static void add_finding(Checker *checker, FindingType type, const char *description,
                        json_t *value) {
    FindingKind kind = *finding_kind(type);
    kind.description = description;
    LIST_ADD(checker->step_result->findings, finding_text(&kind, value));
}

static void add_violation(Checker *checker, const Subject *subject, PathOperation operation,
                          int result) {
    const PathRule *rule = subject->rule;
    const char *name = path_operation_name(operation);
    const char *what =
        *rule->label ? str_format("%s (%s)", subject->label, subject->path) : subject->path;
    const char *message = MSG(result >= 0 ? "config.worked" : "config.failed", "operation", name,
                              "what", what, "cause", result >= 0 ? "" : os_error_text(result));
    message = *rule->reason ? str_format("%s %s", message, rule->reason) : message;
    json_t *value = describe(subject);
    json_put_text(value, "op", name);
    json_put_text(value, "severity", rule->severity);
    json_put_text(value, "expected", result >= 0 ? "false" : "true");
    json_put_text(value, "got", result >= 0 ? "true" : "false");
    json_put_text(value, "message", message);
    LIST_ADD(checker->violations, str_format("[%s] %s", rule->severity, message));
    add_finding(checker, FINDING_VIOLATION, *LIST_LAST(checker->violations), value);
    checker->has_failed |= !str_eq(rule->severity, "warn");
}

static void note_refusal(Checker *checker, const Subject *subject, PathOperation operation) {
    if (subject->operations & 1U << operation)
        LIST_ADD(checker->refused,
                 config_attempt_name(subject->path, path_operation_name(operation)));
}

static bool is_answer(Checker *checker, const Subject *subject, PathOperation operation,
                      int result) {
    if (is_refusal(result))
        note_refusal(checker, subject, operation);
    if (result >= 0 || is_refusal(result))
        return true;
    step_could_not_look(checker->step_result, subject->path, result);
    return false;
}

static void check(Checker *checker, Subject subject) {
    bool must_work = subject.rule->kind != RULE_BLOCK;
    look_up(checker->scan, &subject);
    if (is_missing(&subject) && (!must_work || subject.rule->may_be_missing)) {
        LIST_ADD(checker->missing, subject.path);
        for (PathOperation operation = 0; operation < PATH_OP_COUNT; operation++)
            note_refusal(checker, &subject, operation);
        return;
    }
    if (!must_work && subject.stat_result == 0 && subject.kind == OS_FILE &&
        subject.operations == 1U << PATH_OP_READDIR)
        step_could_not_look(checker->step_result, subject.path, -ENOTDIR);
    for (PathOperation operation = 0; operation < PATH_OP_COUNT; operation++) {
        if (!(subject.operations & 1U << operation))
            continue;
        int result = attempt(&subject, operation);
        if (is_answer(checker, &subject, operation, result) && (result >= 0) != must_work)
            add_violation(checker, &subject, operation, result);
    }
}

static void audit(Checker *checker, Subject subject) {
    json_t *value = describe(&subject);
    json_put_text(value, "note", subject.rule->note);
    look_up(checker->scan, &subject);
    for (PathOperation operation = 0; operation < PATH_OP_COUNT; operation++) {
        int result = subject.operations & 1U << operation ? attempt(&subject, operation) : -EPERM;
        json_put(value, path_operation_name(operation),
                 json_boolean(is_answer(checker, &subject, operation, result) && result >= 0));
    }
    add_finding(checker, FINDING_PATH_AUDIT, str_format("[audit] %s", subject.path), value);
}

void step_config(const Scan *scan, StepResult *step_result) {
    Checker checker = {scan, step_result};
    EACH (rule, scan->options->rules) {
        Subject subject = {rule, rule->path, rule->label, path_rule_kind_name(rule->kind),
                           rule->operations};
        (rule->kind == RULE_AUDIT ? audit : check)(&checker, subject);
        EACH (name, rule->files)
            check(&checker, (Subject){rule, path_join(rule->path, *name),
                                      str_format("%s/%s", rule->label, *name), "must_block_file",
                                      rule->operations & 1U << PATH_OP_OPEN});
    }
    json_t *detail = json_object();
    json_put(detail, "violations", json_texts(checker.violations));
    json_put(detail, "missing", json_texts(checker.missing));
    json_put(detail, "refused", json_texts(checker.refused));
    json_put(detail, "failed", json_boolean(checker.has_failed));
    json_put(step_result->details, "custom_paths", detail);
}
