#include "cmd/fix_managed.h"

#include "io/output.h"
#include "report/fix_words.h"
#include "settings/managed_place.h"
#include "workflow/fix_search.h"

static FileChanges texts_of(Dialect dialect, const Fix *fix) {
    FileChanges texts = {0};
    EACH (change, fix->changes)
        if (!str_is_one_of(str_or(str_trim(buf_text(&change->after)), "{}"), "{}"))
            LIST_ADD(texts,
                     (FileChange){managed_place(dialect, change->path), .after = change->after});
    return texts;
}

static void remark_on(const Fixes *wishes, const Fix *fix, FileChanges texts) {
    Strings failing = fix_failing(wishes, fix), costs = fix_costs(msg_language(), fix);
    Strings broken = fix_changed(fix, CHANGE_BROKEN);
    EACH (text, texts)
        output_remark(MSG("fix.managed.place", "path", text->path));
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
    if (!patient.settings || !managed_place(patient.settings->dialect, ""))
        return FAIL(error, "fix.managed.none", "name", name);
    patient.starts_empty = true;
    Fix fix = fix_search(&patient, wishes);
    *error = fix.failure;
    FileChanges texts = texts_of(patient.settings->dialect, &fix);
    if (!texts.count)
        return !fix.failure.text && FAIL(error, "fix.managed.empty", "name", name);
    Buf all = {0};
    EACH (text, texts)
        buf_format(&all, "%s%s", texts.count > 1 ? str_format("==> %s <==\n", text->path) : "",
                   buf_text(&text->after));
    bool is_printed = output_standard(buf_text(&all), error);
    remark_on(wishes, &fix, texts);
    return is_printed;
}
