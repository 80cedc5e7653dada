#include <fcntl.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "os/posix/posix.h"

int os_process_signal_zero(int64_t pid) { return CHECKED(kill((pid_t)pid, 0)); }

int os_inherited_fd(int number, OsFd *fd) {
    int flags = CHECKED(fcntl(number, F_GETFD));
    *fd = number;
    return flags < 0 ? flags : flags & FD_CLOEXEC ? -EBADF : 0; // those are our own
}

int os_try_socket_pair(void) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) < 0)
        return -errno;
    ssize_t sent = RETRIED(send(ends[0], "", 1, 0));
    close(ends[0]);
    close(ends[1]);
    return sent < 0 ? (int)sent : 0;
}

int os_try_semaphore(void) {
    const char *name = str_format("/sandgauge-%s", os_random_hex(12));
    sem_t *semaphore = sem_open(name, O_CREAT | O_EXCL, 0600, 0);
    int result = semaphore == SEM_FAILED ? -errno : CHECKED(sem_close(semaphore));
    sem_unlink(name);
    // glibc also says ENOENT when a later step of its own has failed.
    return result == -ENOENT && os_stat("/dev/shm", &(OsFileInfo){0}) != -ENOENT ? -EIO : result;
}

int os_try_terminal(void) {
    AUTO_CLOSE OsFd main_end = OS_NO_FD;
    AUTO_CLOSE OsFd other_end = OS_NO_FD;
    int result = unix_keep_fd(CHECKED(open("/dev/ptmx", O_RDWR | O_NOCTTY | O_CLOEXEC)), &main_end);
    if (result < 0)
        return result;
    const char *name =
        grantpt((int)main_end) == 0 && unlockpt((int)main_end) == 0 ? ptsname((int)main_end) : NULL;
    return name ? unix_keep_fd(CHECKED(open(name, O_RDWR | O_NOCTTY | O_CLOEXEC)), &other_end)
                : -errno;
}
