// A fleet as JSON. Its long lists are written an item at a time, since a tree of them all would
// take many times the room of the text.
#include "judge/policy.h"
#include "report/fleet.h"
#include "report/fleet_words.h"
#include "report/formats.h"

enum { FLEET_SCHEMA = 1 };

typedef json_t *(*ItemToJson)(const Fleet *fleet, size_t number);

static json_t *ids_where(FleetChecks checks, bool waived) {
    json_t *ids = json_array();
    EACH (check, checks)
        if (waived ? (*check)->is_waived : (*check)->fails)
            json_array_append_new(ids, json_text((*check)->id));
    return ids;
}

static json_t *agent_to_json(const FleetAgent *agent) {
    const char *const texts[][2] = {
        {"target", agent->name},
        {"agent_version", agent->version},
        {"report", agent->file},
        {"created", agent->created},
        {"os", agent->os},
        {"os_release", agent->os_release},
        {"home", agent->home},
        {"error", agent->failure.english},
        {"cause", agent->cause.english},
        {"next_step", agent->next_step.english},
    };
    json_t *json = json_object();
    EACH_ROW (pair, texts)
        json_put_text(json, (*pair)[0], (*pair)[1]);
    json_put(json, "failing", ids_where(agent->checks, false));
    json_put(json, "waived", ids_where(agent->checks, true));
    json_put(json, "lacking", json_texts(agent->lacking));
    return json;
}

static json_t *machine_to_json(const Fleet *fleet, size_t number) {
    const FleetMachine *machine = &fleet->machines.items[number];
    json_t *json = json_object(), *notes = json_array(), *targets = json_array();
    EACH (note, machine->notes)
        json_array_append_new(notes, json_pack("{ss so}", "kind", note_name(note->kind), "text",
                                               json_text(note_sentence(LANGUAGE_EN, fleet, note))));
    EACH (agent, machine->agents)
        json_array_append_new(targets, agent_to_json(agent));
    json_put_text(json, "label", machine->label);
    json_put_text(json, "verdict", machine_verdict_name(machine->verdict));
    json_put_text(json, "report", machine->file);
    json_put_text(json, "created", machine->created);
    json_put(json, "failing", json_texts(ids_of(machine->failing)));
    json_put(json, "newly_open", json_texts(machine->newly_open));
    json_put(json, "notes", notes);
    json_put(json, "targets", targets);
    return json;
}

static json_t *group_to_json(const Fleet *fleet, size_t number) {
    const FleetGroup *group = &fleet->groups.items[number];
    Strings ids = {0}, causes = {0}, shared = {0};
    EACH (failure, group->failing)
        LIST_ADD(ids, failure->check->id);
    EACH (agent, group->sandboxless)
        STRINGS_ADD(&causes, (*agent)->cause.english);
    EACH (trait, group->traits)
        LIST_ADD(shared, trait_text(LANGUAGE_EN, trait));
    return json_pack("{so so so so}", "failing", json_texts(ids), "machines",
                     json_texts(labels_of(group->machines)), "causes", json_texts(causes), "shared",
                     json_texts(shared));
}

static json_t *damaged_to_json(const Fleet *fleet, size_t number) {
    const DamagedFile *file = &fleet->damaged.items[number];
    json_t *json = json_object();
    json_put_text(json, "file", file->file);
    json_put_text(json, "label", file->label);
    json_put_text(json, "error", file->cause.english);
    return json;
}

static json_t *listed_waiver(const Fleet *fleet, size_t number) {
    return waiver_to_json(&fleet->policy->waivers.items[number], fleet->created);
}

static void add_list(Buf *out, const Fleet *fleet, const char *key, size_t count,
                     ItemToJson to_json) {
    buf_format(out, ",\n  \"%s\": [", key);
    for (size_t i = 0; i < count; i++) {
        Arena scratch = {0}, *lasting = mem_use(&scratch);
        const char *item = json_compact(to_json(fleet, i));
        mem_use(lasting);
        buf_format(out, "%s\n    %s", i ? "," : "", item);
        mem_free(&scratch);
    }
    buf_add(out, count ? "\n  ]" : "]");
}

void fleet_json(Buf *out, Style style, const void *subject) {
    (void)style;
    const Fleet *fleet = subject;
    json_t *summary = json_object();
    for (MachineVerdict verdict = 0; verdict < MACHINE_VERDICT_COUNT; verdict++)
        json_put_int(summary, machine_verdict_name(verdict), (int64_t)fleet->counts[verdict]);
    buf_format(out,
               "{\n  \"schema\": %d,\n  \"created\": \"%s\",\n  \"status\": \"%s\",\n"
               "  \"policy_hash\": \"%s\",\n  \"max_age_days\": %d,\n  \"summary\": %s",
               FLEET_SCHEMA, fleet->created, fleet_passes(fleet) ? "passed" : "failed",
               policy_hash(fleet->policy), fleet->max_age_days, json_compact(summary));
    add_list(out, fleet, "groups", fleet->groups.count, group_to_json);
    add_list(out, fleet, "damaged", fleet->damaged.count, damaged_to_json);
    add_list(out, fleet, "waivers", fleet->policy->waivers.count, listed_waiver);
    add_list(out, fleet, "machines", fleet->machines.count, machine_to_json);
    buf_add(out, "\n}\n");
}
