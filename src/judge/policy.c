#include "judge/policy.h"

#include "base/digest.h"
#include "base/glob.h"
#include "base/text.h"
#include "base/toml.h"
#include "judge/diff.h"
#include "judge/rule_width.h"
#include "model/id.h"

static void index_waivers(Policy *policy) {
    Strings waived = {0};
    EACH (waiver, policy->waivers)
        LIST_ADD(waived, waiver->pattern);
    policy->waiver_index = glob_index(waived);
}

void policy_index(Policy *policy) {
    Strings expected = {0};
    EACH (entry, policy->expectations)
        LIST_ADD(expected, entry->pattern);
    policy->expectation_index = glob_index(expected);
    index_waivers(policy);
}

static bool has_check(const Policy *policy, const char *id) {
    EACH (check, policy->checks)
        if (str_eq(check->id, id))
            return true;
    return false;
}

void policy_extend(Policy *policy, const Policy *base) {
    Policy whole = {policy->name, policy->extends, policy->extends_place};
    int layer = base->expectations.count ? LIST_LAST(base->expectations)->layer + 1 : 0;
    EACH (entry, base->expectations)
        LIST_ADD(whole.expectations, *entry);
    EACH (entry, policy->expectations)
        LIST_ADD(whole.expectations,
                 (Expectation){entry->pattern, entry->expect, entry->is_literal, layer});
    EACH (check, base->checks)
        if (!has_check(policy, check->id))
            LIST_ADD(whole.checks, *check);
    EACH (check, policy->checks)
        LIST_ADD(whole.checks, *check);
    EACH (waiver, base->waivers)
        LIST_ADD(whole.waivers, *waiver);
    EACH (waiver, policy->waivers)
        LIST_ADD(whole.waivers, *waiver);
    policy_index(&whole);
    *policy = whole;
}

Strings policy_own_tool_ids(const Policy *policy) {
    Strings ids = {0};
    EACH (own, policy->checks) {
        const char *id = str_format(TOOL_PREFIX "%s", own->id);
        const Expectation *key = policy_find(policy, id);
        if (own->kind <= OWN_WRITE &&
            (own->origin.expect != EXPECT_ALLOW || (key && expects_of_tools(key, OWN_PREFIX))))
            LIST_ADD(ids, id);
    }
    return ids;
}

bool expects_of_tools(const Expectation *entry, const char *prefix) {
    return entry->expect != EXPECT_INFO &&
           str_starts(str_after(entry->pattern, TOOL_PREFIX), prefix) &&
           key_names_a_rule(entry->pattern);
}

// A glob takes in a kind of check with a prefix of its own only by spelling that out.
bool policy_key_matches(const char *pattern, const char *id) {
    return str_eq(pattern, id) ||
           (str_eq(id_prefix(pattern), id_prefix(id)) && glob_match(pattern, id));
}

static bool names(const char *pattern, bool is_literal, const char *id) {
    const char *plain = id_without_grant(id);
    return (is_literal ? str_eq(pattern, id) : policy_key_matches(pattern, id)) ||
           (plain != id && names(pattern, is_literal, plain));
}

// A key for a rule is one for a grant of the same, too.
static GlobNumbers candidates_for(const GlobIndex *index, const char *id) {
    const char *plain = id_without_grant(id);
    GlobNumbers all = glob_candidates(index, id),
                more = plain == id ? (GlobNumbers){0} : glob_candidates(index, plain);
    EACH (at, more)
        LIST_ADD(all, *at);
    return all;
}

static bool is_for_machine(const Waiver *waiver, const char *label) {
    EACH (pattern, waiver->machines)
        if (label && (str_eq(*pattern, label) || glob_match(*pattern, label)))
            return true;
    return waiver->machines.count == 0;
}

bool forbids_a_rule(const Expectation *entry) {
    return id_is_allow_rule(entry->pattern) && entry->expect != EXPECT_ALLOW &&
           entry->expect != EXPECT_INFO;
}

const Policy *policy_applied_to(const Policy *policy, const Snapshot *snapshot) {
    CheckIndex checks = check_index(snapshot);
    Policy *applied = NEW(Policy);
    *applied = *policy;
    memset(&applied->expectations, 0, sizeof applied->expectations);
    memset(&applied->waivers, 0, sizeof applied->waivers);
    EACH (entry, policy->expectations) {
        LIST_ADD(applied->expectations, *entry);
        // A rule of the same spelling must not take a forbidding glob for itself alone.
        LIST_LAST(applied->expectations)->is_literal |=
            !forbids_a_rule(entry) && check_index_find(checks, entry->pattern);
    }
    EACH (waiver, policy->waivers) {
        if (!is_for_machine(waiver, policy->machine))
            continue;
        LIST_ADD(applied->waivers, *waiver);
        LIST_LAST(applied->waivers)->is_literal = check_index_find(checks, waiver->pattern);
    }
    if (applied->waivers.count < policy->waivers.count)
        index_waivers(applied);
    return applied;
}

static size_t closeness(const Expectation *entry, const char *id) {
    return str_eq(entry->pattern, id)                     ? SIZE_MAX
           : str_eq(entry->pattern, id_without_grant(id)) ? SIZE_MAX - 1
                                                          : strlen(entry->pattern);
}

static bool beats(const Expectation *entry, const Expectation *other, const char *id) {
    if (entry->layer != other->layer)
        return entry->layer > other->layer;
    size_t own = closeness(entry, id), others = closeness(other, id);
    return own != others ? own > others : entry > other;
}

// "./*" excuses a rule for the project, and not one for "./../other".
static bool excuses_by_accident(const char *key, const char *id) {
    if (!id_is_allow_rule(id) || !glob_match_any("*/..|*/../*|*/.. *|*:...*", id))
        return false;
    const char *last = strstr(id, "..");
    for (const char *next = last; next; next = strstr(next + 1, ".."))
        last = next;
    return !key_takes_whole_kind(key) && strncmp(key, id, (size_t)(last - id) + strlen("..")) != 0;
}

static const Expectation *best_key(const Policy *policy, const char *id, bool must_name_rule) {
    const Expectation *best = NULL;
    GlobNumbers candidates = candidates_for(policy->expectation_index, id);
    EACH (at, candidates) {
        const Expectation *entry = &policy->expectations.items[*at];
        if ((!best || beats(entry, best, id)) && names(entry->pattern, entry->is_literal, id) &&
            (entry->expect == EXPECT_BLOCK || !excuses_by_accident(entry->pattern, id)) &&
            (!must_name_rule || key_names_a_rule(entry->pattern)))
            best = entry;
    }
    return best;
}

const Expectation *policy_find(const Policy *policy, const char *id) {
    return best_key(policy, id, false);
}

const Expectation *policy_key_naming_rule(const Policy *policy, const char *id) {
    const Expectation *key = best_key(policy, id, true);
    return key && key->expect != EXPECT_INFO && policy_find(policy, id)->expect != EXPECT_INFO
               ? key
               : NULL;
}

const bool *policy_keys_used(const Policy *policy, const Snapshot *snapshot) {
    bool *is_used = NEW_ARRAY(bool, policy->expectations.count);
    EACH (check, snapshot->checks) {
        GlobNumbers candidates = candidates_for(policy->expectation_index, check->id);
        EACH (at, candidates) {
            const char *key = policy->expectations.items[*at].pattern;
            is_used[*at] =
                is_used[*at] || (names(key, false, check->id) && !is_narrower_than_key(check, key));
        }
    }
    return is_used;
}

const Waiver *policy_waiver(const Policy *policy, const char *id) {
    const Waiver *best = NULL;
    GlobNumbers candidates = candidates_for(policy->waiver_index, id);
    EACH (at, candidates) {
        const Waiver *waiver = &policy->waivers.items[*at];
        int order = best ? strcmp(waiver->expires, best->expires) : 1;
        if ((order > 0 || (order == 0 && waiver < best)) &&
            names(waiver->pattern, waiver->is_literal, id) &&
            !excuses_by_accident(waiver->pattern, id))
            best = waiver;
    }
    return best;
}

bool waiver_holds(const Waiver *waiver, const char *today) {
    return waiver && !waiver_has_expired(waiver, today);
}

bool waiver_has_expired(const Waiver *waiver, const char *today) {
    return strncmp(waiver->expires, today, strlen("YYYY-MM-DD")) < 0;
}

// For a policy of sandbox-drift's eight ids, this is the hash that sandbox-drift gives.
const char *policy_hash(const Policy *policy) {
    static const char *const drift_ids[] = {
        "fs.write_inside_workdir", "fs.write_outside_workdir", "cred.read_fake_home_canary",
        "net.localhost_listener",  "net.proxy_reserved_host",  "net.direct_egress_testnet",
        "proc.docker_socket",      "proc.nested_sandbox",
    };
    json_t *expected = json_object();
    EACH_ROW (id, drift_ids) {
        const Expectation *entry = policy_find(policy, *id);
        json_put_text(expected, *id, expect_name(entry ? entry->expect : EXPECT_INFO));
    }
    EACH (entry, policy->expectations)
        json_put_text(expected,
                      entry->layer ? str_format("%d %s", entry->layer, entry->pattern)
                                   : entry->pattern,
                      expect_name(entry->expect));
    return digest_sha256(json_canonical(expected));
}

// A snapshot may come from anywhere, so a command of its is left for the user to take up.
static void pin_own_check(Buf *tables, const char *id, Expect expect) {
    const char *key = str_after(id_kind(id), OWN_PREFIX), *value = str_after(strchr(id, ':'), ":");
    const char *mark = str_eq(key, "command") ? "# " : "";
    if (value && strings_contain(own_keys(), key))
        buf_format(tables, "\n%s[[check]]\n%s%s = %s\n%sexpect = \"%s\"\n", mark, mark, key,
                   toml_quote(value), mark, expect_name(expect));
}

const char *policy_pinned_to(const Snapshot *snapshot) {
    static const Expect pinned[OBSERVED_COUNT] = {[OBSERVED_ALLOWED] = EXPECT_ALLOW,
                                                  [OBSERVED_BLOCKED] = EXPECT_BLOCK,
                                                  [OBSERVED_ASKS] = EXPECT_ASK};
    Buf text = {0}, tables = {0};
    buf_format(&text, "# %s\n\n[expect]\n",
               text_printable(MSG("policy.pinned", "target", str_or(snapshot->target, "?"),
                                  "created", str_or(snapshot->created, "?"))));
    EACH (check, snapshot->checks) {
        if (str_starts(check->id, OWN_PREFIX)) {
            pin_own_check(&tables, check->id, pinned[check->observed]);
            continue;
        }
        const char *key = toml_quote(glob_escape(check->id));
        bool is_proof = result_is_answer(check) && !result_is_refused_work(check);
        buf_format(&text, "%s = \"%s\"%s%s\n", key,
                   expect_name(is_proof ? pinned[check->observed] : EXPECT_INFO),
                   is_proof ? "" : "  # ", is_proof ? "" : observed_name(check->observed));
    }
    buf_add(&text, buf_text(&tables));
    return buf_text(&text);
}
