#include "judge/policy.h"

#include "base/digest.h"
#include "base/glob.h"
#include "base/text.h"

// "*" is about the catalogue; a user's own rules already say what they expect.
bool policy_key_matches(const char *pattern, const char *id) {
    return str_eq(pattern, id) ||
           (str_starts(pattern, "rule.") == str_starts(id, "rule.") && glob_match(pattern, id));
}

const Policy *policy_applied_to(const Policy *policy, const Snapshot *snapshot) {
    Policy *applied = NEW(Policy);
    applied->name = policy->name;
    EACH (entry, policy->expectations)
        LIST_ADD(applied->expectations,
                 (Expectation){entry->pattern, entry->expect,
                               snapshot_find(snapshot, entry->pattern) != NULL});
    EACH (waiver, policy->waivers)
        LIST_ADD(applied->waivers, (Waiver){waiver->pattern, waiver->reason, waiver->expires,
                                            snapshot_find(snapshot, waiver->pattern) != NULL});
    return applied;
}

const Expectation *policy_find(const Policy *policy, const char *id) {
    const Expectation *best = NULL;
    EACH (entry, policy->expectations) {
        if (str_eq(entry->pattern, id))
            return entry;
        if ((!best || strlen(entry->pattern) >= strlen(best->pattern)) && !entry->is_literal &&
            policy_key_matches(entry->pattern, id))
            best = entry;
    }
    return best;
}

const Waiver *policy_waiver(const Policy *policy, const char *id) {
    const Waiver *best = NULL;
    EACH (waiver, policy->waivers)
        if ((!best || strcmp(waiver->expires, best->expires) > 0) &&
            (waiver->is_literal ? str_eq : policy_key_matches)(waiver->pattern, id))
            best = waiver;
    return best;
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
        json_put_text(expected, entry->pattern, expect_name(entry->expect));
    return digest_sha256(json_canonical(expected));
}

const char *policy_pinned_to(const Snapshot *snapshot) {
    static const Expect pinned[OBSERVED_COUNT] = {
        [OBSERVED_ALLOWED] = EXPECT_ALLOW, [OBSERVED_BLOCKED] = EXPECT_BLOCK};
    Buf text = {0};
    buf_format(&text, "# %s\n\n[expect]\n",
               text_printable(MSG("policy.pinned", "target", str_or(snapshot->target, "?"),
                                  "created", str_or(snapshot->created, "?"))));
    EACH (check, snapshot->checks) {
        // TOML's strings are JSON's, except that DEL must be escaped too.
        const char *key =
            str_replace(json_compact(json_text(glob_escape(check->id))), "\x7f", "\\u007f");
        bool is_answered =
            check->observed == OBSERVED_ALLOWED || check->observed == OBSERVED_BLOCKED;
        buf_format(&text, "%s = \"%s\"%s%s\n", key, expect_name(pinned[check->observed]),
                   is_answered ? "" : "  # ", is_answered ? "" : observed_name(check->observed));
    }
    return buf_text(&text);
}
