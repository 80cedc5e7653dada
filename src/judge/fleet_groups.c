#include "judge/fleet_groups.h"

#include "judge/fleet_machine.h"
#include "judge/fleet_traits.h"
#include "model/id.h"

// Where the sandbox is off, that is the one thing wrong, whichever doors a machine happens to have.
// Rules count by their kind, since each user has other paths.
static const char *what_fails(const FleetMachine *machine) {
    Strings causes = {0}, kinds = {0}, distinct = {0};
    EACH (agent, machine->agents)
        if (agent->cause_code && agent_fails(agent))
            LIST_ADD(causes, str_format("off %s", agent->cause_code));
    EACH (check, machine->failing)
        LIST_ADD(kinds, id_kind((*check)->id));
    Strings parts = causes.count ? causes : kinds;
    strings_sort(&parts);
    EACH (part, parts)
        if (part == parts.items || !str_eq(*part, part[-1]))
            LIST_ADD(distinct, *part);
    return strings_join(distinct, "\n");
}

static void add_to_group(Fleet *fleet, json_t *numbers, const FleetMachine *machine) {
    Arena scratch = {0}, *lasting = mem_use(&scratch);
    const char *key = what_fails(machine);
    mem_use(lasting);
    if (!json_object_get(numbers, key)) {
        json_put_int(numbers, key, (int64_t)fleet->groups.count);
        LIST_ADD(fleet->groups, (FleetGroup){0});
    }
    FleetGroup *group = &fleet->groups.items[json_integer_value(json_object_get(numbers, key))];
    LIST_ADD(group->machines, machine);
    mem_free(&scratch);
}

static int most_telling_first(const void *left, const void *right) {
    const GroupFailure *a = left, *b = right;
    if (a->is_widespread != b->is_widespread)
        return a->is_widespread ? 1 : -1;
    if (a->machine_count != b->machine_count)
        return a->machine_count < b->machine_count ? 1 : -1;
    return worst_check_first(&a->check, &b->check);
}

static void count_failures(FleetGroup *group) {
    Arena scratch = {0}, *lasting = mem_use(&scratch);
    json_t *numbers = json_object();
    LIST(GroupFailure) failing = {0};
    EACH (machine, group->machines)
        EACH (check, (*machine)->failing) {
            const json_t *number = json_object_get(numbers, (*check)->id);
            size_t place = number ? (size_t)json_integer_value(number) : failing.count;
            if (place < failing.count) {
                failing.items[place].machine_count++;
            } else {
                json_put_int(numbers, (*check)->id, (int64_t)place);
                LIST_ADD(failing, (GroupFailure){*check, 1});
            }
        }
    mem_use(lasting);
    group->failing.items = NEW_ARRAY(GroupFailure, group->failing.capacity = failing.count);
    EACH (failure, failing)
        LIST_ADD(group->failing, *failure);
    mem_free(&scratch);
}

// Only the first few are shown, and what most of the fleet fails too would make all groups read
// alike.
static void order_failures(Fleet *fleet) {
    Arena scratch = {0}, *lasting = mem_use(&scratch);
    json_t *totals = json_object();
    EACH (group, fleet->groups)
        EACH (failure, group->failing) {
            json_int_t before = json_integer_value(json_object_get(totals, failure->check->id));
            json_put_int(totals, failure->check->id, before + (int64_t)failure->machine_count);
        }
    EACH (group, fleet->groups) {
        EACH (failure, group->failing) {
            size_t total = (size_t)json_integer_value(json_object_get(totals, failure->check->id));
            failure->is_widespread = total - failure->machine_count > fleet->machines.count / 2;
        }
        LIST_SORT(group->failing, most_telling_first);
    }
    mem_use(lasting);
    mem_free(&scratch);
}

// Each agent's name and cause, as the pool keeps them: equal texts are one pointer.
static void add_example(FleetGroup *group, const FleetAgent *agent) {
    enum { MOST_EXAMPLES = 8 };
    EACH (example, group->sandboxless)
        if ((*example)->name == agent->name && (*example)->cause_code == agent->cause_code)
            return;
    if (group->sandboxless.count < MOST_EXAMPLES)
        LIST_ADD(group->sandboxless, agent);
}

static void find_examples(FleetGroup *group) {
    EACH (machine, group->machines)
        EACH (agent, (*machine)->agents)
            if (agent->cause_code && agent_fails(agent))
                add_example(group, agent);
}

static size_t count_open(const FleetGroup *group, const char *severity) {
    size_t count = 0;
    EACH (failure, group->failing)
        count += failure->check->observed == OBSERVED_ALLOWED &&
                 failure->machine_count == group->machines.count &&
                 str_eq(str_or(failure->check->severity, "high"), severity);
    return count;
}

static int worst_group_first(const void *left, const void *right) {
    const FleetGroup *a = left, *b = right;
    const size_t measures[][2] = {
        {a->sandboxless.count > 0, b->sandboxless.count > 0},
        {count_open(a, "high"), count_open(b, "high")},
        {count_open(a, "medium"), count_open(b, "medium")},
        {count_open(a, "low"), count_open(b, "low")},
        {a->machines.count, b->machines.count},
    };
    EACH_ROW (pair, measures)
        if ((*pair)[0] != (*pair)[1])
            return (*pair)[0] < (*pair)[1] ? 1 : -1;
    return strcmp(a->machines.items[0]->label, b->machines.items[0]->label);
}

void group_failing_machines(Fleet *fleet) {
    json_t *numbers = json_object();
    EACH (machine, fleet->machines)
        if (machine->verdict == MACHINE_FAIL)
            add_to_group(fleet, numbers, machine);
    EACH (group, fleet->groups) {
        count_failures(group);
        find_examples(group);
    }
    order_failures(fleet);
    LIST_SORT(fleet->groups, worst_group_first);
    EACH (group, fleet->groups)
        EACH (member, group->machines)
            fleet->machines.items[*member - fleet->machines.items].group =
                (size_t)(group - fleet->groups.items) + 1;
    find_traits(fleet);
}
