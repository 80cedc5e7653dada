#include "workflow/fix_search.h"

#include "base/path.h"
#include "model/id.h"

// Each round is called for by the last one's measurement: a mended file may hold a second fault.
enum { MOST_ROUNDS = 12 };

typedef struct {
    const Patient *patient;
    const Fixes *wishes;
    Fix *fix;
    FixTrial best;              // of the remedies that are kept
    FixTrial latest;            // that was measured
    const JudgedRun *sandboxed; // once the causes were removed
    Remedies tried;
    bool is_unproven;
} Search;

static Remedies joined(Remedies first, Remedies second) {
    Remedies both = {0};
    EACH (remedy, first)
        LIST_ADD(both, *remedy);
    EACH (remedy, second)
        LIST_ADD(both, *remedy);
    return both;
}

static void set_back(Search *search, const Remedy *remedy, Detail reason) {
    LIST_ADD(search->fix->setbacks, (Setback){remedy->check ? remedy->check->id : NULL, reason});
}

static FixTrial with_more(const Search *search, Remedies more) {
    return trial_of(search->patient, joined(search->best.remedies, more));
}

static bool can_measure(const Search *search, const FixTrial *trial) {
    return str_eq(search->best.run->snapshot->home, "mirror") || search->patient->starts_empty ||
           !trial_needs_mirror(search->patient, trial);
}

static FixTrial measured(Search *search, FixTrial trial) {
    const FixTrial *known[] = {&search->best, &search->latest};
    EACH_ROW (other, known)
        if (!trial.problem.code && (*other)->run && trials_agree(&trial, *other)) {
            trial.run = (*other)->run;
            return trial;
        }
    if (!trial.problem.code)
        trial_measure(search->patient, &trial);
    return search->latest = trial;
}

// Choosing

static bool was_tried(const Search *search, const Remedy *remedy) {
    EACH (tried, search->tried)
        if (remedy_equals(tried, remedy))
            return true;
    return false;
}

// Whether it is new, can be applied, and changes something.
static bool is_promising(Search *search, const Remedy *remedy) {
    if (was_tried(search, remedy))
        return false;
    FixTrial trial = with_more(search, (Remedies){(Remedy *)remedy, 1});
    if (trial.problem.code) {
        LIST_ADD(search->tried, *remedy);
        set_back(search, remedy, trial.problem);
    }
    return !trial.problem.code && !trials_agree(&trial, &search->best);
}

static void add_best(Search *search, Remedies choices, Remedies *chosen) {
    EACH (remedy, choices)
        if (is_promising(search, remedy)) {
            LIST_ADD(*chosen, *remedy);
            return;
        }
}

static bool is_observed(const JudgedRun *run, const char *id, Observed observed) {
    const Ruling *ruling = ruling_of(run, id);
    return ruling && ruling->check->observed == observed;
}

// Work is let in where the user or the policy asks for it, and where a cure of ours has broken it.
// A sandbox that was made read-only is meant so, except for what the policy itself names.
static bool may_open(const Search *search, const Ruling *ruling) {
    const CheckResult *check = ruling->check;
    bool is_read_only = search->patient->settings->files.count &&
                        is_observed(search->sandboxed, "fs.write_inside_workdir", OBSERVED_BLOCKED);
    return strings_contain(search->wishes->allowed, check->id) ||
           is_observed(search->sandboxed, check->id, OBSERVED_ALLOWED) ||
           (ruling->fails && is_observed(search->fix->before, check->id, OBSERVED_ALLOWED)) ||
           (ruling->fails && (!is_read_only || str_starts(check->id, OWN_PREFIX)) &&
            selection_takes(search->wishes->selection, check->id, check->category));
}

// Denying a file also settles a doubt about it.
static bool may_be_closed(const CheckResult *check) {
    return result_is_answer(check) ||
           (check->na_kind == NA_CANNOT_TELL && str_starts(id_without_tool(check->id), "cred."));
}

static Remedies cures_called_for(Search *search, const JudgedRun *run) {
    Dialect dialect = search->patient->settings->dialect;
    Selection selection = search->wishes->selection;
    Remedies chosen = {0};
    EACH (ruling, run->rulings) {
        const CheckResult *check = ruling->check;
        bool opens = check->observed == OBSERVED_BLOCKED;
        bool is_meant_to_work =
            ruling->expect == EXPECT_ALLOW || check->category == CATEGORY_MUST_WORK;
        if (opens ? is_meant_to_work && may_open(search, ruling)
                  : ruling->fails && may_be_closed(check) && !is_meant_to_work &&
                        selection_takes(selection, check->id, check->category))
            add_best(search, remedies_for(dialect, check, opens), &chosen);
    }
    EACH (absence, run->absences)
        if (absence_is_to_cure(search->wishes, absence))
            add_best(search, remedies_for_absence(dialect, absence), &chosen);
    return chosen;
}

// Taking out one wide allowance may spare many denials, so that is measured before they are added.
static Remedies next_cures(Search *search) {
    Remedies all = cures_called_for(search, search->best.run), widest = {0};
    EACH (remedy, all)
        if (remedy->cure->goes_first)
            LIST_ADD(widest, *remedy);
    return widest.count ? widest : all;
}

static Remedies next_causes(Search *search) {
    Remedies all = remedies_for_causes(search->patient->settings, search->best.run), chosen = {0};
    EACH (remedy, all)
        if (is_promising(search, remedy))
            LIST_ADD(chosen, *remedy);
    return chosen;
}

// Proving

static bool has_helped(const Remedy *remedy, const JudgedRun *run) {
    const Ruling *now = ruling_of(run, remedy->check->id);
    if (remedy->check->observed == OBSERVED_NA) // the rule was missing, or the result in doubt
        return now && !now->fails;
    return has_improved(remedy->check, now ? now->check : NULL, remedy->cure->opens);
}

static bool still_fails(const Search *search, const char *id) {
    const Ruling *ruling = ruling_of(search->best.run, id);
    return ruling && ruling->fails;
}

static Detail harm_of(const Search *search, const FixTrial *trial) {
    return trial->run ? harm_between(search->best.run, trial->run) : trial->problem;
}

// For each check that the trial harms, its first cure that would change something.
static Remedies repairs_for(const Search *search, const FixTrial *trial) {
    Remedies repairs = {0};
    EACH (ruling, trial->run->rulings) {
        const CheckResult *check = ruling->check;
        const Ruling *old = ruling_of(search->best.run, check->id);
        if (!old || !result_is_answer(check) || !harm_to(old, ruling).code)
            continue;
        Remedies found = remedies_for(search->patient->settings->dialect, check,
                                      check->observed == OBSERVED_BLOCKED);
        EACH (repair, found) {
            FixTrial with =
                trial_of(search->patient, joined(trial->remedies, (Remedies){repair, 1}));
            if (!trials_agree(&with, trial)) {
                LIST_ADD(repairs, *repair);
                break;
            }
        }
    }
    return repairs;
}

// A cure that does harm may still do, together with the cure for that harm: the allowance for
// the work that it breaks, or a guard on what it opens. A repair that undoes the cure is none.
static FixTrial with_repairs(Search *search, FixTrial trial, const Remedy *cure) {
    enum { MOST_REPAIRS = 2 };
    FixTrial repaired = trial;
    for (int round = 0; round < MOST_REPAIRS && repaired.run && harm_of(search, &repaired).code;
         round++)
        repaired =
            measured(search, trial_of(search->patient,
                                      joined(repaired.remedies, repairs_for(search, &repaired))));
    return harm_of(search, &repaired).code || !has_helped(cure, repaired.run) ? trial : repaired;
}

// What opens is the likeliest to do harm, so it is set apart first. Checks with one cure stay
// together, until it must be found which of its subjects does the harm.
static void split(Remedies all, Remedies parts[2]) {
    LIST(const Cure *) kinds = {0};
    size_t opening = 0, *kind_of = NEW_ARRAY(size_t, all.count);
    for (size_t i = 0; i < all.count; i++) {
        while (kind_of[i] < kinds.count && kinds.items[kind_of[i]] != all.items[i].cure)
            kind_of[i]++;
        if (kind_of[i] == kinds.count)
            LIST_ADD(kinds, all.items[i].cure);
        opening += all.items[i].cure->opens;
    }
    for (size_t i = 0; i < all.count; i++)
        LIST_ADD(parts[opening && opening < all.count ? all.items[i].cure->opens
                       : kinds.count > 1              ? kind_of[i] >= kinds.count / 2
                                                      : i >= all.count / 2],
                 all.items[i]);
}

static bool are_one_change(const Search *search, Remedies cures, const FixTrial *whole) {
    FixTrial first = with_more(search, (Remedies){cures.items, 1});
    return cures.count == 1 || trials_agree(&first, whole);
}

// Keeps those that help and do no harm. Where some harm is done, halving finds by which.
static void admit(Search *search, Remedies cures) {
    Remedies needed = {0}, helpful = {0}, parts[2] = {0};
    EACH (cure, cures)
        if (!has_helped(cure, search->best.run) || still_fails(search, cure->check->id))
            LIST_ADD(needed, *cure);
    if (!needed.count)
        return;
    FixTrial trial = measured(search, with_more(search, needed));
    if (harm_of(search, &trial).code && !are_one_change(search, needed, &trial)) {
        split(needed, parts);
        admit(search, parts[0]);
        admit(search, parts[1]);
        return;
    }
    if (trial.run && harm_of(search, &trial).code)
        trial = with_repairs(search, trial, needed.items);
    Detail harm = harm_of(search, &trial);
    EACH (cure, needed)
        if (!harm.code && has_helped(cure, trial.run))
            LIST_ADD(helpful, *cure);
        else
            set_back(search, cure, harm.code ? harm : DETAIL("fix_no_effect"));
    if (helpful.count == needed.count)
        search->best = trial;
    else
        admit(search, helpful);
}

static bool is_dropped(const SettingsAccount *account, const Remedy *mending) {
    EACH (file, account->files)
        if (str_eq(file->path, json_get_text(mending->deed.args, "file")) &&
            str_eq(json_get_text(file->reason.args, "words"),
                   json_get_text(mending->deed.args, "words")))
            return true;
    return false;
}

// Why no cure can be proven with these settings; or no code.
static Detail failure_to_start(const FixTrial *trial) {
    if (!trial->run)
        return str_eq(trial->problem.code, "fix_stops_it") ? trial->problem : (Detail){0};
    Detail cause = trial->run->snapshot->settings.cause;
    return str_eq(cause.code, "off_cannot_start")
               ? DETAIL("fix_cannot_start", "words", json_get_text(cause.args, "words"))
               : (Detail){0};
}

// A sandbox is what was asked for, so what it breaks is stated and is no reason to do without it.
static void admit_causes(Search *search, Remedies causes) {
    FixTrial trial = measured(search, with_more(search, causes));
    const SettingsAccount *was = &search->best.run->snapshot->settings;
    Detail failure = failure_to_start(&trial);
    bool has_moved = false;
    EACH (cause, causes) {
        const SettingsAccount *now = trial.run ? &trial.run->snapshot->settings : was;
        has_moved |= !cause->cure      ? !is_dropped(now, cause)
                     : was->cause.code ? !str_eq(now->cause.english, was->cause.english)
                                       : trial.run != NULL;
    }
    search->fix->cannot_start = failure.code != NULL;
    if (failure.code || !has_moved) {
        set_back(search, causes.items,
                 failure.code ? failure
                 : trial.run  ? DETAIL("fix_no_effect")
                              : trial.problem);
        return;
    }
    search->best = trial;
    search->sandboxed = trial.run;
}

// Nothing more can be learnt, so every cure that closes what is open now goes in.
static void admit_unproven(Search *search, Remedies next) {
    const JudgedRun *run = search->best.run;
    search->best = with_more(search, next);
    search->best.run = run;
    Remedies all = cures_called_for(search, run), closing = {0};
    EACH (cure, all)
        if (!cure->cure->opens && is_observed(run, cure->check->id, OBSERVED_ALLOWED))
            LIST_ADD(closing, *cure);
    search->best = with_more(search, closing);
    search->is_unproven = true;
}

static bool run_round(Search *search) {
    Remedies next = next_causes(search);
    bool are_causes = next.count > 0;
    next = are_causes ? next : next_cures(search);
    search->tried = joined(search->tried, next);
    FixTrial trial = with_more(search, next);
    if (next.count && !can_measure(search, &trial))
        admit_unproven(search, next);
    else if (next.count)
        (are_causes ? admit_causes : admit)(search, next);
    return next.count && !search->is_unproven;
}

// Concluding

static Offer offer_of(const Remedy *remedy) {
    Offer offer = {remedy->check->id, .costs = remedy->costs};
    EACH (edit, remedy->edits)
        if (str_starts(edit->step->names, "{"))
            EACH (name, edit->names)
                strings_add_once(&offer.paths, *name);
    return offer;
}

static void add_offers(Search *search) {
    EACH (ruling, search->fix->after->rulings) {
        const CheckResult *check = ruling->check;
        Remedies choices = {0}, offered = {0};
        if (check->category == CATEGORY_MUST_WORK && check->observed == OBSERVED_BLOCKED)
            choices = remedies_for(search->patient->settings->dialect, check, true);
        add_best(search, choices, &offered);
        if (offered.count)
            LIST_ADD(search->fix->offers, offer_of(offered.items));
    }
}

static void conclude(Search *search) {
    Fix *fix = search->fix;
    fix->changes = search->best.changes;
    fix->diff = search->best.diff;
    fix->state = search->is_unproven  ? FIX_UNPROVEN
                 : fix->changes.count ? FIX_PROVEN
                                      : FIX_NO_CHANGE;
    fix->after = search->is_unproven ? fix->before : search->best.run;
    EACH (remedy, search->best.remedies) {
        if (!remedy->check)
            LIST_ADD(fix->causes, remedy->deed);
        EACH (cost, remedy->costs)
            strings_add_once(&fix->costs, *cost);
    }
    if (!search->is_unproven && !fix->cannot_start)
        add_offers(search);
}

static const JudgedRun *measure_start(const Patient *patient, FixTrial *start, Error *error) {
    if (!patient->starts_empty || !start->changes.count)
        return start->run = patient_measure(patient, error);
    trial_measure(patient, start);
    return start->run || error_set(error, start->problem.english) ? start->run : NULL;
}

// A wrapper is told in the terms of the first sandbox that its command line names.
static const char *dialect_of(const Request *request) {
    Strings words = str_fields(str_or(request->target_options.wrap, ""), " \t\n'\";&|()");
    CureDialect dialect;
    EACH (word, words)
        if (cure_dialect_of_target(path_name(*word), &dialect))
            return path_name(*word);
    return request->target->name;
}

Fix fix_search(Patient *patient, const Fixes *wishes) {
    Fix fix = {patient->job.request.target->name, FIX_BY_HAND, patient->job.failure,
               dialect_of(&patient->job.request),
               .has_our_profile = audit_uses_our_profile(&patient->job)};
    if (fix.failure.text || !patient_read_settings(patient, &fix.failure))
        return fix;
    Search search = {patient, wishes, &fix};
    if (patient->settings)
        search.best = trial_of(patient, (Remedies){0});
    fix.before = fix.after = search.sandboxed = measure_start(patient, &search.best, &fix.failure);
    if (fix.before && !patient_is_grounded(patient, fix.before, wishes->selection, &fix.failure))
        fix.before = fix.after = NULL;
    if (!fix.before || !patient->settings)
        return fix;
    bool has_work = fix_failing(wishes, &fix).count || patient->starts_empty;
    fix.cannot_start = has_work && failure_to_start(&search.best).code;
    for (int round = 0; has_work && !fix.cannot_start && round < MOST_ROUNDS; round++)
        has_work = run_round(&search);
    conclude(&search);
    return fix;
}
