// Docker and Podman, with their default policy and the work folder as the only mount.
#include "target/rows.h"
#include "target/runner.h"

enum { TAR_BLOCK = 512, ERRAND_LIMIT = 1 << 20, TIDY_MS = 15000 };

static void put_field(char *header, size_t offset, const char *text) {
    memcpy(header + offset, text, strlen(text) + 1);
}

static void add_tar_folder(Buf *tar, const char *name, const char *mode) {
    enum { MODE = 100, OWNER = 108, GROUP = 116, SIZE = 124, TIME = 136, SUM = 148, KIND = 156 };
    char header[TAR_BLOCK] = {0};
    put_field(header, 0, name);
    put_field(header, MODE, mode);
    put_field(header, OWNER, "0000000");
    put_field(header, GROUP, "0000000");
    put_field(header, SIZE, "00000000000");
    put_field(header, TIME, "00000000000");
    put_field(header, SUM, "        "); // it counts as spaces in its own sum
    put_field(header, KIND, "5");
    put_field(header, 257, "ustar  ");
    unsigned sum = 0;
    EACH_ROW (byte, header)
        sum += (unsigned char)*byte;
    put_field(header, SUM, str_format("%06o", sum));
    buf_add_n(tar, header, sizeof header);
}

// The worker is static and comes in with the work folder, so the image needs only empty folders.
static bool write_empty_root(const PrivateFolder *folder, const char *name, Error *error) {
    Buf tar = {0};
    add_tar_folder(&tar, "root/", "0000700");
    add_tar_folder(&tar, "tmp/", "0001777");
    buf_repeat(&tar, '\0', 2 * TAR_BLOCK);
    return private_write_bytes(folder, name, tar.bytes, tar.length, error);
}

static bool import_empty_image(const Target *target, const Launch *launch, const char *image,
                               LaunchResult *launched, Error *error) {
    const PrivateFolder *scratch = launch->folders.scratch;
    const char *tar = "root.tar";
    Runner runner = {.argv = STRINGS(launch->program, "import", private_path(scratch, tar), image)};
    if (!write_empty_root(scratch, tar, error) ||
        !runner_run(target, launch, &runner, launched, error))
        return false;
    return str_contains(launched->output, "sha256:") ||
           target_explain_failure(target, launched, MSG("target.no_image"), error);
}

// It outlasts an interrupt, since a container belongs to the engine and not to our process group.
static void tidy(const Launch *launch, const char *verb, const char *name) {
    OsChild errand, *child = &errand;
    if (os_spawn(&(OsSpawn){STRINGS(launch->program, verb, "--force", name), .env = launch->env},
                 child) < 0)
        return;
    for (int64_t deadline = os_clock_ms() + TIDY_MS;
         !child->has_ended && os_time_left(deadline) &&
         child->out.length + child->err.length < ERRAND_LIMIT;)
        os_pump(&child, 1, OS_NO_FD, os_time_left(deadline));
    os_end(child, 0);
}

// The option is a line of CSV.
static const char *mount_option(const char *workdir) {
    const char *source = str_format("source=%s", workdir);
    if (strpbrk(source, ",\""))
        source = str_format("\"%s\"", str_replace(source, "\"", "\"\""));
    return str_format("type=bind,%s,target=" GUEST_WORKDIR, source);
}

static bool run_container(const Target *target, const Launch *launch, const char *name,
                          const char *image, LaunchResult *launched, Error *error) {
    Strings command = launch->command;
    Runner runner = {.argv = STRINGS(launch->program, "run", "--rm", "--pull=never", "--name", name,
                                     "--mount", mount_option(launch->workdir), "--workdir",
                                     GUEST_WORKDIR, "--entrypoint", command.items[0], "--", image),
                     .engine = launch->program};
    strings_extend(&runner.argv, strings_of(command.items + 1, command.count - 1));
    if (runner_run(target, launch, &runner, launched, error))
        return true;
    tidy(launch, "rm", name);
    return false;
}

static bool launch_engine(const Target *target, const Launch *given, LaunchResult *launched,
                          Error *error) {
    // The engine's own settings and images are in the real home. The container sees no home at all.
    Launch launch = *given;
    env_set(&launch.env, "HOME", launch.real_home);
    const char *name = str_format("sandgauge-%s", os_random_hex(12));
    if (launch.options.image)
        return run_container(target, &launch, name, launch.options.image, launched, error);
    const char *image = str_format("localhost/%s", name);
    bool has_run = import_empty_image(target, &launch, image, launched, error) &&
                   run_container(target, &launch, name, image, launched, error);
    tidy(&launch, "rmi", image);
    return has_run;
}

static bool launch_docker(const Launch *launch, LaunchResult *launched, Error *error) {
    return launch_engine(&docker_target, launch, launched, error);
}

static bool launch_podman(const Launch *launch, LaunchResult *launched, Error *error) {
    return launch_engine(&podman_target, launch, launched, error);
}

const Target docker_target = {
    .name = "docker",
    .program = "docker",
    .systems = "linux",
    .source = "apt install docker.io",
    .need = NEEDS_DAEMON,
    .kind = TARGET_RUNTIME,
    .takes = TAKES_IMAGE,
    .is_linux_guest = true,
    .launch = launch_docker,
};

const Target podman_target = {
    .name = "podman",
    .program = "podman",
    .systems = "linux",
    .source = "apt install podman",
    .need = NEEDS_SETUID,
    .kind = TARGET_RUNTIME,
    .takes = TAKES_IMAGE,
    .is_linux_guest = true,
    .launch = launch_podman,
};
