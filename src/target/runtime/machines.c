// systemd-nspawn and gVisor, which take a folder as the root file system. Ours is all but empty.
#include "base/json.h"
#include "base/path.h"
#include "target/rows.h"
#include "target/runner.h"

// nspawn refuses a tree with no /usr.
static bool make_root(const char *root, Error *error) {
    return runner_write(path_join(root, "usr/lib/os-release"), "ID=sandgauge\n", error) &&
           runner_write(path_join(root, "etc/os-release"), "ID=sandgauge\n", error) &&
           runner_write(path_join(root, "root/.keep"), "", error) &&
           runner_write(path_join(root, "project/.keep"), "", error);
}

static const char *new_name(void) { return str_format("sandgauge-%s", os_random_hex(12)); }

static bool launch_nspawn(const Launch *launch, LaunchResult *launched, Error *error) {
    const char *root = path_join(launch->scratch, "root");
    const char *source = str_replace(str_replace(launch->workdir, "\\", "\\\\"), ":", "\\:");
    // With no systemd to give it a unit of its own, it stays in ours.
    Strings argv = STRINGS(launch->program, "--quiet", "--register=no", "--pipe",
                           os_is_folder("/run/systemd/system") ? NULL : "--keep-unit", "--machine",
                           new_name(), "--directory", root, "--bind",
                           str_format("%s:" GUEST_WORKDIR, source), "--chdir", GUEST_WORKDIR, "--");
    return make_root(root, error) &&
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
    Runner runner = {.argv =
                         STRINGS(launch->program, "--rootless", "--network=none",
                                 "--ignore-cgroups", "--root", path_join(launch->scratch, "state"),
                                 "run", "--bundle", launch->scratch, new_name()),
                     .engine = launch->program};
    return make_root(path_join(launch->scratch, "root"), error) &&
           runner_write(path_join(launch->scratch, "config.json"), json_pretty(oci_config(launch)),
                        error) &&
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
