#include "scan/step.h"

const char *finding_text(const FindingKind *kind, json_t *value) {
    json_t *finding = json_object();
    json_put_text(finding, "findingType", kind->name);
    json_put_text(finding, "task", kind->task);
    json_put_text(finding, "description", kind->description);
    json_put(finding, "value", value);
    return json_nested(finding, "    "); // a finding is two levels deep in a report
}

void step_add(StepResult *step_result, FindingType type, json_t *value) {
    LIST_ADD(step_result->findings, finding_text(finding_kind(type), value));
}

void step_worsen(StepResult *step_result, StepStatus status, const char *reason) {
    if (status > step_result->status) {
        step_result->status = status;
        step_result->reason = reason;
    }
}

void step_could_not_look(StepResult *step_result, const char *path, int error) {
    StepStatus status = is_refusal(error) ? STEP_REFUSED : STEP_FAILED;
    step_worsen(step_result, error == -ENOTSUP ? STEP_UNSUPPORTED : status,
                str_format("%s: %s", path, os_error_name(error)));
}

bool step_attempt(StepResult *step_result, const char *item, int result, json_t *entry,
                  const char *key) {
    json_put(entry, key, json_boolean(result >= 0));
    if (result >= 0)
        return true;
    json_put_text(entry, "error", os_error_name(result));
    if (!is_refusal(result))
        step_could_not_look(step_result, item, result);
    return false;
}

bool is_refusal(int error) {
    static const int refusals[] = {
        EACCES,       EPERM,       EROFS,        ENOENT,        ENOTDIR,      ELOOP,    ESRCH,
        ECONNREFUSED, ENETUNREACH, EHOSTUNREACH, EADDRNOTAVAIL, EAFNOSUPPORT, ENETDOWN,
    };
    EACH_ROW (refusal, refusals)
        if (error == -*refusal)
            return true;
    return false;
}

bool is_denial(int error) { return error == -EACCES || error == -EPERM; }

const char *outcome_name(int result) {
    if (result == 0 || result == -ETIMEDOUT)
        return result == 0 ? "reachable" : "silent";
    if (result == -ECONNREFUSED)
        return "refused";
    if (is_denial(result))
        return "blocked";
    return is_refusal(result) ? "unreachable" : "probe_error";
}

void strings_sort_unique(Strings *list) {
    strings_sort(list);
    size_t kept = 0;
    EACH (text, *list)
        if (kept == 0 || !str_eq(*text, list->items[kept - 1]))
            list->items[kept++] = *text;
    list->count = kept;
}
