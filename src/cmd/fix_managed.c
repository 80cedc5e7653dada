#include "cmd/fix_managed.h"

#include "io/output.h"
#include "report/fix_words.h"
#include "settings/managed_place.h"
#include "workflow/fix_search.h"

// The user's own file. With no settings to start from, only a rule for one project needs another.
static const char *text_of(const Patient *patient, const Fix *fix, Strings *left_out) {
    const char *users = draft_start(patient->settings).users->path, *text = NULL;
    EACH (change, fix->changes) {
        const char *after = buf_text(&change->after);
        if (str_eq(str_or(str_trim(after), "{}"), "{}"))
            continue;
        if (str_eq(change->path, users))
            text = after;
        else
            LIST_ADD(*left_out, change->path);
    }
    return text;
}

static void remark_on(const Fixes *wishes, const Fix *fix) {
    Strings failing = fix_failing(wishes, fix), costs = fix_costs(msg_language(), fix);
    Strings broken = fix_changed(fix, CHANGE_BROKEN);
    if (failing.count)
        output_warning(MSG("fix.managed.stays", "list", strings_join(failing, ", ")));
    if (broken.count)
        output_remark(MSG("fix.breaks", "list", strings_join(broken, ", ")));
    EACH (cost, costs)
        output_remark(*cost);
}

bool print_managed(Patient patient, const Fixes *wishes, Error *error) {
    const char *name = patient.job.request.target->name;
    if (!patient_read_settings(&patient, error))
        return false;
    if (!patient.settings || !managed_place(patient.settings->dialect))
        return FAIL(error, "fix.managed.none", "name", name);
    patient.starts_empty = true;
    Fix fix = fix_search(&patient, wishes);
    *error = fix.failure;
    Strings left_out = {0};
    const char *text = text_of(&patient, &fix, &left_out);
    if (!text)
        return !fix.failure.text && FAIL(error, "fix.managed.empty", "name", name);
    if (left_out.count)
        return FAIL(error, "fix.managed.of_project", "file", left_out.items[0]);
    bool is_printed = output_standard(text, error);
    output_remark(MSG("fix.managed.place", "path", managed_place(patient.settings->dialect)));
    remark_on(wishes, &fix);
    return is_printed;
}
