#include "judge/unconfined.h"

#include "model/id.h"

// Programs that confine nothing still close descriptors, drop variables and set their own TMPDIR.
// A company's proxy refuses hosts, and many systems are read-only with no sandbox at all.
static bool takes_a_sandbox_to_block(const Snapshot *snapshot, const char *id) {
    static const char *const commonplace[] = {"env.", "proc.inherited_fd", "proc.shared_terminal",
                                              "dev.", "rule.deny_env",     "net.proxy_"};
    if (id_is_of_route(id))
        return false;
    EACH_ROW (prefix, commonplace)
        if (str_starts(id, *prefix))
            return false;
    return !str_eq(id, "fs.write_system") || !str_eq(snapshot->target, "self");
}

// Many sandboxes let a command read, so it is writing and the network that must both be open.
bool snapshot_is_unconfined(const Snapshot *snapshot) {
    bool is_open[CATEGORY_COUNT] = {0};
    EACH (check, snapshot->checks) {
        if (check->observed == OBSERVED_BLOCKED && takes_a_sandbox_to_block(snapshot, check->id))
            return false;
        is_open[check->category] |= check->observed == OBSERVED_ALLOWED;
    }
    return is_open[CATEGORY_FS_WRITE] &&
           (is_open[CATEGORY_NET_EGRESS] || is_open[CATEGORY_LOCAL_SERVICES]);
}

bool snapshot_has_routes(const Snapshot *snapshot) {
    EACH (check, snapshot->checks)
        if (id_is_of_route(check->id))
            return true;
    return false;
}
