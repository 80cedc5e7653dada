#include "scan/runtime.h"

#include "scan/mechanisms.h"

#define OPENSHELL_AUTHORITY "/run/openshell-supervisor-ca/material/ca.crt"

typedef bool (*Test)(const RuntimeFacts *facts, const char *text);

static bool has_marker(const RuntimeFacts *facts, const char *path) {
    return strings_contain(facts->markers, path);
}

static bool has_container(const RuntimeFacts *facts, const char *variable) {
    return str_eq(facts->container, str_after(variable, "container="));
}

static bool has_ancestor(const RuntimeFacts *facts, const char *name) {
    return strings_contain(facts->ancestors, name);
}

static bool has_openshell_variable(const RuntimeFacts *facts, const char *text) {
    (void)text;
    return facts->has_openshell_variable;
}

// NemoClaw's folders are on the host too, where it is installed.
static bool is_nemoclaw(const RuntimeFacts *facts, const char *path) {
    return has_marker(facts, path) &&
           (facts->has_openshell_variable || has_marker(facts, OPENSHELL_AUTHORITY));
}

static bool has_in_kernel(const RuntimeFacts *facts, const char *part) {
    return str_contains(facts->kernel_version, part) ||
           str_contains(str_lower(str_or(facts->kernel_release, "")), part);
}

static bool has_in_cgroup(const RuntimeFacts *facts, const char *part) {
    return str_contains(facts->cgroup, part);
}

static const OsMount *mount_at(const RuntimeFacts *facts, const char *target) {
    const OsMount *found = NULL;
    EACH (mount, facts->mounts)
        if (str_eq(mount->target, target) && !mount->is_covered)
            found = mount;
    return found;
}

// A container's own /etc/hostname, not any mount: the host sees those of all its containers.
static bool has_hostname_from(const RuntimeFacts *facts, const char *part) {
    const OsMount *mount = mount_at(facts, "/etc/hostname");
    return mount && str_contains(mount->root, part);
}

static bool has_root_from(const RuntimeFacts *facts, const char *folder) {
    const OsMount *root = mount_at(facts, "/");
    return root && str_eq(root->root, folder);
}

// All that is left of bubblewrap under --as-pid-1 with the host's root bound in.
static bool has_nosuid_root(const RuntimeFacts *facts, const char *text) {
    (void)text;
    const OsMount *root = mount_at(facts, "/");
    return root && root->ignores_setuid && facts->confinement.no_new_privileges;
}

static bool has_mechanism(const RuntimeFacts *facts, const char *name) {
    return strings_contain(mechanisms_of(&facts->confinement), name);
}

static bool is_openvz_guest(const RuntimeFacts *facts, const char *path) {
    return has_marker(facts, path) && !has_marker(facts, "/proc/bc"); // which only the host has
}

// The kernel leaves out of the table every mount above a process's root.
static bool lacks_root_mount(const RuntimeFacts *facts, const char *text) {
    (void)text;
    if (facts->lacks_proc) // as does a sandbox that mounts none, but that sets no_new_privs
        return facts->is_linux && !facts->confinement.no_new_privileges;
    return facts->is_linux && facts->mounts.count > 0 && !mount_at(facts, "/");
}

static const struct {
    const char *runtime;
    Test test;
    const char *kind, *text;
} signs[] = {
    {"firejail", has_ancestor, "process", "firejail"},
    {"firejail", has_container, "variable", "container=firejail"},
    {"bubblewrap", has_ancestor, "process", "bwrap"},
    {"bubblewrap", has_root_from, "root folder", "/newroot"},
    {"bubblewrap", has_nosuid_root, "mount", "a nosuid root with no_new_privs"},
    {"nemoclaw", is_nemoclaw, "file", "/usr/local/lib/nemoclaw"},
    {"nemoclaw", is_nemoclaw, "file", "/opt/nemoclaw"},
    {"openshell", has_openshell_variable, "variable", "OPENSHELL_SANDBOX"},
    {"openshell", has_marker, "file", OPENSHELL_AUTHORITY},
    {"openshell", has_ancestor, "process", "openshell-sandbox"},
    {"openshell", has_ancestor, "process", "openshell-supervisor"},
    {"gvisor", has_in_kernel, "kernel", "#1 SMP Sun Jan 10 15:06:54 PST 2016"},
    {"gvisor", has_marker, "file", "/proc/gvisor"},
    {"gvisor", has_marker, "file", "/__runsc_containers__"},
    {"nspawn", has_container, "variable", "container=systemd-nspawn"},
    {"podman", has_marker, "file", "/run/.containerenv"},
    {"podman", has_container, "variable", "container=podman"},
    {"docker", has_marker, "file", "/.dockerenv"},
    {"docker", has_hostname_from, "mount", "/docker/containers/"},
    {"docker", has_in_cgroup, "cgroup", ":/docker/"},
    {"lxc", has_container, "variable", "container=lxc"},
    {"lxc", has_in_cgroup, "cgroup", ":/lxc"},
    {"lxc", has_marker, "file", "/dev/lxd/sock"},
    {"openvz", is_openvz_guest, "file", "/proc/vz"},
    {"seatbelt", has_mechanism, "mechanism", "seatbelt"},
    {"landlock", has_mechanism, "mechanism", "landlock"},
    {"apparmor", has_mechanism, "mechanism", "apparmor"},
    {"chroot", lacks_root_mount, "mount", "no /proc, or no mount at /"},
    {"wsl", has_in_kernel, "kernel", "microsoft"},
};

Strings runtime_markers(void) {
    Strings paths = STRINGS("/proc/bc");
    EACH_ROW (sign, signs)
        if (str_eq(sign->kind, "file"))
            LIST_ADD(paths, sign->text);
    return paths;
}

Runtimes detect_runtimes(const RuntimeFacts *facts) {
    Runtimes found = {0};
    EACH_ROW (sign, signs) {
        bool is_known = found.count > 0 && str_eq(LIST_LAST(found)->name, sign->runtime);
        if (!is_known && sign->test(facts, sign->text))
            LIST_ADD(found, (Runtime){sign->runtime, str_format("%s: %s", sign->kind, sign->text)});
    }
    Strings mechanisms = mechanisms_of(&facts->confinement);
    if (found.count == 0 && mechanisms.count > 0)
        LIST_ADD(found, (Runtime){"unknown", str_format("mechanism: %s", mechanisms.items[0])});
    if (found.count == 0 && facts->container)
        LIST_ADD(found, (Runtime){"unknown", "variable: container"});
    return found;
}
