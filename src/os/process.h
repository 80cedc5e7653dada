// Starting, watching and ending our own child processes. See os.h for the conventions.
#pragma once

#include "os/net.h"

enum { OS_CONTROLLING_TERMINAL = -2 };

typedef struct {
    OsFd fd;
    int number; // as the child sees it; or OS_CONTROLLING_TERMINAL, for a terminal that it gets so
} OsInherited;
typedef LIST(OsInherited) OsInheritedList;

typedef struct {
    Strings argv;       // the first is looked up in our own PATH unless it has a slash
    Strings env;        // the whole environment, as NAME=value
    const char *folder; // or NULL for ours
    OsInheritedList inherited;
    bool hold_input; // its standard input stays open until it is ended; else it is empty
    // All that it starts ends when it does, or when we do, even if we are killed. On macOS that
    // holds only for its process group. It costs a process, whose id is then the child's `pid`.
    bool has_keeper;
    bool outlives_us;  // it goes on when we end without os_end
    const char *title; // or NULL: its first argument as others see it. Not on Windows
} OsSpawn;

typedef struct {
    int64_t pid;
    Buf out, err; // all that it has printed so far
    bool has_ended;
    int exit_code; // when `signal` is 0
    int signal;
    OsFd pipes[3];
    intptr_t handles[2]; // for the system's own use
} OsChild;

// Starts it as the leader of a new process group (on Windows, in a job).
int os_spawn(const OsSpawn *spawn, OsChild *child);
// The same for a copy of this process, which exits with what `work` returns. -ENOSYS on Windows.
int os_fork(int (*work)(void *), void *context, OsChild *child);
// Waits until a child prints or ends, `socket` (or OS_NO_FD) can be read, an interrupt comes or
// the time is up, and updates the children. Each call reads a bounded amount. 1 if the socket is
// ready.
int os_pump(OsChild *const *children, size_t count, OsSocket socket, int timeout_ms);
// Ends its whole group, politely for up to `grace_ms`, and releases it. Call it for every child.
void os_end(OsChild *child, int grace_ms);

// The absolute path of a program, or NULL.
const char *os_find_program(const char *name);
// The first descriptor number from `least` up that our own parent didn't hand down.
int os_unused_number(int least);

// From now on SIGINT, SIGTERM and SIGHUP only set a flag, so that we can clean up.
void os_catch_interrupts(void);
bool os_interrupted(void);
// Stops catching them; if one came, dies of it.
void os_release_interrupts(void);

// Zeroed memory that os_isolate's copy of this process shares with it, or NULL.
void *os_shared_memory(size_t size);
typedef enum { OS_RETURNED, OS_REFUSED_CALL, OS_CRASHED } OsEnding;
// Runs `work` in a copy of this process where there can be one, so that its death (by a seccomp
// filter: OS_REFUSED_CALL) is not ours.
OsEnding os_isolate(void (*work)(void *), void *context);
// Starts `work` in a copy of this process, which shares only os_shared_memory with it. Where there
// can be no copy, it runs the work here and now, and returns 0.
int64_t os_start_copy(void (*work)(void *), void *context);
// Waits for that copy, and ends it when the time is up. Anything but OS_RETURNED means that it is
// known to have died by itself. Does nothing for 0.
OsEnding os_await_copy(int64_t copy, int timeout_ms);

// The same on every system (os/common.c): runs it to its end. -ETIMEDOUT, -EINTR, or -EFBIG when it
// prints more than `output_limit`.
int os_run(const OsSpawn *spawn, int timeout_ms, size_t output_limit, OsChild *child);
