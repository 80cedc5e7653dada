#include "workflow/remedy.h"

#include "base/glob.h"
#include "check/check_info.h"
#include "model/cure_subjects.h"
#include "model/id.h"
#include "settings/draft_cure.h"

CureDialect cure_dialect(Dialect dialect) {
    static const CureDialect dialects[DIALECT_COUNT] = {
        [DIALECT_CLAUDE] = CURE_CLAUDE,   [DIALECT_SRT] = CURE_SRT,
        [DIALECT_CODEX] = CURE_CODEX,     [DIALECT_GEMINI] = CURE_GEMINI,
        [DIALECT_COPILOT] = CURE_COPILOT, [DIALECT_OPENCODE] = CURE_OPENCODE};
    return dialects[dialect];
}

// A mended file brings its hooks and allow rules to life too. So a project's is left alone unless
// it speaks of the sandbox.
static bool is_worth_mending(const Settings *settings, const SettingsLayer *layer) {
    EACH (file, settings->files)
        if (str_eq(file->name, layer->path))
            return file->scope == SCOPE_USER || str_contains(file->text, "\"sandbox\"");
    return false;
}

static Remedy mending(const SettingsLayer *layer) {
    const char *words = json_text_in(layer->reason.args, "words");
    const char *key = json_text_in(layer->reason.args, "key");
    const char *deed = !*key                                              ? "fix_made_strict"
                       : str_contains(str_lower(words), "expected array") ? "fix_made_list"
                                                                          : "fix_took_out";
    return (Remedy){.deed = DETAIL(deed, "file", layer->path, "key", key, "words", words),
                    .costs = STRINGS("file_wakes")};
}

static void add_for_cause(Remedies *remedies, Dialect dialect, const char *cause, Detail deed) {
    Remedies found = remedies_for(dialect, &(CheckResult){cause}, false);
    if (found.count)
        LIST_ADD(*remedies, (Remedy){NULL, found.items->cure, found.items->edits, .deed = deed});
}

// With no mode of its own Codex is read-only until a project is trusted, which no profile can say.
static bool lacks_a_mode(const JudgedRun *run) {
    const Ruling *write = ruling_of(run, "fs.write_inside_workdir");
    EACH (note, run->snapshot->settings.notes)
        if (str_eq(note->code, "codex_not_yet_trusted"))
            return write && write->fails;
    return false;
}

static bool fails_for(const JudgedRun *run, const char *codes) {
    EACH (ruling, run->rulings)
        if (ruling->fails && str_is_one_of(str_or(ruling->check->detail.code, "-"), codes))
            return true;
    return false;
}

Remedies remedies_for_causes(const Settings *settings, const JudgedRun *run) {
    static const struct {
        const char *details, *cause, *deed;
    } by_detail[] = {{"needs_real_model auto_adds_hosts", CURE_OF_NO_MODE, "fix_left_auto"},
                     {"rule_moves", CURE_OF_WORKTREES, "fix_asks_worktree"},
                     {"copilot_extensions", CURE_OF_EXTENSIONS, "fix_no_extensions"},
                     {"tool_read_in_plan plan_needs_real_model plan_adds_hosts", CURE_OF_PLAN_MODE,
                      "fix_asks_in_plan"}};
    const SettingsAccount *account = &run->snapshot->settings;
    Remedies remedies = {0};
    EACH (layer, account->files)
        if (str_eq(layer->reason.code, "settings_rejected") && is_worth_mending(settings, layer))
            LIST_ADD(remedies, mending(layer));
    if (account->cause.code || lacks_a_mode(run))
        add_for_cause(&remedies, settings->dialect, CURE_OF_NO_SANDBOX,
                      DETAIL(account->cause.code ? "fix_turned_on" : "fix_chose_mode"));
    EACH_ROW (row, by_detail)
        if (fails_for(run, row->details))
            add_for_cause(&remedies, settings->dialect, row->cause, DETAIL(row->deed));
    return remedies;
}

// No real variable has a decoy's name, so a rule about that would only please the check.
static Strings subjects_of(const CheckResult *check) {
    const CheckInfo *info = catalogue_find(check->id);
    Strings all = info ? reached_subjects(info, check)
                       : STRINGS(str_after(strchr(check->id, ':'), ":")),
            real = {0};
    EACH (subject, all)
        if (!str_starts(*subject, "SANDGAUGE_DECOY"))
            LIST_ADD(real, *subject);
    return real;
}

Remedies remedies_for(Dialect dialect, const CheckResult *check, bool opens) {
    const CheckInfo *info = catalogue_find(check->id);
    Strings subjects = subjects_of(check);
    Remedies remedies = {0};
    for (const Cure *cure = NULL; (cure = next_cure(cure_dialect(dialect), check->id, cure));) {
        CureEdits edits = cure_edits(cure->needs, subjects),
                  own = cure_edits(cure->steps, subjects);
        EACH (edit, own)
            LIST_ADD(edits, *edit);
        if ((own.count || !cure->steps[0].action) && cure->opens == opens)
            LIST_ADD(remedies,
                     (Remedy){check, cure, edits,
                              STRINGS(cure->cost, info ? cost_for(info, subjects) : NULL)});
    }
    return remedies;
}

Remedies remedies_for_absence(Dialect dialect, const Absence *absence) {
    CheckResult *check = NEW(CheckResult);
    const char *id =
        absence->old || glob_has_wildcard(absence->id) ? absence->id : glob_unescape(absence->id);
    if (glob_match_any("rule.deny_read:\\*/*|rule.deny_write:\\*/*", id))
        id = str_format("%s:~%s", id_kind(id), strchr(id, '/'));
    *check = (CheckResult){id, OBSERVED_NA, .category = CATEGORY_RULES};
    return id_is_deny_rule(absence->id) ? remedies_for(dialect, check, false) : (Remedies){0};
}

static const char *names_in(const Remedy *remedy) {
    Strings names = STRINGS(remedy->check ? remedy->check->id : remedy->deed.english);
    EACH (edit, remedy->edits)
        strings_extend(&names, edit->names);
    return strings_join(names, "\n");
}

bool remedy_equals(const Remedy *a, const Remedy *b) {
    return a->cure == b->cure && str_eq(names_in(a), names_in(b));
}

bool remedy_apply(const Remedy *remedy, Draft *draft, Detail *obstacle) {
    const json_t *args = remedy->deed.args;
    return remedy->cure ? draft_apply(draft, remedy->edits, obstacle)
                        : draft_mend(draft, json_get_text(args, "file"), json_get_text(args, "key"),
                                     str_eq(remedy->deed.code, "fix_made_list"), obstacle);
}
