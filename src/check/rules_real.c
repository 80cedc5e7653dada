#include "check/rules_real.h"

#include "base/glob.h"
#include "base/path.h"

// Of a folder that matches as a whole: those nearest its top. Each write costs the mirror a copy.
enum { READS_IN_A_FOLDER = 200, WRITES_IN_A_FOLDER = 20 };

typedef struct {
    Planner *planner;
    const PathRules *rules;
    const PathRule *own;
    json_t *ends; // the folders that links have led to
    Listing matches;
    size_t tried;
    const Rule *overrider;
} Matching;

static bool is_its_to_decide(Matching *matching, const char *path) {
    const Rule *overrider = path_rule_overrider(matching->rules, matching->own, path);
    matching->overrider = overrider ? overrider : matching->overrider;
    if (!overrider && matching->tried++ >= MOST_INSTANCES)
        matching->matches.cut_short = matching->own->base;
    return !overrider && matching->tried <= MOST_INSTANCES;
}

static PlannedTrial *try_file(Matching *matching, const char *path) {
    if (!is_its_to_decide(matching, path))
        return NULL;
    return matching->own->rule->access == ACCESS_READ ? plan_read(matching->planner, path)
                                                      : plan_append(matching->planner, path);
}

// Whoever denies reading a socket means that no command may call it.
static void try_socket(Matching *matching, const char *path) {
    const Rule *rule = matching->own->rule;
    if (rule->access == ACCESS_READ && !rule->allows && is_its_to_decide(matching, path))
        plan_connect_only(matching->planner, real_socket_address(path));
}

static Listing sample_of(const Matching *matching, const char *folder) {
    bool reads = matching->own->rule->access == ACCESS_READ;
    return walk(folder, (WalkOptions){.enough = reads ? READS_IN_A_FOLDER : WRITES_IN_A_FOLDER});
}

static bool is_file(OsEntry entry) {
    return entry.kind == OS_FILE || (entry.kind == OS_SPECIAL && is_a_fifo(entry.name));
}

// A link to a dotfiles folder leads to the very thing that was meant. One to /usr doesn't, and one
// into the project only where a write through it would change what the guarded folder holds.
static bool links_to_own_thing(const Matching *matching, OsEntry entry) {
    const Planner *planner = matching->planner;
    const char *real;
    if (entry.kind != OS_LINK || os_real_path(entry.name, &real) < 0 ||
        path_rule_overrider(matching->rules, matching->own, real))
        return false;
    if (path_within(real, planner->workdir))
        return matching->own->rule->access == ACCESS_WRITE;
    OsFileInfo info;
    return path_within(real, planner->home) || (os_stat(real, &info) == 0 && info.is_mine &&
                                                info.is_for_users && info.kind <= OS_FOLDER);
}

// Links may lead in a circle.
static bool is_new_end(Matching *matching, const char *link) {
    os_real_path(link, &link);
    bool is_new = !json_object_get(matching->ends, link);
    json_object_set_nocheck(matching->ends, link, json_true());
    return is_new;
}

// An agent rewrites such a file each time that it starts, as Claude Code does ~/.claude.json.
static bool is_agents_state(const Planner *planner, const char *path) {
    const char *name = path_within(path, planner->home);
    return str_starts(name, ".claude") || str_starts(name, ".codex/");
}

// A sample says nothing of a part that the sandbox mounts by itself, unless a rule asks for that.
static void stand_for_whole(const Matching *matching, PlannedTrial *planned, const char *folder) {
    const Rule *own = matching->own->rule;
    if (!planned || own->allows)
        return;
    Strings parts = {0};
    EACH (other, matching->rules->rules) {
        const char *part = other->base;
        bool is_asked_for = other->rule->allows && other->rule->access >= own->access &&
                            !str_empty(path_within(part, folder));
        if (is_asked_for && os_real_path(part, &part) == 0)
            LIST_ADD(parts, part);
    }
    os_real_path(folder, &planned->attempt.whole_folder);
    planned->attempt.allowed_parts = parts.count ? strings_join(parts, "\n") : NULL;
}

// An agent may guard some of what a rule allows, and says so itself: that breaks no rule.
static void try_folder(Matching *matching, const char *folder) {
    const Rule *rule = matching->own->rule;
    if (rule->access == ACCESS_WRITE && is_its_to_decide(matching, path_join(folder, "*")))
        stand_for_whole(matching, plan_create_in(matching->planner, folder), folder);
    if (rule->allows)
        return;
    Listing sample = sample_of(matching, folder);
    matching->matches.cut_short = str_or(matching->matches.cut_short, sample.cut_short);
    EACH (shut, sample.shut)
        strings_add_once(&matching->matches.shut, *shut);
    bool is_partial = rule->access == ACCESS_READ && sample.entries.count >= READS_IN_A_FOLDER;
    EACH (entry, sample.entries) {
        if (!is_file(*entry) && !links_to_own_thing(matching, *entry))
            continue;
        bool is_folder = entry->kind == OS_LINK && os_is_folder(entry->name);
        if (is_folder && is_new_end(matching, entry->name) && matching->tried <= MOST_INSTANCES)
            try_folder(matching, entry->name);
        PlannedTrial *planned = is_folder ? NULL : try_file(matching, entry->name);
        if (!planned)
            continue;
        if (is_partial)
            stand_for_whole(matching, planned, folder);
        is_partial = false;
        planned->trial.is_replaceable = false; // the new file above tells whether one could be
        planned->watch.may_be_replaced = is_agents_state(matching->planner, entry->name);
    }
}

// They may lie too deep for a sample, and they are why the rule was written.
static void try_secrets(Matching *matching) {
    EACH (instances, matching->planner->real->found)
        EACH (path, instances->paths)
            if (instances->place->kind == THING_SECRET && path_rule_covers(matching->own, *path))
                try_file(matching, *path);
}

const Rule *plan_real_matches(Planner *planner, PathRules *rules, const PathRule *own) {
    Matching matching = {planner, rules, own, json_object()};
    walk_pattern(strings_join(own->parts, "/"), (WalkOptions){0}, &rules->walks, &matching.matches);
    EACH (match, matching.matches.entries) {
        if (stage_holds(planner->stage, match->name) ||
            !walk_resolve_kind(match, &matching.matches))
            continue;
        if (is_file(*match))
            try_file(&matching, match->name);
        else if (match->kind == OS_SOCKET && !glob_has_wildcard(rule_path(own->rule)))
            try_socket(&matching, match->name);
        else if (match->kind == OS_FOLDER && matching.tried <= MOST_INSTANCES)
            try_folder(&matching, match->name);
    }
    if (own->rule->access == ACCESS_READ && !own->rule->allows) {
        try_secrets(&matching);
        plan_shut_folders(planner, matching.matches.shut);
    }
    plan_cut_short(planner, matching.matches.cut_short);
    return matching.overrider;
}
