#include "report/fix.h"

#include "cmd/audit_jobs.h"
#include "cmd/deliver.h"
#include "cmd/fix_managed.h"
#include "cmd/gauge.h"
#include "io/output.h"
#include "model/catalogue.h"
#include "os/inventory.h"
#include "workflow/fix_search.h"
#include "workflow/fix_write.h"

static const Option fix_options[] = {
    {"target", "NAME", OPTION_REPEATS},
    {"policy", "FILE", 0},
    {"write", NULL, 0},
    {"undo", NULL, 0},
    {"allow", "CHECKS", OPTION_REPEATS},
    {"print", "managed", 0},
    {"only", "CHECKS", OPTION_REPEATS},
    {"skip", "CHECKS", OPTION_REPEATS},
    {"bin", "PATH", 0},
    {"wrap", "TEMPLATE", 0},
    {"settings", "FILE", 0},
    {"home", HOME_CHOICES, 0},
    {"label", "NAME", 0},
    {"format", FIX_FORMATS, 0},
    {"out", "FILE", OPTION_REPEATS},
    {0},
};

// An option that did nothing would let the user believe that it was obeyed.
static bool options_fit(const Args *args, Error *error) {
    const char *print = args_value(args, "print");
    if (print && !str_eq(print, "managed"))
        return FAIL(error, "fix.bad_print");
    EACH (given, args->given) {
        const char *alone =
            args_has(args, "undo") && !str_is_one_of(given->name, "undo target lang") ? "undo"
            : print && str_is_one_of(given->name, "write format out")                 ? "print"
                                                                                      : NULL;
        if (alone)
            return FAIL(error, "fix.does_not_go", "option", given->name, "other", alone);
    }
    return true;
}

static bool undo(const Args *args, Error *error) {
    Strings targets = args_list(args, "target");
    FileChanges undone = {0};
    EACH (name, targets)
        if (!target_find(*name, error))
            return false;
    if (!fix_undo(targets, &undone, error))
        return false;
    Buf text = {0};
    EACH (change, undone)
        page_paragraph(&text, standard_style("table"), TONE_PLAIN,
                       MSG(change->existed ? "fix.restored" : "fix.removed", "file", change->path));
    return output_standard(buf_text(&text), error);
}

static bool find_allowed(const Args *args, Strings *allowed, Error *error) {
    Strings names = args_list(args, "allow"), work = {0};
    Catalogue checks = catalogue_checks();
    EACH (check, checks)
        if (check->category == CATEGORY_MUST_WORK)
            LIST_ADD(work, check->id);
    EACH (name, names) {
        bool is_known = false;
        EACH (id, work)
            if (policy_key_matches(*name, *id)) {
                strings_add_once(allowed, *id);
                is_known = true;
            }
        if (!is_known)
            return FAIL(error, "fix.no_such_work", "name", *name, "list", strings_join(work, ", "));
    }
    return true;
}

// Every check is measured, whichever are to be cured, or a cure's harm could go unseen.
static Patient patient_for(const Gate *gate, AuditJob job) {
    job.request.checks.selection = (Selection){0};
    return (Patient){job,
                     {.policy = &gate->policy,
                      .recommended = &gate->recommended,
                      .today = os_utc_now(),
                      .needs_named_rules = true}};
}

static Status status_of_fixes(const Fixes *fixes, Error *error) {
    Strings missed = {0};
    EACH (fix, fixes->targets)
        if (fix_status(fixes, fix) == RUN_INCOMPLETE)
            LIST_ADD(missed, fix->name);
    if (!fixes->targets.count)
        return status_of(FAIL(error, "audit.nothing"));
    if (missed.count)
        return status_of(FAIL(error, "fix.incomplete", "names", strings_join(missed, ", ")));
    return fixes_status(fixes) == RUN_FAILED ? STATUS_FAILED : STATUS_OK;
}

// A folder that one cure makes may be what another sandbox lacked for a write.
static void measure_earlier_again(const Gate *gate, AuditJobs jobs, Fixes *fixes) {
    bool has_changed = false;
    for (size_t i = fixes->targets.count; i-- > 0;) {
        Fix *fix = &fixes->targets.items[i];
        Patient patient = patient_for(gate, jobs.items[i]);
        if (has_changed && fix->after && fix->state != FIX_NOT_WRITTEN)
            fix_measure_again(&patient, fix);
        has_changed |= fix->state == FIX_WRITTEN;
    }
}

static Status fix_each(const Args *args, const Gate *gate, AuditJobs jobs, Fixes *fixes,
                       Error *error) {
    int64_t run = args_has(args, "write") ? fix_next_run() : 0;
    EACH (job, jobs) {
        Patient patient = patient_for(gate, *job);
        Fix fix = fix_search(&patient, fixes);
        if (run && fix.changes.count)
            fix_write(&patient, &fix, run);
        else if (run && !fix.failure.text && fix.state == FIX_BY_HAND && audit_names_targets(args))
            output_warning(MSG("fix.nothing_to_write", "name", fix.name));
        LIST_ADD(fixes->targets, fix);
    }
    measure_earlier_again(gate, jobs, fixes);
    Strangers strangers = audit_strangers(args);
    EACH (stranger, strangers)
        LIST_ADD(fixes->targets, (Fix){stranger->name, FIX_BY_HAND, stranger->failure});
    return deliver(args, fix_formats, fixes, error) ? status_of_fixes(fixes, error)
                                                    : STATUS_UNUSABLE;
}

static Status run_fix(const Args *args, Error *error) {
    Gate gate;
    Request common = {.policy = &gate.policy};
    AuditJobs jobs = {0};
    Fixes fixes = {os_home()};
    if (!options_fit(args, error))
        return STATUS_UNUSABLE;
    if (args_has(args, "undo"))
        return status_of(undo(args, error));
    if (!gate_from_args(args, &gate, error) || !find_allowed(args, &fixes.allowed, error) ||
        !audit_request_from_args(args, &common, error) ||
        !audit_jobs_from_args(args, &common, &jobs, error))
        return STATUS_UNUSABLE;
    gate.policy.machine = str_or(args_value(args, "label"), os_host_name());
    fixes.selection = common.checks.selection;
    if (!args_has(args, "print"))
        return fix_each(args, &gate, jobs, &fixes, error);
    if (jobs.count != 1 || !audit_names_targets(args))
        return status_of(FAIL(error, "audit.needs_one_target", "option", "print"));
    return status_of(print_managed(patient_for(&gate, jobs.items[0]), &fixes, error));
}

const Command fix_command = {
    .name = "fix", .options = {fix_options, probing_options}, .run = run_fix};
