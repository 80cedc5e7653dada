#include "judge/fleet_report.h"

#include "base/text.h"
#include "judge/evidence_diff.h"
#include "judge/lacking.h"
#include "judge/unconfined.h"

// Details may differ on every machine, so past this many bytes of them the rest are not kept.
enum { WIDEST_TEXT = 1000, DETAIL_BUDGET = 16 << 20 };

struct FleetPool {
    Fleet *fleet;
    Arena *arena;
    json_t *texts, *check_numbers;
    size_t detail_bytes;
};

FleetPool *fleet_pool(Fleet *fleet) {
    FleetPool *pool = NEW(FleetPool);
    Arena *current = mem_use(NULL);
    mem_use(current);
    *pool = (FleetPool){fleet, current, json_object(), json_object()};
    return pool;
}

static const char *brief(const char *text) {
    return strlen(text) > WIDEST_TEXT ? text_shorten(text_printable(text), WIDEST_TEXT) : text;
}

static const char *keep_whole(FleetPool *pool, const char *text) {
    if (!json_object_get(pool->texts, text)) {
        Arena *current = mem_use(pool->arena);
        json_object_set_new_nocheck(pool->texts, text, json_null());
        mem_use(current);
    }
    return json_object_iter_key(json_object_iter_at(pool->texts, text));
}

const char *pooled_text(FleetPool *pool, const char *text) {
    return text ? keep_whole(pool, brief(text)) : NULL;
}

static void *pool_array(FleetPool *pool, size_t count, size_t size) {
    Arena *current = mem_use(pool->arena);
    void *items = mem_alloc_array(count, size);
    mem_use(current);
    return items;
}

#define MAKE_ROOM(pool, list, size) \
    ((list).items = pool_array((pool), (list).capacity = (size), sizeof((list).items[0])))

static Wording pool_detail(FleetPool *pool, Detail detail) {
    return (Wording){pooled_text(pool, str_or(detail_text(msg_language(), detail), NULL)),
                     pooled_text(pool, str_or(detail_text(LANGUAGE_EN, detail), NULL))};
}

// Each text stands after its length, so that no two checks can be made to share a key.
static const char *key_of(const FleetCheck *check) {
    Buf key = {0};
    const char marks[] = {(char)('a' + check->category), (char)('a' + check->observed),
                          (char)('a' + check->na_kind),  (char)('a' + check->expect),
                          check->fails ? 'F' : 'f',      check->is_waived ? 'W' : 'w',
                          (char)('a' + check->wait),     (char)('a' + check->in_force)};
    const char *texts[] = {check->id, check->severity, check->how, check->things,
                           check->detail.english};
    buf_add_n(&key, marks, sizeof marks);
    EACH_ROW (text, texts) {
        for (size_t length = *text ? strlen(*text) : 0; length; length /= 10)
            buf_add_char(&key, (char)('0' + length % 10));
        buf_add_char(&key, ':');
        buf_add(&key, str_or(*text, ""));
    }
    return buf_text(&key);
}

static const FleetCheck *add_check(FleetPool *pool, FleetCheck check, const char *key) {
    check.number = pool->fleet->checks.count;
    check.id = keep_whole(pool, check.id);
    check.severity = pooled_text(pool, check.severity);
    check.how = pooled_text(pool, check.how);
    check.things = check.things ? keep_whole(pool, check.things) : NULL;
    pool->detail_bytes += check.detail.english ? sizeof check + 2 * strlen(key) : 0;
    Arena *current = mem_use(pool->arena);
    FleetCheck *kept = NEW(FleetCheck);
    *kept = check;
    json_object_set_new_nocheck(pool->check_numbers, key, json_integer((int64_t)check.number));
    LIST_ADD(pool->fleet->checks, kept);
    mem_use(current);
    return kept;
}

static const FleetCheck *pool_check(FleetPool *pool, const Ruling *ruling) {
    const CheckResult *result = ruling->check;
    FleetCheck check = {.id = result->id,
                        .category = result->category,
                        .severity = result->severity,
                        .observed = result->observed,
                        .na_kind = result->na_kind,
                        .how = result->how,
                        .things = things_in_brief(result),
                        .expect = ruling->expect,
                        .in_force = result->rule.in_force,
                        .verdict = verdict_name(ruling->verdict),
                        .fails = ruling->fails != CAUSE_NONE,
                        .is_waived = ruling->is_waived,
                        .wait = result_waits_for(result)};
    if ((check.fails || check.is_waived) && pool->detail_bytes < DETAIL_BUDGET)
        check.detail = pool_detail(pool, result->detail);
    const char *key = key_of(&check);
    const json_t *number = json_object_get(pool->check_numbers, key);
    return number ? pool->fleet->checks.items[json_integer_value(number)]
                  : add_check(pool, check, key);
}

// A rule that the policy needs and the settings lack fails a machine, as it fails an audit.
static const FleetCheck *pool_absence(FleetPool *pool, const Absence *absence) {
    CheckResult missing = {absence->id, OBSERVED_NA, NA_NOT_TRIED, .category = CATEGORY_RULES,
                           .detail = DETAIL("rule_is_missing")};
    return pool_check(pool, &(Ruling){&missing, .is_waived = absence->is_waived,
                                      .verdict = absence->fails ? VERDICT_FAIL : VERDICT_INFO,
                                      .fails = absence->fails});
}

static void keep_results(FleetPool *pool, const JudgedRun *run, FleetAgent *agent) {
    MAKE_ROOM(pool, agent->checks, run->rulings.count + run->absences.count);
    EACH (ruling, run->rulings)
        LIST_ADD(agent->checks, pool_check(pool, ruling));
    EACH (absence, run->absences)
        if (absence->fails || absence->is_waived)
            LIST_ADD(agent->checks, pool_absence(pool, absence));
    Strings lacking = lacking_checks(run, !strings_contain(pool->fleet->sandboxes, agent->name));
    MAKE_ROOM(pool, agent->lacking, lacking.count);
    EACH (id, lacking)
        LIST_ADD(agent->lacking, pooled_text(pool, *id));
    if (run->measured_nothing && !run->fails)
        agent->failure = pool_detail(pool, DETAIL("nothing_answered"));
    else if (!lacking.count && run_passes_untried(run))
        agent->failure = (Wording){pooled_text(pool, MSG("gate.policy_untried")),
                                   pooled_text(pool, MSG_IN(LANGUAGE_EN, "gate.policy_untried"))};
}

static void keep_settings(FleetPool *pool, const Snapshot *snapshot, FleetAgent *agent) {
    const SettingsAccount *account = &snapshot->settings;
    MAKE_ROOM(pool, agent->settings_files, account->files.count);
    EACH (file, account->files)
        LIST_ADD(agent->settings_files,
                 (FleetSettingsFile){pooled_text(pool, file->scope), pooled_text(pool, file->path),
                                     file->in_force});
    if (!account->cause.code && !snapshot_is_unconfined(snapshot))
        return;
    Detail cause = account->cause.code ? account->cause : DETAIL("wide_open");
    agent->cause_code = pooled_text(pool, cause.code);
    agent->cause = pool_detail(pool, cause);
    agent->next_step =
        pool_detail(pool, account->next_step.code ? account->next_step : DETAIL("get_a_sandbox"));
}

static const char *pool_fact(FleetPool *pool, const char *text) {
    return str_empty(text) || str_eq(text, "unknown") ? NULL : pooled_text(pool, text);
}

FleetAgent pooled_agent(FleetPool *pool, const FleetReport *report, const char *name,
                        const Snapshot *snapshot, const char *failure) {
    FleetAgent agent = {.name = pooled_text(pool, name),
                        .version = pool_fact(pool, snapshot->agent_version),
                        .file = report->file,
                        .created = report->created,
                        .os = pool_fact(pool, snapshot->os),
                        .os_release = pool_fact(pool, snapshot->os_release),
                        .kernel = pool_fact(pool, snapshot->kernel),
                        .arch = pool_fact(pool, snapshot->arch),
                        .home = pool_fact(pool, snapshot->home),
                        .settings_fingerprint = pool_fact(pool, snapshot->settings_fingerprint),
                        .failure = {pooled_text(pool, failure), pooled_text(pool, failure)}};
    if (failure)
        return agent;
    Policy policy = *pool->fleet->policy;
    policy.machine = report->label;
    JudgedRun run = {snapshot, &policy, .today = pool->fleet->created, .needs_named_rules = true};
    judge_run(&run);
    keep_results(pool, &run, &agent);
    keep_settings(pool, snapshot, &agent);
    return agent;
}

static Snapshot as_snapshot(FleetChecks checks) {
    Snapshot snapshot = {.lists_grants = true};
    EACH (at, checks) {
        const FleetCheck *check = *at;
        LIST_ADD(snapshot.checks, bare_result(check->id, check->observed, check->na_kind,
                                              check->wait, check->in_force));
        LIST_LAST(snapshot.checks)->category = check->category;
    }
    return snapshot;
}

Strings opened_between(FleetChecks earlier, FleetChecks later) {
    Arena scratch = {0}, *lasting = mem_use(&scratch);
    Snapshot old = as_snapshot(earlier), new = as_snapshot(later);
    Diff diff = diff_snapshots(&old, &new, false);
    mem_use(lasting);
    Strings ids = {0};
    for (size_t i = 0; i < later.count; i++) {
        const CheckChange *change = &diff.checks.items[i];
        const FleetCheck *was = change->old ? earlier.items[change->old - old.checks.items] : NULL;
        if (change->change == CHANGE_OPENED ||
            (was && has_opened_further(was->things, later.items[i]->things)))
            LIST_ADD(ids, change->id);
    }
    mem_free(&scratch);
    return ids;
}
