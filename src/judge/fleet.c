#include "judge/fleet.h"

#include "base/path.h"
#include "judge/fleet_groups.h"
#include "judge/fleet_machine.h"

// All that is known under one label.
typedef struct {
    const char *label;
    MachineReports reports;
    Strings damaged_files;
    bool is_in_roster;
} Dossier;

typedef struct {
    LIST(Dossier) dossiers;
    json_t *numbers;      // of the dossiers, by label
    json_t *folder_owner; // the label of all the reports in a folder; "" if they differ
} Register;

const char *machine_verdict_name(MachineVerdict verdict) {
    return (const char *const[]){"PASS", "FAIL", "INCOMPLETE", "STALE"}[verdict];
}

bool fleet_passes(const Fleet *fleet) {
    return fleet->machines.count && fleet->counts[MACHINE_PASS] == fleet->machines.count &&
           !fleet->damaged.count;
}

static Dossier *dossier_of(Register *known, const char *label) {
    if (!json_object_get(known->numbers, label)) {
        json_object_set_nocheck(known->numbers, label,
                                json_integer((int64_t)known->dossiers.count));
        LIST_ADD(known->dossiers, (Dossier){label});
    }
    return &known->dossiers.items[json_integer_value(json_object_get(known->numbers, label))];
}

static void add_report(Register *known, const FleetReport *report) {
    Dossier *dossier = dossier_of(known, report->label);
    LIST_ADD(dossier->reports, report);
    const char *folder = path_parent(report->file),
               *owner = json_get_text(known->folder_owner, folder);
    if (!owner || (*owner && !str_eq(owner, report->label)))
        json_put_text(known->folder_owner, folder, owner ? "" : report->label);
}

// The longest label that a name starts with, as whole words.
static const char *label_that_starts(const Register *known, const char *name) {
    for (size_t length = strlen(name); length > 0; length--)
        if (strchr("-_. ", name[length]) && json_object_getn(known->numbers, name, length))
            return str_copy_n(name, length);
    return NULL;
}

// Whose file it seems to be, so that an older report can't pass in place of a damaged one.
static const char *label_by_path(const Register *known, const char *file) {
    const char *folder = path_parent(file),
               *label = str_or(label_that_starts(known, file),
                               label_that_starts(known, path_name(file)));
    if (label || str_eq(folder, "."))
        return label;
    if (json_object_get(known->numbers, path_name(folder)))
        return path_name(folder);
    return str_or(json_get_text(known->folder_owner, folder), NULL);
}

static int newest_first(const void *left, const void *right) {
    const FleetReport *a = *(const FleetReport *const *)left,
                      *b = *(const FleetReport *const *)right;
    return a->time != b->time ? (a->time < b->time) - (a->time > b->time)
                              : strcmp(a->file, b->file);
}

static void add_damaged(Fleet *fleet, Register *known, const DamagedReport *report) {
    DamagedFile file = report->file;
    file.label = str_or(file.label, label_by_path(known, file.file));
    Dossier *dossier = file.label ? dossier_of(known, file.label) : NULL;
    if (dossier && dossier->reports.count && report->time <= dossier->reports.items[0]->time)
        file.label = NULL;
    else if (dossier)
        LIST_ADD(dossier->damaged_files, file.file);
    LIST_ADD(fleet->damaged, file);
}

static FleetMachine machine_of(const Fleet *fleet, const Dossier *dossier, bool has_roster) {
    FleetMachine machine = {dossier->label};
    EACH (file, dossier->damaged_files)
        machine_add_note(&machine, NOTE_DAMAGED, *file);
    if (dossier->reports.count)
        machine_take_reports(&machine, fleet, dossier->reports);
    else if (!dossier->damaged_files.count)
        machine_add_note(&machine, NOTE_NEVER_REPORTED, NULL);
    if (has_roster && !dossier->is_in_roster)
        machine_add_note(&machine, NOTE_NOT_IN_ROSTER, NULL);
    machine.verdict = machine_verdict(&machine);
    return machine;
}

static int by_label(const void *left, const void *right) {
    return strcmp(((const Dossier *)left)->label, ((const Dossier *)right)->label);
}

void judge_fleet(Fleet *fleet, FleetFiles files, Strings roster) {
    Register known = {.numbers = json_object(), .folder_owner = json_object()};
    EACH (report, files.reports)
        add_report(&known, report);
    EACH (dossier, known.dossiers)
        LIST_SORT(dossier->reports, newest_first);
    EACH (label, roster)
        dossier_of(&known, *label)->is_in_roster = true;
    EACH (report, files.damaged)
        add_damaged(fleet, &known, report);
    LIST_SORT(known.dossiers, by_label);
    EACH (dossier, known.dossiers) {
        LIST_ADD(fleet->machines, machine_of(fleet, dossier, roster.count > 0));
        fleet->counts[LIST_LAST(fleet->machines)->verdict]++;
    }
    fleet->report_count = files.reports.count;
    fleet->other_file_count = files.other_file_count;
    group_failing_machines(fleet);
}
