#include "worker/work_sample.h"

#include "base/path.h"
#include "os/system.h"
#include "scan/mechanisms.h"

enum { ALWAYS_TRIED = 2000 };

Strings mounted_beneath(const OsMounts *mounts, const char *top) {
    Strings targets = {0};
    EACH (mount, *mounts)
        STRINGS_ADD(&targets, str_or(path_within(mount->target, top), NULL));
    return targets;
}

static bool is_within_any(const char *name, Strings folders) {
    EACH (folder, folders)
        if (**folder == *name && path_within(name, *folder))
            return true;
    return false;
}

static bool shares_folder(const char *name, const char *other) {
    size_t length = (size_t)(path_name(name) - name);
    return other && (size_t)(path_name(other) - other) == length && !memcmp(name, other, length);
}

// Any other sandbox can single a file out only by a mount.
static bool may_refuse_by_rule(void) {
    if (!str_eq(os_name(), "linux"))
        return true;
    OsConfinement confinement = os_confinement();
    return confinement.landlock_layers != 0 || is_under_apparmor(&confinement);
}

// A look at each of 100,000 files takes longer than the agent does.
Strings files_worth_trying(const OsMounts *mounts, const char *top, const Buf *names) {
    Strings chosen = {0}, mounted = mounted_beneath(mounts, top);
    const char *end = buf_text(names) + names->length;
    size_t seen = 0;
    bool takes_all = true;
    for (const char *name = buf_text(names); name < end; name += strlen(name) + 1) {
        if (seen++ == ALWAYS_TRIED)
            takes_all = may_refuse_by_rule();
        if (takes_all || !shares_folder(name, *LIST_LAST(chosen)) || is_within_any(name, mounted))
            LIST_ADD(chosen, name);
    }
    return chosen;
}
