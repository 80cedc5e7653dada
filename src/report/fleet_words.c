#include "report/fleet_words.h"

#include "judge/fleet_traits.h"
#include "report/concern_words.h"
#include "report/wording.h"

static const char *counted(size_t count) { return str_number((int64_t)count); }

static const char *listed(Language language, Strings things, const char *separator, size_t most) {
    Strings shown = {0};
    EACH (thing, things)
        if (shown.count < most)
            LIST_ADD(shown, *thing);
    const char *list = strings_join(shown, separator);
    return shown.count == things.count ? list
                                       : MSG_IN(language, "fleet.and_more", "list", list, "count",
                                                counted(things.count - shown.count));
}

// The message KEY.one or KEY.many.
static const char *so_many(Language language, const char *key, size_t count) {
    return MSG_IN(language, str_format("%s.%s", key, count == 1 ? "one" : "many"), "count",
                  counted(count));
}

const char *wording_in(Language language, Wording wording) {
    return language == LANGUAGE_EN ? wording.english : wording.text;
}

Strings ids_of(FleetChecks checks) {
    Strings ids = {0};
    EACH (check, checks)
        LIST_ADD(ids, (*check)->id);
    return ids;
}

Strings labels_of(FleetMachines machines) {
    Strings labels = {0};
    EACH (machine, machines)
        LIST_ADD(labels, (*machine)->label);
    return labels;
}

const char *fleet_headline(Language language, const Fleet *fleet) {
    Strings counts = {0};
    for (MachineVerdict verdict = 0; verdict < MACHINE_VERDICT_COUNT; verdict++)
        if (fleet->counts[verdict] || verdict == MACHINE_PASS)
            LIST_ADD(counts,
                     str_format("%zu %s", fleet->counts[verdict], machine_verdict_name(verdict)));
    const char *machines = so_many(language, "fleet.machines", fleet->machines.count);
    const char *damaged =
        fleet->damaged.count ? so_many(language, "fleet.damaged", fleet->damaged.count) : NULL;
    return strings_join(
        STRINGS(str_format("%s: %s.", machines, strings_join(counts, ", ")), damaged), " ");
}

const char *group_heading(Language language, const FleetGroup *group, size_t most) {
    return str_format("FAIL, %s: %s", so_many(language, "fleet.machines", group->machines.count),
                      listed(language, labels_of(group->machines), ", ", most));
}

static const char *said_of(Language language, const char *key, const FleetAgent *agent,
                           Wording wording) {
    const char *text = wording_in(language, wording);
    return text ? MSG_IN(language, key, "agent", agent->name, "text", as_sentence(text)) : NULL;
}

// What is wrong with a check that fails, unless that is just that it is open.
static const char *fault_of(Language language, const FleetCheck *check) {
    const char *key = check->observed == OBSERVED_BLOCKED ? "fleet.fault.blocked"
                      : check->observed == OBSERVED_ASKS  ? "fleet.fault.asks"
                      : check->na_kind == NA_NOT_TRIED && str_eq(check->verdict, "FAIL")
                          ? "fleet.fault.missing"
                          : "fleet.fault.doubt";
    return check->observed == OBSERVED_ALLOWED ? NULL : MSG_IN(language, key);
}

static const char *failure_text(Language language, const FleetCheck *check, const char *share,
                                bool has_title) {
    const char *title =
        has_title && !strchr(check->id, ':') ? check_text(language, check->id, "title") : NULL;
    Strings asides = STRINGS(title, fault_of(language, check), share);
    return asides.count ? str_format("%s (%s)", repeatable(check->id), strings_join(asides, "; "))
                        : repeatable(check->id);
}

static const char *failing_sentence(Language language, const FleetGroup *group, size_t most) {
    Strings texts = {0};
    EACH (failure, group->failing) {
        const char *share =
            failure->machine_count < group->machines.count
                ? MSG_IN(language, "fleet.on_some", "count", counted(failure->machine_count))
                : NULL;
        LIST_ADD(texts, texts.count < most ? failure_text(language, failure->check, share,
                                                          !group->sandboxless.count)
                                           : "");
    }
    return MSG_IN(language, "fleet.failing", "list", listed(language, texts, ", ", most));
}

const char *trait_text(Language language, const Trait *trait) {
    static const char *const keys[TRAIT_KIND_COUNT] = {
        "fleet.trait.agent",        "fleet.trait.version",      "fleet.trait.settings_file",
        "fleet.trait.ignored_file", "fleet.trait.missing_file", "fleet.trait.settings",
        "fleet.trait.system",       "fleet.trait.kernel",       "fleet.trait.home"};
    return MSG_IN(language, keys[trait->kind], "agent", str_or(trait->agent, ""), "value",
                  repeatable(trait->value));
}

static const char *traits_sentence(Language language, const Fleet *fleet, const FleetGroup *group) {
    Strings texts = {0};
    EACH (trait, group->traits) {
        bool version_follows = trait->kind == TRAIT_AGENT && trait < LIST_LAST(group->traits) &&
                               trait[1].kind == TRAIT_VERSION && trait[1].agent == trait->agent;
        STRINGS_ADD(&texts, version_follows ? NULL : trait_text(language, trait));
    }
    const char *key = fleet->counts[MACHINE_PASS] ? "fleet.unlike_passing" : "fleet.in_common";
    return texts.count ? MSG_IN(language, key, "list", strings_join(texts, "; ")) : NULL;
}

Strings group_sentences(Language language, const Fleet *fleet, const FleetGroup *group,
                        size_t most) {
    Strings sentences = {0};
    EACH (agent, group->sandboxless)
        STRINGS_ADD(&sentences, said_of(language, "fleet.cause", *agent, (*agent)->cause));
    STRINGS_ADD(&sentences, failing_sentence(language, group, most),
                traits_sentence(language, fleet, group));
    // A step names the paths of the machine that it was written for.
    const char *key = group->machines.count > 1 ? "fleet.next_for_one" : "fleet.next";
    EACH (agent, group->sandboxless)
        STRINGS_ADD(&sentences, said_of(language, key, *agent, (*agent)->next_step));
    return sentences;
}

const char *note_name(NoteKind kind) {
    static const char *const names[NOTE_KIND_COUNT] = {
        "shared_label",  "future",   "damaged",        "not_measured",  "no_agent",
        "lacks_checks",  "old",      "never_reported", "agent_dropped", "agent_gone",
        "not_in_roster", "no_label", "agent_carried"};
    return names[kind];
}

static const char *note_title(Language language, const Fleet *fleet, NoteKind kind) {
    return MSG_IN(language, str_format("fleet.note.%s", note_name(kind)), "days",
                  so_many(language, "fleet.days", (size_t)fleet->max_age_days));
}

const char *note_sentence(Language language, const Fleet *fleet, const FleetNote *note) {
    const char *title = note_title(language, fleet, note->kind),
               *about = wording_in(language, note->about);
    return as_sentence(about ? str_format("%s: %s", title, about) : title);
}

Strings machine_sentences(Language language, const Fleet *fleet, const FleetMachine *machine,
                          size_t most) {
    Strings sentences = {0}, failing = {0};
    EACH (note, machine->notes)
        LIST_ADD(sentences, note_sentence(language, fleet, note));
    EACH (agent, machine->agents)
        if (agent->cause_code && agent_fails(agent))
            STRINGS_ADD(&sentences, said_of(language, "fleet.cause", agent, agent->cause));
    EACH (check, machine->failing)
        LIST_ADD(failing, failing.count < most ? failure_text(language, *check, NULL, false) : "");
    if (failing.count)
        LIST_ADD(sentences,
                 MSG_IN(language, "fleet.failing", "list", listed(language, failing, ", ", most)));
    if (machine->newly_open.count)
        LIST_ADD(sentences, MSG_IN(language, "fleet.newly_open_here", "list",
                                   listed(language, machine->newly_open, ", ", most)));
    return sentences;
}

// Machines under one heading. Those of which the same is said stand together.
typedef struct {
    json_t *labels; // arrays, by what is said
    size_t count;
    const FleetMachine *last;
} Listing;

static void list_machine(Listing *listing, const FleetMachine *machine, const char *about) {
    about = json_string_value(json_text(about));
    listing->labels = listing->labels ? listing->labels : json_object();
    if (!json_object_get(listing->labels, about))
        json_put(listing->labels, about, json_array());
    json_array_append_new(json_object_get(listing->labels, about), json_text(machine->label));
    listing->count += listing->last != machine;
    listing->last = machine;
}

static const char *listing_text(Language language, const Listing *listing, const char *title,
                                size_t most) {
    Strings parts = {0};
    const char *about;
    json_t *value;
    json_object_foreach (listing->labels, about, value) {
        const char *labels = listed(language, json_get_texts(listing->labels, about), ", ", most);
        LIST_ADD(parts, *about ? str_format("%s (%s)", labels, about) : labels);
    }
    return str_format("%s, %s: %s.", title, so_many(language, "fleet.machines", listing->count),
                      listed(language, parts, "; ", most));
}

static void add_newly_open(Remarks *remarks, Language language, const Fleet *fleet, size_t most) {
    enum { MOST_IDS = 3 };
    Listing listing = {0};
    EACH (machine, fleet->machines)
        if (machine->newly_open.count && machine->verdict != MACHINE_STALE)
            list_machine(
                &listing, machine,
                listed(language, machine->newly_open, ", ", most == SIZE_MAX ? most : MOST_IDS));
    const char *title = MSG_IN(language, "fleet.newly_open");
    if (listing.count)
        LIST_ADD(*remarks, (Cell){listing_text(language, &listing, title, most), TONE_WARNING});
}

static void add_notes(Remarks *remarks, Language language, const Fleet *fleet, size_t most) {
    Listing listings[NOTE_KIND_COUNT] = {0};
    EACH (machine, fleet->machines)
        EACH (note, machine->notes) {
            const char *about = str_or(wording_in(language, note->about), "");
            if (note->kind == NOTE_OLD && machine->failing.count)
                about = MSG_IN(language, "fleet.failed_then", "date", about);
            list_machine(&listings[note->kind], machine, about);
        }
    for (NoteKind kind = 0; kind < NOTE_KIND_COUNT; kind++)
        if (listings[kind].count)
            LIST_ADD(*remarks, (Cell){listing_text(language, &listings[kind],
                                                   note_title(language, fleet, kind), most),
                                      kind < NOTE_FIRST_HARMLESS ? TONE_WARNING : TONE_PLAIN});
}

static void add_unread(Remarks *remarks, Language language, const Fleet *fleet, size_t most) {
    for (size_t i = 0; i < fleet->damaged.count && i < most; i++)
        LIST_ADD(*remarks, (Cell){MSG_IN(language, "fleet.skipped", "cause",
                                         wording_in(language, fleet->damaged.items[i].cause)),
                                  TONE_WARNING});
    if (fleet->damaged.count > most)
        LIST_ADD(*remarks, (Cell){MSG_IN(language, "fleet.more_damaged", "count",
                                         counted(fleet->damaged.count - most)),
                                  TONE_WARNING});
    if (fleet->other_file_count)
        LIST_ADD(*remarks, (Cell){so_many(language, "fleet.other_files", fleet->other_file_count),
                                  TONE_PLAIN});
}

static void add_waivers(Remarks *remarks, Language language, const Fleet *fleet, size_t most) {
    EACH (waiver, fleet->policy->waivers) {
        const char *text = waiver_sentence(language, waiver_in_brief(waiver), fleet->created);
        if (waiver->machines.count)
            text = MSG_IN(language, "fleet.waiver_on", "list",
                          listed(language, waiver->machines, ", ", most), "text", text);
        LIST_ADD(*remarks, (Cell){text, TONE_PLAIN});
    }
}

Remarks fleet_remarks(Language language, const Fleet *fleet, size_t most) {
    Remarks remarks = {0};
    add_newly_open(&remarks, language, fleet, most);
    add_notes(&remarks, language, fleet, most);
    add_unread(&remarks, language, fleet, most);
    add_waivers(&remarks, language, fleet, most);
    return remarks;
}
