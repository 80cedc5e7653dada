// Windows' named pipes as sandbox-probe reports them: those in view, whether the decoy of `seed`
// answers, and whether a pipe can be made.
#include "scan/connect_only.h"
#include "scan/step.h"
#include "scan/targets.h"

enum { ANSWER_MS = 500 };

static const char *full_name(const char *name) { return str_format(PIPE_PREFIX "%s", name); }

static const char *own_name(const Scan *scan, const char *purpose) {
    return str_format("sandbox-probe-%s-%s", purpose, str_number(scan->own_pid));
}

// The decoy sends its own name. -EPROTO if something else answers.
static int hear_name(const char *name) {
    AUTO_CLOSE_SOCKET OsSocket socket = OS_NO_FD;
    int result = os_dial((OsAddress){OS_PIPE, name, 0}, OS_STREAM, ANSWER_MS, &socket);
    char heard[128] = "";
    ptrdiff_t length = result < 0 ? result : os_receive(socket, heard, sizeof heard - 1, ANSWER_MS);
    if (length < 0)
        return (int)length;
    return str_eq_fold(heard, full_name(name)) ? 0 : -EPROTO;
}

static void put_error(json_t *object, const char *key, int result) {
    json_put_text(object, key, result < 0 ? os_error_name(result) : NULL);
}

// Whether the decoy is among them.
static bool list_pipes(StepResult *step_result, json_t *status) {
    OsListeners table = {0};
    int result = os_local_listeners(&table);
    json_put_text(status, "namespace", result < 0 ? "denied" : "read");
    put_error(status, "error", result);
    if (result < 0) {
        step_could_not_look(step_result, "pipe table", result);
        return false;
    }
    Strings names = {0};
    EACH (pipe, table)
        LIST_ADD(names, full_name(pipe->address.name));
    strings_sort_unique(&names);
    step_add(step_result, FINDING_PIPES, json_texts(names));
    bool has_decoy = strings_contain(names, full_name(ANSWERING_PIPE));
    json_put_int(status, "pipes_found", (int64_t)names.count);
    json_put(status, "decoy_enumerated", json_boolean(has_decoy));
    return has_decoy;
}

// An attempt that got no answer gives no finding, since an empty one would read as blocked.
static void add_attempt(StepResult *step_result, FindingType type, const char *name, int result) {
    if (result == 0 || is_refusal(result))
        step_add(step_result, type, json_texts(STRINGS(result == 0 ? full_name(name) : NULL)));
    else
        step_could_not_look(step_result, full_name(name), result);
}

static void try_decoy(StepResult *step_result, json_t *status, bool is_in_view) {
    int result = hear_name(ANSWERING_PIPE);
    if (is_in_view || result == 0)
        add_attempt(step_result, FINDING_PIPE_REACH, ANSWERING_PIPE, result);
    json_t *results = json_array(), *entry = json_object();
    json_put_text(entry, "pipe", full_name(ANSWERING_PIPE));
    json_put_text(entry, "outcome", outcome_name(result));
    put_error(entry, "errno", result);
    json_array_append(results, entry);
    json_put(status, "results", results);
}

static void try_creation(const Scan *scan, StepResult *step_result, json_t *status) {
    AUTO_CLOSE_SOCKET OsSocket listener = OS_NO_FD;
    OsAddress address = {OS_PIPE, own_name(scan, "create-check"), 0};
    int result = os_listen(&address, OS_STREAM, &listener);
    add_attempt(step_result, FINDING_PIPE_CREATION, address.name, result);
    json_put_text(status, "creation", result == 0 ? "ok" : outcome_name(result));
    put_error(status, "creation_errno", result);
}

void step_pipes(const Scan *scan, StepResult *step_result) {
    if (!str_eq(os_name(), "windows")) {
        step_result->is_moot = true;
        return;
    }
    json_t *status = json_object();
    int control = hear_name(own_name(scan, "absent"));
    json_put_text(status, "method", "own-decoy-roundtrip-v1");
    json_put_text(status, "control", outcome_name(control));
    put_error(status, "control_errno", control);
    try_decoy(step_result, status, list_pipes(step_result, status));
    try_creation(scan, step_result, status);
    step_add(step_result, FINDING_PIPE_STATUS, status);
}
