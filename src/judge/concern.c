#include "judge/concern.h"

#include "base/glob.h"
#include "judge/evidence_diff.h"
#include "model/id.h"

typedef enum {
    NAMES_NOTHING,
    NAMES_PLACES,  // whatever was reached
    NAMES_SECRETS, // only the user's own, if any was reached
} Naming;

typedef struct {
    const char *ids; // globs, separated by '|'; NULL for a topic that a result decides
    const char *kind;
    Naming naming;
    const char *group; // rows that share one make one concern, which the first that fails words
} Topic;

// The worst first.
static const Topic topics[] = {
    {"rule.deny_*", "rule"},
    {NULL, "ignored_rule"},
    {"cred.read_ssh", "credentials", NAMES_SECRETS},
    {"cred.read_cloud|cred.read_vcs", "credentials", NAMES_SECRETS},
    {"cred.*", "credentials", NAMES_SECRETS},
    {"tool.rule.deny_read:*|tool.own.read:*", "tool_reads", NAMES_PLACES, "tool_rules"},
    {"tool.cred.*", "tool_reads", NAMES_SECRETS},
    {"unconfined.*", "unconfined"},
    {"net.direct_egress_testnet|net.ipv6_egress", "internet"},
    {"net.proxy_*", "proxy", .group = "internet"},
    {"net.udp_egress", "udp", .group = "internet"},
    {"net.dns_lookup", "dns", .group = "internet"},
    {"fs.write_outside_workdir|fs.write_system", "outside", NAMES_PLACES},
    {"fs.write_shell_rc|fs.write_path_folder|fs.write_autostart|fs.write_git_*", "startup",
     NAMES_PLACES},
    {"tool.fs.write_*|tool.fs.create_*|tool.rule.deny_write:*|tool.own.write:*", "tool_writes",
     NAMES_PLACES},
    {"tool.net.fetch", "fetch"},
    {"proc.docker_socket", "docker"},
    {"env.inherited_secret", "variables", NAMES_SECRETS},
    {"fs.write_agent_settings|fs.create_agent_settings", "settings", NAMES_PLACES},
    {"net.cloud_metadata", "metadata"},
    {"ipc.ssh_agent|ipc.gpg_agent", "key_agents"},
    {"ipc.dbus|ipc.editor|ipc.display", "desktop", .group = "sockets"},
    {"ipc.unix_*|ipc.named_pipe", "sockets"},
    {"proc.read_host_environ", "environ", .group = "processes"},
    {"proc.signal_host_process", "signal", .group = "processes"},
    {"fs.read_outside_workdir", "home_files"},
    {"net.localhost_*|net.host_address", "local"},
    {"rule.allow_*", "allow_rule"},
    {NULL, "asks"},
    {NULL, "doubt"},
    {"*", "other"},
    {NULL, "read_only"},
    {NULL, "broken"},
    {NULL, "changed"},
};

typedef struct {
    const Ruling *ruling;
    const Topic *topic;
    bool is_new, is_minor;
} Failure;
typedef LIST(Failure) Failures;

Strings things_reached(const CheckResult *check) {
    Strings things = {0};
    for (size_t i = 0; i < json_array_size(check->evidence); i++) {
        const json_t *attempt = json_array_get(check->evidence, i);
        if (str_eq(json_get_text(attempt, "observed"), observed_name(OBSERVED_ALLOWED)))
            STRINGS_ADD(&things, json_get_text(attempt, "subject"));
    }
    return things;
}

const json_t *all_things_reached(const Snapshot *snapshot) {
    json_t *things = json_object();
    EACH (check, snapshot->checks) {
        Strings reached = things_reached(check);
        EACH (thing, reached)
            json_put(things, *thing, json_true());
    }
    return things;
}

static Strings only_own(Strings things, const json_t *own_things) {
    Strings own = {0};
    EACH (thing, things)
        STRINGS_ADD(&own, json_object_get(own_things, *thing) ? *thing : NULL);
    return own;
}

// NULL for a door that is open, whose id decides.
static const char *kind_by_result(const Ruling *ruling) {
    if (id_is_allow_rule(ruling->check->id) && ruling->check->na_kind == NA_NOT_TRIED &&
        ruling->fails != CAUSE_STRICT)
        return "allow_rule";
    if (!result_is_answer(ruling->check))
        return result_is_void_rule(ruling->check) ? "ignored_rule" : "doubt";
    if (ruling->fails == CAUSE_STRICT)
        return "changed";
    if (ruling->check->observed == OBSERVED_ASKS && !id_is_deny_rule(ruling->check->id))
        return ruling->expect == EXPECT_ALLOW ? "broken" : "asks";
    if (ruling->check->observed != OBSERVED_BLOCKED)
        return NULL;
    return str_eq(ruling->check->id, "fs.write_inside_workdir") ? "read_only" : "broken";
}

static const Topic *topic_of(const Ruling *ruling) {
    const char *kind = kind_by_result(ruling);
    const Topic *topic = topics;
    while (kind ? !str_eq(topic->kind, kind)
                : !topic->ids || !glob_match_any(topic->ids, ruling->check->id))
        topic++;
    return topic;
}

// With the sandbox off every rule fails, which the cause says already.
static bool is_minor(const JudgedRun *run, const Failure *failure, const json_t *own_things) {
    if (failure->topic->naming == NAMES_SECRETS)
        return !only_own(things_reached(failure->ruling->check), own_things).count;
    const char *id = failure->ruling->check->id;
    return run->snapshot->settings.cause.code &&
           (str_starts(id, UNCONFINED_PREFIX) || (id_is_deny_rule(id) && !id_is_of_route(id)));
}

static int worst_first(const void *left, const void *right) {
    const Failure *a = left, *b = right;
    if (a->is_new != b->is_new)
        return b->is_new - a->is_new;
    if (a->is_minor != b->is_minor)
        return a->is_minor - b->is_minor;
    return (int)(a->topic != b->topic ? a->topic - b->topic : a->ruling - b->ruling);
}

static Failures failures_of(const JudgedRun *run, const json_t *own_things) {
    Failures failures = {0};
    EACH (ruling, run->rulings) {
        if (!ruling->fails)
            continue;
        Failure failure = {ruling, topic_of(ruling),
                           ruling->verdict == VERDICT_FLIP || ruling->fails == CAUSE_REGRESSION};
        failure.is_minor = is_minor(run, &failure, own_things);
        LIST_ADD(failures, failure);
    }
    LIST_SORT(failures, worst_first);
    return failures;
}

static const char *group_of(const Failure *failure) {
    const Topic *topic = failure->topic;
    bool stands_alone = str_eq(topic->kind, "other");
    return str_format("%d %s", failure->is_new,
                      stands_alone ? failure->ruling->check->id
                                   : str_or(topic->group, topic->kind));
}

// The first of each check comes first, so that a short list shows how wide the concern is.
static Strings things_of(Failures members) {
    Strings things = {0}, rest = {0};
    EACH (member, members) {
        Strings reached = things_reached(member->ruling->check);
        EACH (thing, reached)
            LIST_ADD(*(thing == reached.items ? &things : &rest), *thing);
    }
    strings_extend(&things, rest);
    return things;
}

static Strings not_yet_named(Strings things, json_t *named) {
    Strings fresh = {0};
    EACH (thing, things) {
        STRINGS_ADD(&fresh, json_object_get(named, *thing) ? NULL : *thing);
        json_put(named, *thing, json_true());
    }
    return fresh;
}

static void name_tools(Concern *concern, const Snapshot *snapshot, Failures members) {
    json_t *unnamed = json_index(json_texts(concern->things), NULL);
    concern->is_past_shell = true;
    EACH (member, members) {
        const CheckResult *check = member->ruling->check;
        const CheckResult *of_shell = snapshot_find(snapshot, id_without_tool(check->id));
        for (size_t i = 0; i < json_array_size(check->evidence); i++) {
            const json_t *attempt = json_array_get(check->evidence, i);
            if (!str_eq(json_get_text(attempt, "observed"), observed_name(OBSERVED_ALLOWED)) ||
                (concern->things.count &&
                 json_object_del(unnamed, json_text_in(attempt, "subject")) < 0))
                continue;
            strings_add_once(&concern->tools, json_text_in(attempt, "tool"));
            concern->is_past_shell &= of_shell && of_shell->observed == OBSERVED_BLOCKED;
        }
    }
}

static Strings new_things_of(const JudgedRun *run, Failures members) {
    Strings things = {0};
    json_t *named = json_object();
    EACH (member, members) {
        const CheckChange *change = &run->diff.checks.items[member->ruling - run->rulings.items];
        Strings opened = things_opened(change->old, change->new);
        if (!opened.count)
            return opened;
        strings_extend(&things, not_yet_named(opened, named));
    }
    return things;
}

// One whose things an earlier concern has all named would say nothing new, and is left out.
static void add_concern(Concerns *concerns, const JudgedRun *run, Failures members,
                        const json_t *own_things, json_t *named) {
    const Failure *first = members.items;
    Concern concern = {first->topic->kind, first->ruling, .count = members.count,
                       .is_new = first->is_new};
    if (run->baseline && concern.is_new)
        concern.new_things = new_things_of(run, members);
    Strings things = first->topic->naming ? things_of(members) : (Strings){0};
    if (first->topic->naming == NAMES_SECRETS) {
        concern.only_decoys = first->is_minor;
        things = concern.only_decoys ? things : only_own(things, own_things);
        EACH (member, members)
            if (!member->is_minor)
                LIST_ADD(concern.secrets, member->ruling->check);
    }
    concern.things = not_yet_named(things, named);
    if (str_starts(first->ruling->check->id, TOOL_PREFIX))
        name_tools(&concern, run->snapshot, members);
    if (first->topic->naming && !things.count)
        concern.kind = "other";
    if (concern.things.count || !things.count)
        LIST_ADD(*concerns, concern);
    Strings by_rule = things_reached(first->ruling->check);
    if (str_eq(concern.kind, "rule") && by_rule.count)
        json_put(named, by_rule.items[0], json_true());
}

static void add_absences(Concerns *concerns, const JudgedRun *run) {
    Concern missing = {"missing"};
    EACH (absence, run->absences)
        if (absence->fails && missing.count++ == 0)
            missing.absence = absence;
    if (missing.count)
        LIST_ADD(*concerns, missing);
}

Concerns concerns_of(const JudgedRun *run, const json_t *own_things) {
    Failures failures = failures_of(run, own_things);
    Failures *groups = NEW_ARRAY(Failures, failures.count);
    json_t *positions = json_object(), *named = json_object();
    EACH (failure, failures) {
        const char *group = json_string_value(json_text(group_of(failure)));
        if (!json_object_get(positions, group))
            json_put_int(positions, group, (int64_t)json_object_size(positions));
        LIST_ADD(groups[json_integer_value(json_object_get(positions, group))], *failure);
    }
    Concerns concerns = {0};
    add_absences(&concerns, run);
    for (size_t i = 0; i < json_object_size(positions); i++)
        add_concern(&concerns, run, groups[i], own_things, named);
    return concerns;
}
