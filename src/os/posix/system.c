#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/random.h>
#include <sys/utsname.h>
#include <time.h>

#include "os/posix/posix.h"

extern char **environ; // NOLINT(readability-redundant-declaration): macOS declares it nowhere

Strings os_start(int argc, char **argv) {
    // A closed standard stream's number would go to the next file that we open.
    for (int stream = 0; stream < 3; stream++)
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
            open("/", O_RDONLY);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); // ignored, it would make our children's endings unknowable
    return strings_of((const char *const *)argv, (size_t)argc);
}

const char *os_arch(void) {
    struct utsname names;
    return uname(&names) == 0 ? str_copy(names.machine) : "";
}

const char *os_kernel_release(void) {
    struct utsname names;
    return uname(&names) == 0 ? str_copy(names.release) : "";
}

const char *os_program_suffix(void) { return ""; }

const char *os_given_path(const char *path) { return path; }

const char *os_env(const char *name) { return getenv(name); }

Strings os_environment(void) {
    Strings variables = {0};
    for (char **entry = environ; entry && *entry; entry++)
        LIST_ADD(variables, *entry);
    return variables;
}

const char *os_home(void) { return str_empty(os_env("HOME")) ? os_account_home() : os_env("HOME"); }

const char *os_shared_temp_folder(void) { return "/tmp"; }

const char *os_temp_folder(void) { return str_or(os_env("TMPDIR"), os_shared_temp_folder()); }

void os_random(void *bytes, size_t size) {
    if (getentropy(bytes, size) == 0)
        return;
    AUTO_CLOSE OsFd device = OS_NO_FD;
    if (os_open("/dev/urandom", OS_READ, &device) == 0 && os_read(device, bytes, size) > 0)
        return;
    // A sandbox may refuse both. Names made there need only differ from each other.
    static uint64_t calls;
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    for (size_t i = 0; i < size; i++) {
        uint64_t state[] = {calls++, (uint64_t)now.tv_sec, (uint64_t)now.tv_nsec,
                            (uint64_t)getpid()};
        ((unsigned char *)bytes)[i] = (unsigned char)(bytes_hash(state, sizeof state) >> 32);
    }
}

int64_t os_clock_ms(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void os_sleep(int milliseconds) {
    nanosleep(&(struct timespec){milliseconds / 1000, (long)(milliseconds % 1000) * 1000000}, NULL);
}

int os_processor_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (int)count : 1;
}

int os_terminal_width(int stream) {
    struct winsize size = {0};
    if (!isatty(stream))
        return 0;
    return ioctl(stream, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 100;
}
