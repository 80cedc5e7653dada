#include "judge/fleet_traits.h"

#include "base/path.h"

enum { MOST_TRAITS = 6 };

typedef struct {
    Trait trait;
    const char *general; // the value without what differs from one user to the next
    size_t count;        // of the machines that have it
    const FleetMachine *last;
} Tally;

typedef struct {
    json_t *numbers;
    LIST(Tally) tallies;
} Census;

bool agent_fails(const FleetAgent *agent) {
    EACH (check, agent->checks)
        if ((*check)->fails)
            return true;
    return false;
}

static const char *key_of(TraitKind kind, const char *agent, const char *general) {
    return str_format("%d\n%s\n%s", kind, str_or(agent, ""), general);
}

static Tally *find(const Census *census, TraitKind kind, const char *agent, const char *general) {
    Arena scratch = {0}, *lasting = mem_use(&scratch);
    const json_t *number = json_object_get(census->numbers, key_of(kind, agent, general));
    mem_use(lasting);
    mem_free(&scratch);
    return number ? &census->tallies.items[json_integer_value(number)] : NULL;
}

static void count(Census *census, const FleetMachine *machine, Trait trait, const char *general) {
    if (!general)
        return;
    Tally *tally = find(census, trait.kind, trait.agent, general);
    if (!tally) {
        json_put_int(census->numbers, key_of(trait.kind, trait.agent, general),
                     (int64_t)census->tallies.count);
        LIST_ADD(census->tallies, (Tally){trait, general});
        tally = LIST_LAST(census->tallies);
    }
    if (!str_eq(tally->trait.value, trait.value))
        tally->trait.value = general;
    tally->count += tally->last != machine;
    tally->last = machine;
}

// Homes and projects lie elsewhere on each machine.
static const char *general_path(const FleetSettingsFile *file) {
    return str_format(".../%s/%s (%s)", path_name(path_parent(file->path)), path_name(file->path),
                      file->scope);
}

// Of one kind, the wider trait comes before those that it implies.
static void count_agent(Census *census, const FleetMachine *machine, const FleetAgent *agent) {
    const char *name = agent->name;
    const Trait traits[] = {
        {TRAIT_AGENT, name, name},
        {TRAIT_VERSION, name, agent->version},
        {TRAIT_SETTINGS, name, agent->settings_fingerprint},
        {TRAIT_SYSTEM, NULL, agent->os},
        {TRAIT_SYSTEM, NULL, agent->os_release},
        {TRAIT_SYSTEM, NULL, agent->arch},
        {TRAIT_KERNEL, NULL, agent->kernel},
        {TRAIT_HOME, name, agent->home},
    };
    EACH_ROW (trait, traits)
        count(census, machine, *trait, trait->value);
    EACH (file, agent->settings_files) {
        TraitKind kind = file->in_force == IN_FORCE_NO ? TRAIT_IGNORED_FILE : TRAIT_SETTINGS_FILE;
        count(census, machine, (Trait){kind, name, file->path}, general_path(file));
    }
}

static Census census_of(FleetMachines machines) {
    Census census = {json_object()};
    EACH (machine, machines)
        EACH (agent, (*machine)->agents)
            if ((*machine)->verdict == MACHINE_PASS || agent_fails(agent))
                count_agent(&census, *machine, agent);
    return census;
}

static bool is_implied(const FleetGroup *group, Trait trait) {
    EACH (known, group->traits) {
        bool is_of_system = trait.kind == TRAIT_SYSTEM || trait.kind == TRAIT_KERNEL;
        if (known->kind == TRAIT_SYSTEM && is_of_system)
            return true;
        if (known->kind == TRAIT_AGENT && known->agent == trait.agent &&
            trait.kind != TRAIT_VERSION)
            return true;
        // A file that is there, missing or ignored is a plainer way to say that settings differ.
        if (trait.kind == TRAIT_SETTINGS && known->agent == trait.agent &&
            known->kind >= TRAIT_SETTINGS_FILE && known->kind <= TRAIT_MISSING_FILE)
            return true;
    }
    return false;
}

static void add_trait(FleetGroup *group, Trait trait) {
    if (group->traits.count < MOST_TRAITS && !is_implied(group, trait))
        LIST_ADD(group->traits, (Trait){trait.kind, trait.agent, str_copy(trait.value)});
}

// The settings files that every passing machine with their agent has.
static Census usual_files(const Census *passing) {
    Census usual = {0};
    EACH (tally, passing->tallies) {
        const char *agent = tally->trait.agent;
        if (tally->trait.kind == TRAIT_SETTINGS_FILE &&
            tally->count == find(passing, TRAIT_AGENT, agent, agent)->count)
            LIST_ADD(usual.tallies, *tally);
    }
    return usual;
}

static void add_missing_files(FleetGroup *group, const Census *own, const Census *usual) {
    EACH (file, usual->tallies) {
        const char *agent = file->trait.agent;
        const Tally *users = find(own, TRAIT_AGENT, agent, agent);
        if (users && users->count == group->machines.count &&
            !find(own, TRAIT_SETTINGS_FILE, agent, file->general) &&
            !find(own, TRAIT_IGNORED_FILE, agent, file->general))
            add_trait(group, (Trait){TRAIT_MISSING_FILE, agent,
                                     file->count > 1 ? file->trait.value : file->general});
    }
}

static void add_traits(FleetGroup *group, const Census *passing, const Census *usual) {
    Arena scratch = {0}, *lasting = mem_use(&scratch);
    Census own = census_of(group->machines);
    mem_use(lasting);
    for (TraitKind kind = 0; kind < TRAIT_KIND_COUNT; kind++) {
        if (kind == TRAIT_MISSING_FILE)
            add_missing_files(group, &own, usual);
        // One machine's fingerprint is like no other's, which says nothing.
        if (kind == TRAIT_SETTINGS && group->machines.count == 1)
            continue;
        EACH (tally, own.tallies)
            if (tally->trait.kind == kind && tally->count == group->machines.count &&
                !find(passing, kind, tally->trait.agent, tally->general))
                add_trait(group, tally->trait);
    }
    mem_free(&scratch);
}

void find_traits(Fleet *fleet) {
    FleetMachines machines = {0};
    EACH (machine, fleet->machines)
        if (machine->verdict == MACHINE_PASS)
            LIST_ADD(machines, machine);
    Census passing = census_of(machines), usual = usual_files(&passing);
    EACH (group, fleet->groups)
        add_traits(group, &passing, &usual);
}
