// systemd-nspawn and gVisor, which take a folder as the root file system. Ours is all but empty.
#include "base/json.h"
#include "target/rows.h"
#include "target/runner.h"

// nspawn refuses a tree with no /usr.
static bool make_root(const PrivateFolder *folder, Error *error) {
    return private_write(folder, "root/usr/lib/os-release", "ID=sandgauge\n", error) &&
           private_write(folder, "root/etc/os-release", "ID=sandgauge\n", error) &&
           private_make_folders(folder, "root/root", error) &&
           private_make_folders(folder, "root" GUEST_WORKDIR, error);
}

static const char *new_name(void) { return str_format("sandgauge-%s", os_random_hex(12)); }

static bool launch_nspawn(const Launch *launch, LaunchResult *launched, Error *error) {
    const char *root = private_path(launch->folders.scratch, "root");
    const char *source = str_replace(str_replace(launch->workdir, "\\", "\\\\"), ":", "\\:");
    // With no systemd to give it a unit of its own, it stays in ours.
    Strings argv = STRINGS(launch->program, "--quiet", "--register=no", "--pipe",
                           os_is_folder("/run/systemd/system") ? NULL : "--keep-unit", "--machine",
                           new_name(), "--directory", root, "--bind",
                           str_format("%s:" GUEST_WORKDIR, source), "--chdir", GUEST_WORKDIR, "--");
    return make_root(launch->folders.scratch, error) &&
           runner_run_command(&nspawn_target, launch, argv, launched, error);
}

static json_t *mount_of(const char *destination, const char *type, const char *source) {
    return json_pack("{ss ss so}", "destination", destination, "type", type, "source",
                     json_text(source));
}

// What `runsc spec` writes, with our command and the work folder.
static json_t *oci_config(const Launch *launch) {
    json_t *kept = json_texts(STRINGS("CAP_AUDIT_WRITE", "CAP_KILL", "CAP_NET_BIND_SERVICE"));
    json_t *process =
        json_pack("{s{sisi} so s[s] ss s{sosososo}}", "user", "uid", 0, "gid", 0, "args",
                  json_texts(launch->command), "env", "PATH=/usr/local/bin:/usr/bin:/bin", "cwd",
                  GUEST_WORKDIR, "capabilities", "bounding", kept, "effective", kept, "inheritable",
                  kept, "permitted", kept);
    json_t *mounts = json_pack(
        "[oooo]", mount_of("/proc", "proc", "proc"), mount_of("/dev", "tmpfs", "tmpfs"),
        mount_of("/sys", "sysfs", "sysfs"), mount_of(GUEST_WORKDIR, "bind", launch->workdir));
    return json_pack("{ss so s{sssb} so s{s[{ss}{ss}{ss}{ss}{ss}]}}", "ociVersion", "1.0.0",
                     "process", process, "root", "path", "root", "readonly", true, "mounts", mounts,
                     "linux", "namespaces", "type", "pid", "type", "network", "type", "ipc", "type",
                     "uts", "type", "mount");
}

// A bundle's network is its own and empty, unless an engine wires it up; and rootless has no other.
static bool launch_gvisor(const Launch *launch, LaunchResult *launched, Error *error) {
    const PrivateFolder *bundle = launch->folders.scratch;
    Runner runner = {.argv = STRINGS(launch->program, "--rootless", "--network=none",
                                     "--ignore-cgroups", "--root", private_path(bundle, "state"),
                                     "run", "--bundle", private_path(bundle, "."), new_name()),
                     .engine = launch->program};
    return make_root(bundle, error) &&
           private_write(bundle, "config.json", json_pretty(oci_config(launch)), error) &&
           runner_run(&gvisor_target, launch, &runner, launched, error);
}

const Target nspawn_target = {
    .name = "nspawn",
    .program = "systemd-nspawn",
    .systems = "linux",
    .source = "apt install systemd-container",
    .kind = TARGET_RUNTIME,
    .need = NEEDS_ROOT,
    .launch = launch_nspawn,
};

const Target gvisor_target = {
    .name = "gvisor",
    .program = "runsc",
    .systems = "linux",
    .source = "apt install runsc",
    .kind = TARGET_RUNTIME,
    .launch = launch_gvisor,
};
