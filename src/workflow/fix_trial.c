#include "workflow/fix_trial.h"

#include "base/path.h"
#include "settings/settings.h"

static bool find_settings(const AuditJob *job, Settings **found, Error *error) {
    const Request *request = &job->request;
    const char *project = request->stage.workdir;
    if (job->settings_files.count)
        return settings_load(job->settings_files, os_home(), project, found, error);
    // srt's own function finds none where there is no file, but one can be made.
    if (str_eq(request->target->name, "srt"))
        return settings_find(DIALECT_SRT, project, found, error);
    return !request->target->find_settings || request->target->find_settings(project, found, error);
}

bool patient_read_settings(Patient *patient, Error *error) {
    Settings *found = NULL;
    if (!find_settings(&patient->job, &found, error))
        return false;
    bool is_own = patient->job.request.target->find_settings && found &&
                  (found->is_found || found->dialect == DIALECT_SRT);
    patient->settings = is_own && draft_can_edit(found->dialect) ? found : NULL;
    return true;
}

static const JudgedRun *measure_with(const Patient *patient, const Settings *settings,
                                     bool needs_mirror, Error *error) {
    AuditJob job = patient->job;
    if (needs_mirror)
        job.request.stage.home = HOME_MIRROR;
    job.request.target_options.settings = settings;
    audit_measure((AuditJobs){&job, 1}, msg_language());
    *error = job.failure;
    if (!job.snapshot)
        return NULL;
    if (job.request.stage.home != patient->job.request.stage.home)
        job.snapshot->home_reason = NULL; // it was we who asked
    JudgedRun *run = NEW(JudgedRun);
    *run = patient->judge;
    run->snapshot = job.snapshot;
    judge_run(run);
    return !run->measured_nothing || FAIL(error, "gate.measured_nothing") ? run : NULL;
}

const JudgedRun *patient_measure(const Patient *patient, Error *error) {
    return measure_with(patient, NULL, false, error);
}

bool patient_is_grounded(const Patient *patient, const JudgedRun *run, Selection selection,
                         Error *error) {
    Snapshot selected = snapshot_selected(run->snapshot, selection);
    JudgedRun part = patient->judge;
    part.snapshot = &selected;
    part.selection = selection;
    judge_run(&part);
    return run_is_grounded(&part, error);
}

FixTrial trial_of(const Patient *patient, Remedies remedies) {
    FixTrial trial = {remedies};
    Draft draft = draft_start(patient->settings);
    Error error = {0};
    if (patient->starts_empty)
        draft_empty(&draft);
    EACH (remedy, remedies)
        if (!remedy_apply(remedy, &draft, &trial.problem))
            return trial;
    if (draft_changes(&draft, &trial.changes, &error))
        trial.diff = draft_diff(&draft, trial.changes);
    else
        trial.problem = DETAIL("fix_unparsed", "problem", error.text);
    return trial;
}

bool trials_agree(const FixTrial *a, const FixTrial *b) {
    EACH (change, a->changes) {
        const FileChange *other = file_change_at(b->changes, change->path);
        if (!other || !buf_equals(&change->after, &other->after))
            return false;
    }
    return a->changes.count == b->changes.count;
}

static bool is_users(const Settings *settings, const char *path) {
    EACH (place, settings->users_places)
        if (path_within(path, path_parent(*place)) &&
            !path_within(settings->project, path_parent(*place)))
            return true;
    return strings_contain(settings->users_places, path);
}

bool trial_needs_mirror(const Patient *patient, const FixTrial *trial) {
    EACH (change, trial->changes)
        if (patient->settings->is_found && !change->is_folder &&
            !is_users(patient->settings, change->path))
            return true;
    return false;
}

void trial_measure(const Patient *patient, FixTrial *trial) {
    Settings *drafted;
    Error error = {0};
    // Another home would leave the project's draft out, and so prove a different change.
    bool needs_mirror = !patient->starts_empty && trial_needs_mirror(patient, trial);
    if (settings_with_drafts(patient->settings, trial->changes, &drafted, &error))
        trial->run = measure_with(patient, drafted, needs_mirror, &error);
    if (!trial->run)
        trial->problem = DETAIL("fix_stops_it", "problem", error.text);
}
