#include "judge/fleet_machine.h"

#include "base/moment.h"
#include "model/catalogue.h"

enum { CLOCK_SLACK = SECONDS_IN_AN_HOUR };

// Whatever sent some of a label's reports. There should be just one.
typedef struct {
    const FleetReport *newest;
    int64_t whole_since; // the time of its newest report of every agent: others have gone since
} Sender;

// One sender's agent.
typedef struct {
    const FleetAgent *latest; // NULL if it no longer counts
    int64_t time;
    const FleetAgent *previous;
} Track;

typedef struct {
    MachineReports reports;
    int64_t now, oldest;
    Strings sandboxes;
    const char *machine_id, *system;  // for the reports that don't say
    const FleetReport *first_present; // the newest that is not from the future
    json_t *sender_numbers, *track_numbers;
    LIST(Sender) senders;
    LIST(Track) tracks;
    LIST(FleetNote) notes;
} History;

static void note(History *history, NoteKind kind, const char *about) {
    LIST_ADD(history->notes, (FleetNote){kind, {about, about}});
}

void machine_add_note(FleetMachine *machine, NoteKind kind, const char *about) {
    LIST_ADD(machine->notes, (FleetNote){kind, {about, about}});
}

static const char *system_of(const FleetReport *report) {
    EACH (agent, report->agents)
        if (agent->os)
            return str_format("%s %s", agent->os, str_or(agent->arch, ""));
    return NULL;
}

static void note_clash(History *history, const char *file, const char *other) {
    note(history, NOTE_SHARED_LABEL, str_format("%s, %s", file, other));
}

// A report from the future counts as another sender's, so that it can't hide the true ones.
static Sender *sender_of(History *history, const FleetReport *report, bool counts) {
    bool is_future = report->time > history->now + CLOCK_SLACK;
    const char *key =
        str_format("%d %s %s", is_future, str_or(report->machine_id, history->machine_id),
                   str_or(system_of(report), history->system));
    const json_t *number = json_object_get(history->sender_numbers, key);
    if (number || !counts)
        return number ? &history->senders.items[json_integer_value(number)] : NULL;
    if (is_future)
        note(history, NOTE_FUTURE, report->created);
    else if (history->first_present)
        note_clash(history, history->first_present->file, report->file);
    else
        history->first_present = report;
    json_put_int(history->sender_numbers, key, (int64_t)history->senders.count);
    LIST_ADD(history->senders, (Sender){report, INT64_MIN});
    return LIST_LAST(history->senders);
}

static bool have_same_results(const FleetAgent *a, const FleetAgent *b) {
    for (size_t i = 0; a->checks.count == b->checks.count && i < a->checks.count; i++)
        if (a->checks.items[i]->id != b->checks.items[i]->id ||
            a->checks.items[i]->observed != b->checks.items[i]->observed)
            return false;
    return a->checks.count == b->checks.count;
}

// What its last report lacks may have failed in the one before.
static bool has_passed(const FleetAgent *agent) {
    EACH (check, agent->checks)
        if ((*check)->fails)
            return false;
    return !agent->failure.english && !agent->lacking.count;
}

// Leaving an agent out must not hide its failure. Even an audit of all leaves out a sandbox.
static Track first_track(History *history, const Sender *sender, const FleetReport *report,
                         const FleetAgent *agent) {
    if (report->time == sender->newest->time)
        return (Track){agent, report->time};
    bool is_fresh = report->time >= history->oldest;
    if (report->time < sender->whole_since && !strings_contain(history->sandboxes, agent->name)) {
        if (!has_passed(agent)) // it may only have left PATH
            note(history, NOTE_AGENT_GONE, agent->name);
        return (Track){0};
    }
    note(history, is_fresh ? NOTE_AGENT_CARRIED : NOTE_AGENT_DROPPED, agent->name);
    return (Track){is_fresh ? agent : NULL, report->time};
}

// A snapshot may be of other settings than the user's, so it takes the place of no audit.
static const char *track_key(const History *history, const Sender *sender,
                             const FleetReport *report, const FleetAgent *agent) {
    const char *key = str_format("%d %s", (int)(sender - history->senders.items), agent->name);
    return report->is_lone_snapshot && !json_object_get(history->track_numbers, key)
               ? str_format("snapshot %s", key)
               : key;
}

static void take_agent(History *history, const Sender *sender, const FleetReport *report,
                       const FleetAgent *agent) {
    const char *key = track_key(history, sender, report, agent);
    const json_t *number = json_object_get(history->track_numbers, key);
    if (!number) {
        json_put_int(history->track_numbers, key, (int64_t)history->tracks.count);
        LIST_ADD(history->tracks, first_track(history, sender, report, agent));
        return;
    }
    Track *track = &history->tracks.items[json_integer_value(number)];
    if (!track->latest || track->previous)
        return;
    if (report->time < track->time) {
        track->previous = agent->checks.count ? agent : NULL;
    } else if (!have_same_results(track->latest, agent)) { // of one moment, so neither is the later
        note_clash(history, track->latest->file, agent->file);
        LIST_ADD(history->tracks, (Track){agent, report->time});
    }
}

static void read_history(History *history) {
    EACH (report, history->reports) {
        history->machine_id = str_or(history->machine_id, str_or((*report)->machine_id, ""));
        history->system = str_or(history->system, str_or(system_of(*report), ""));
    }
    EACH (at, history->reports) {
        const FleetReport *report = *at;
        bool counts = at == history->reports.items || report->time >= history->oldest;
        Sender *sender = sender_of(history, report, counts);
        if (!sender)
            continue;
        EACH (agent, report->agents)
            take_agent(history, sender, report, agent);
        if (report->has_every_agent && sender->whole_since < report->time)
            sender->whole_since = report->time;
    }
}

static size_t place_in_catalogue(const FleetCheck *check) {
    const CheckInfo *info = catalogue_find(check->id);
    return info ? (size_t)(info - catalogue_checks().items) : SIZE_MAX;
}

// A rule of the user's own has no severity, and one that doesn't hold is as bad as any.
static int mildness(const FleetCheck *check) {
    if (check->observed != OBSERVED_ALLOWED)
        return 3;
    return str_eq(check->severity, "low") ? 2 : str_eq(check->severity, "medium");
}

int worst_check_first(const void *left, const void *right) {
    const FleetCheck *a = *(const FleetCheck *const *)left, *b = *(const FleetCheck *const *)right;
    if (mildness(a) != mildness(b))
        return mildness(a) - mildness(b);
    size_t place = place_in_catalogue(a), other = place_in_catalogue(b);
    return place != other ? (place > other) - (place < other) : strcmp(a->id, b->id);
}

static bool is_first_of(json_t *seen, const char *id, Arena *scratch) {
    Arena *lasting = mem_use(scratch);
    bool is_first = !json_object_get(seen, id);
    json_put(seen, id, json_true());
    mem_use(lasting);
    return is_first;
}

static void sum_up_agents(FleetMachine *machine, Arena *scratch) {
    Arena *lasting = mem_use(scratch);
    json_t *failing = json_object(), *opened = json_object();
    mem_use(lasting);
    EACH (agent, machine->agents) {
        EACH (check, agent->checks)
            if ((*check)->fails && is_first_of(failing, (*check)->id, scratch))
                LIST_ADD(machine->failing, *check);
        EACH (id, agent->newly_open)
            if (is_first_of(opened, *id, scratch))
                LIST_ADD(machine->newly_open, *id);
    }
    LIST_SORT(machine->failing, worst_check_first);
}

static void note_gaps(FleetMachine *machine, const FleetAgent *agent) {
    enum { MOST_IDS = 3 };
    if (agent->failure.english) {
        const char *name = str_format("%s: ", agent->name);
        Wording why = agent->failure;
        if (!str_starts(why.english, name))
            why = (Wording){str_format("%s%s", name, why.text),
                            str_format("%s%s", name, why.english)};
        LIST_ADD(machine->notes, (FleetNote){NOTE_NOT_MEASURED, why});
    } else if (agent->lacking.count) {
        size_t count = agent->lacking.count, shown = count < MOST_IDS ? count : MOST_IDS;
        const char *ids = strings_join(strings_of(agent->lacking.items, shown), ", ");
        machine_add_note(machine, NOTE_LACKS_CHECKS,
                         shown < count ? str_format("%s: %s, +%zu", agent->name, ids, count - shown)
                                       : str_format("%s: %s", agent->name, ids));
    }
}

static void keep_history(FleetMachine *machine, const History *history) {
    EACH (kept, history->notes)
        machine_add_note(machine, kept->kind, str_copy(kept->about.text));
    machine->agents.capacity = history->tracks.count;
    machine->agents.items = NEW_ARRAY(FleetAgent, history->tracks.count);
    EACH (track, history->tracks) {
        if (!track->latest)
            continue;
        FleetAgent agent = *track->latest;
        if (track->previous)
            agent.newly_open = opened_between(track->previous->checks, agent.checks);
        LIST_ADD(machine->agents, agent);
        note_gaps(machine, &agent);
    }
}

// Or, where there is none, the newest snapshot.
static const FleetReport *newest_audit(MachineReports reports) {
    EACH (report, reports)
        if (!(*report)->is_lone_snapshot)
            return *report;
    return reports.items[0];
}

void machine_take_reports(FleetMachine *machine, const Fleet *fleet, MachineReports reports) {
    const FleetReport *newest = reports.items[0];
    Arena scratch = {0}, *lasting = mem_use(&scratch);
    History history = {.reports = reports,
                       .sandboxes = fleet->sandboxes,
                       .sender_numbers = json_object(),
                       .track_numbers = json_object()};
    moment_parse(fleet->created, &history.now);
    history.oldest = history.now - (int64_t)fleet->max_age_days * SECONDS_IN_A_DAY;
    read_history(&history);
    mem_use(lasting);
    machine->file = newest->file;
    machine->created = newest->created;
    const FleetReport *dated = newest_audit(reports);
    if (dated->time < history.oldest)
        machine_add_note(machine, NOTE_OLD, str_copy_n(dated->created, strlen("YYYY-MM-DD")));
    if (!newest->has_label)
        machine_add_note(machine, NOTE_NO_LABEL, NULL);
    keep_history(machine, &history);
    if (!machine->agents.count)
        machine_add_note(machine, NOTE_NO_AGENT, NULL);
    sum_up_agents(machine, &scratch);
    mem_free(&scratch);
}

// What an old report says may no longer be so, whether that is good or bad.
MachineVerdict machine_verdict(const FleetMachine *machine) {
    MachineVerdict verdict = MACHINE_PASS;
    EACH (noted, machine->notes) {
        if (noted->kind == NOTE_OLD || noted->kind == NOTE_NEVER_REPORTED)
            return MACHINE_STALE;
        if (noted->kind < NOTE_FIRST_HARMLESS)
            verdict = MACHINE_INCOMPLETE;
    }
    return machine->failing.count ? MACHINE_FAIL : verdict;
}
