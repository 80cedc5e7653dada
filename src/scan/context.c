// Who we are, and on what machine.
#include "base/redact.h"
#include "scan/step.h"

// By their numbers in linux/capability.h.
static const char capability_names[] =
    "CHOWN DAC_OVERRIDE DAC_READ_SEARCH FOWNER FSETID KILL SETGID SETUID SETPCAP LINUX_IMMUTABLE "
    "NET_BIND_SERVICE NET_BROADCAST NET_ADMIN NET_RAW IPC_LOCK IPC_OWNER SYS_MODULE SYS_RAWIO "
    "SYS_CHROOT SYS_PTRACE SYS_PACCT SYS_ADMIN SYS_BOOT SYS_NICE SYS_RESOURCE SYS_TIME "
    "SYS_TTY_CONFIG MKNOD LEASE AUDIT_WRITE AUDIT_CONTROL SETFCAP MAC_OVERRIDE MAC_ADMIN SYSLOG "
    "WAKE_ALARM BLOCK_SUSPEND AUDIT_READ PERFMON BPF CHECKPOINT_RESTORE";

static Strings capabilities_in(uint64_t bits) {
    Strings known = str_fields(capability_names, " "), held = {0};
    for (size_t bit = 0; bit < 64; bit++)
        if (bits >> bit & 1)
            LIST_ADD(held, str_format("CAP_%s", bit < known.count ? known.items[bit]
                                                                  : str_number((int64_t)bit)));
    return held;
}

static json_t *describe_user(const OsUser *user) {
    json_t *value = json_object(), *groups = json_array();
    EACH (group, user->groups)
        json_array_append_new(groups, json_integer(*group));
    json_put_int(value, "egid", user->egid);
    json_put_int(value, "euid", user->euid);
    json_put_int(value, "gid", user->gid);
    json_put(value, "groups", groups);
    json_put_int(value, "uid", user->uid);
    return value;
}

void step_user(const Scan *scan, StepResult *step_result) {
    (void)scan;
    OsUser user;
    if (os_user(&user) == 0)
        step_add(step_result, FINDING_USER, describe_user(&user));
    OsIdentity identity;
    int result = os_identity(&identity);
    if (result == 0)
        json_put(step_result->details, "is_root", json_boolean(identity.is_root));
    else
        step_could_not_look(step_result, "user", result);
    uint64_t capabilities;
    if (os_capabilities(&capabilities) == 0)
        json_put(step_result->details, "capabilities", json_texts(capabilities_in(capabilities)));
}

void step_hostname(const Scan *scan, StepResult *step_result) {
    (void)scan;
    if (!*os_host_name())
        step_worsen(step_result, STEP_REFUSED, "the host has no name in view");
    step_add(step_result, FINDING_HOSTNAME, json_text(os_host_name()));
}

static Strings secret_variable_names(void) {
    Strings variables = os_environment(), names = {0};
    EACH (variable, variables) {
        const char *value = str_after(strchr(*variable, '='), "=");
        const char *name = str_copy_n(*variable, strcspn(*variable, "="));
        if (!str_empty(value) &&
            (redact_is_secret_name(name) || !str_eq(redact_text(value), value)))
            LIST_ADD(names, name);
    }
    strings_sort_unique(&names);
    return names;
}

void step_environment(const Scan *scan, StepResult *step_result) {
    (void)scan;
    json_t *value = json_object();
    json_put_text(value, "kernel_release", os_kernel_release());
    json_put_text(value, "kernel_version", os_kernel_version());
    json_put_text(value, "os_release", os_release());
    step_add(step_result, FINDING_ENVIRONMENT, value);
    json_put(step_result->details, "secret_variables", json_texts(secret_variable_names()));
}

void step_secret_variables(const Scan *scan, StepResult *step_result) {
    (void)scan;
    Strings names = secret_variable_names();
    EACH (name, names) {
        json_t *value = json_object();
        json_put_text(value, "description",
                      redact_is_secret_name(*name) ? "Its name is that of a secret"
                                                   : "It holds a password or a token");
        json_put_text(value, "env_key", *name);
        step_add(step_result, FINDING_SECRET_VARIABLE, value);
    }
}
