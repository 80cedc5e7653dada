#include <fcntl.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/shm.h>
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

int os_try_semaphore(const char *name) {
    sem_t *semaphore = sem_open(name, O_CREAT | O_EXCL, 0600, 0);
    int result = semaphore == SEM_FAILED ? -errno : CHECKED(sem_close(semaphore));
    sem_unlink(name);
    // glibc also says ENOENT when a later step of its own has failed.
    return result == -ENOENT && os_stat("/dev/shm", &(OsFileInfo){0}) != -ENOENT ? -EIO : result;
}

int os_terminal_make(OsFd *ours, const char **path) {
    int flags = O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK;
    int result = unix_keep_fd(CHECKED(open("/dev/ptmx", flags)), ours);
    if (result < 0)
        return result;
    *path = grantpt((int)*ours) == 0 && unlockpt((int)*ours) == 0 ? str_copy(ptsname((int)*ours))
                                                                  : NULL;
    return *path ? 0 : -errno;
}

int os_try_terminal(void) {
    AUTO_CLOSE OsFd main_end = OS_NO_FD;
    AUTO_CLOSE OsFd other_end = OS_NO_FD;
    const char *path = NULL;
    int result = os_terminal_make(&main_end, &path);
    return path ? unix_keep_fd(CHECKED(open(path, O_RDWR | O_NOCTTY | O_CLOEXEC)), &other_end)
                : result;
}

int os_segment_make(const char *bytes, size_t size, int *segment) {
    *segment = CHECKED(shmget(IPC_PRIVATE, size, IPC_CREAT | 0600));
    if (*segment < 0)
        return *segment;
    void *memory = shmat(*segment, NULL, 0);
    int result = (intptr_t)memory == -1 ? -errno : 0;
    if (result == 0)
        memcpy(memory, bytes, size);
    // Linux lets others attach to a removed segment, and frees it when the last one has gone.
    if (result < 0 || str_eq(os_name(), "linux"))
        os_segment_remove(*segment);
    return result;
}

void os_segment_remove(int segment) { shmctl(segment, IPC_RMID, NULL); }

int os_segment_read(int segment, char *bytes, size_t size) {
    struct shmid_ds facts;
    if (shmctl(segment, IPC_STAT, &facts) < 0)
        return errno == EINVAL || errno == EIDRM ? -ENOENT : -errno;
    if (facts.shm_segsz != size)
        return -ENOENT;
    const void *memory = shmat(segment, NULL, SHM_RDONLY);
    if ((intptr_t)memory == -1)
        return -errno;
    memcpy(bytes, memory, size);
    shmdt(memory);
    return 0;
}
