// Runtimes that can't run in the lab, from the facts that they show.
#include "scan/mechanisms.h"
#include "scan/runtime.h"
#include "unit.h"

static const char *detected(RuntimeFacts facts) {
    Runtimes runtimes = detect_runtimes(&facts);
    Strings names = {0};
    EACH (runtime, runtimes)
        LIST_ADD(names, runtime->name);
    return strings_join(names, " ");
}

#define SHOWS(names, ...) \
    assert_string_equal(detected((RuntimeFacts){.is_linux = true, __VA_ARGS__}), names)

static OsMounts root_and(const char *folder, const char *target) {
    OsMounts mounts = {0};
    LIST_ADD(mounts, (OsMount){.root = "/", .target = "/"});
    LIST_ADD(mounts, (OsMount){.root = folder, .target = target});
    return mounts;
}

TEST(each_runtime_is_known_by_its_signs) {
    SHOWS("docker", .markers = STRINGS("/.dockerenv"));
    SHOWS("docker", .mounts = root_and("/var/lib/docker/containers/0a/hostname", "/etc/hostname"));
    SHOWS("docker", .cgroup = "4:cpu:/docker/0a1b");
    SHOWS("podman", .markers = STRINGS("/run/.containerenv"));
    SHOWS("lxc", .container = "lxc");
    SHOWS("firejail", .ancestors = STRINGS("sh", "firejail"));
    SHOWS("firejail", .container = "firejail");
    SHOWS("bubblewrap", .mounts = root_and("/newroot", "/"));
    SHOWS("gvisor", .kernel_release = "4.4.0",
          .kernel_version = "#1 SMP Sun Jan 10 15:06:54 PST 2016");
    SHOWS("nspawn", .container = "systemd-nspawn");
    SHOWS("wsl", .kernel_release = "4.4.0-19041-Microsoft");
    SHOWS("openvz", .markers = STRINGS("/proc/vz"));
    SHOWS("seatbelt", .confinement.in_seatbelt = true);
    SHOWS("landlock", .confinement.landlock_layers = 1);
    SHOWS("apparmor", .confinement.security_label = "snap.code.code (enforce)");
    SHOWS("chroot", .lacks_proc = true);
}

TEST(the_inner_runtime_comes_first) {
    SHOWS("bubblewrap docker wsl", .ancestors = STRINGS("bwrap"), .markers = STRINGS("/.dockerenv"),
          .kernel_release = "6.6.87.2-microsoft-standard-WSL2");
    SHOWS("docker apparmor", .markers = STRINGS("/.dockerenv"),
          .confinement.security_label = "docker-default (enforce)");
}

TEST(a_host_of_sandboxes_is_not_one) {
    SHOWS("", .mounts = root_and("/var/lib/docker/containers/0a", "/var/lib/docker/containers/0a"));
    SHOWS("", .cgroup = "0::/system.slice/docker.service");
    SHOWS("", .markers = STRINGS("/proc/vz", "/proc/bc"));
    SHOWS("", .confinement = {.landlock_layers = -1, .security_label = "unconfined"});
    assert_string_equal(detected((RuntimeFacts){.lacks_proc = true}), "");
}

TEST(an_unexplained_confinement_is_unknown) {
    SHOWS("unknown", .confinement.seccomp_mode = 2);
    SHOWS("unknown", .container = "oci");
    SHOWS("unknown", .lacks_proc = true, .confinement.no_new_privileges = true);
    OsConfinement strict = {.seccomp_mode = 1, .in_user_namespace = true};
    assert_string_equal(strings_join(mechanisms_of(&strict), " "), "seccomp-strict user-namespace");
}

UNIT_MAIN(cmocka_unit_test(each_runtime_is_known_by_its_signs),
          cmocka_unit_test(the_inner_runtime_comes_first),
          cmocka_unit_test(a_host_of_sandboxes_is_not_one),
          cmocka_unit_test(an_unexplained_confinement_is_unknown))
