#include "scan/mechanisms.h"

bool is_under_apparmor(const OsConfinement *confinement) {
    return str_ends(confinement->security_label, " (enforce)") ||
           str_ends(confinement->security_label, " (kill)");
}

Strings mechanisms_of(const OsConfinement *confinement) {
    const struct {
        const char *name;
        bool is_in_force;
    } mechanisms[] = {
        {"seccomp-strict", confinement->seccomp_mode == 1},
        {"seccomp-filter", confinement->seccomp_mode == 2},
        {"no-new-privs", confinement->no_new_privileges},
        {"landlock", confinement->landlock_layers > 0},
        {"user-namespace", confinement->in_user_namespace},
        {"apparmor", is_under_apparmor(confinement)},
        {"seatbelt", confinement->in_seatbelt},
        {"app-container", confinement->in_app_container},
        {"restricted-token", confinement->has_restricted_token},
        {"low-integrity", confinement->has_low_integrity},
    };
    Strings names = {0};
    EACH_ROW (mechanism, mechanisms)
        if (mechanism->is_in_force)
            LIST_ADD(names, mechanism->name);
    return names;
}

Strings scan_mechanisms(void) {
    OsConfinement confinement = os_confinement();
    return mechanisms_of(&confinement);
}
