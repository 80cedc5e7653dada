// Named pipes as stream sockets. Each client takes an instance of a pipe for itself, so a listener
// is several instances, and what a client wrote waits in its own until it is accepted.
#include <stdlib.h>

#include "os/windows/win.h"

#include <sddl.h>

enum { BACKLOG = 16, BUFFER_SIZE = 16 * 1024, LONGEST_NAME = 256 };
static const OsSocket pipe_mark = (OsSocket)1 << 62; // which no socket or address has

typedef struct {
    OsFd ends[BACKLOG];         // a connection has only the first
    wchar_t name[LONGEST_NAME]; // empty for a connection
    bool is_for_everyone;
} Pipe;

// NOLINTNEXTLINE(performance-no-int-to-ptr): a marked socket is a pointer
static Pipe *pipe_of(OsSocket socket) { return (Pipe *)(socket & ~pipe_mark); }

bool pipe_is(OsSocket socket) { return socket > 0 && socket & pipe_mark; }

OsSocket pipe_new(void) {
    Pipe *pipe = calloc(1, sizeof *pipe); // a socket may outlive the current arena
    if (!pipe)
        return OS_NO_FD;
    EACH_ROW (end, pipe->ends)
        *end = OS_NO_FD;
    return (OsSocket)pipe | pipe_mark;
}

void pipe_close(OsSocket socket) {
    EACH_ROW (end, pipe_of(socket)->ends)
        os_close(end);
    free(pipe_of(socket));
}

// Takes a bare name, or one with \\.\pipe\ or //./pipe/ in front.
static wchar_t *full_name(const char *name) {
    static const char prefix[] = "//./pipe/";
    if (str_starts(str_lower(str_replace(name, "\\", "/")), prefix))
        name += strlen(prefix);
    return win_wide(str_format("\\\\.\\pipe\\%s", name));
}

// The server may learn who we are, but may not act as us.
int pipe_connect(OsSocket socket, const char *name) {
    DWORD access = GENERIC_READ | FILE_WRITE_DATA | FILE_WRITE_ATTRIBUTES;
    return win_keep(CreateFileW(full_name(name), access, 0, NULL, OPEN_EXISTING,
                                SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION, NULL),
                    &pipe_of(socket)->ends[0]);
}

// Open to every user who has signed in, as the SSH agent's is: the default list would keep out a
// sandbox's own account, and so pass for a block that the real pipe doesn't have.
#define USUAL_ACCESS L"D:(A;;GA;;;SY)(A;;GA;;;OW)(A;;GRGW;;;AU)"

static int add_instance(const Pipe *pipe, DWORD flags, OsFd *end) {
    SECURITY_ATTRIBUTES access = {.nLength = sizeof access};
    if (!ConvertStringSecurityDescriptorToSecurityDescriptorW(
            pipe->is_for_everyone ? USUAL_ACCESS L"(A;;GRGW;;;WD)" : USUAL_ACCESS, SDDL_REVISION_1,
            &access.lpSecurityDescriptor, NULL))
        return win_last_error();
    int result = win_keep(CreateNamedPipeW(pipe->name, PIPE_ACCESS_DUPLEX | flags,
                                           PIPE_REJECT_REMOTE_CLIENTS, PIPE_UNLIMITED_INSTANCES,
                                           BUFFER_SIZE, BUFFER_SIZE, 0, &access),
                          end);
    LocalFree(access.lpSecurityDescriptor);
    return result;
}

int pipe_listen(OsSocket socket, OsAddress address) {
    Pipe *pipe = pipe_of(socket);
    const wchar_t *wide = full_name(address.name);
    pipe->is_for_everyone = address.is_for_everyone;
    if (wcslen(wide) >= LONGEST_NAME)
        return -ENAMETOOLONG;
    wcscpy(pipe->name, wide);
    // Another instance of someone else's pipe would take that one's clients.
    if (WaitNamedPipeW(wide, 1) || GetLastError() == ERROR_SEM_TIMEOUT)
        return -EADDRINUSE;
    int result = add_instance(pipe, FILE_FLAG_FIRST_PIPE_INSTANCE, &pipe->ends[0]);
    for (size_t i = 1; result == 0 && i < BACKLOG; i++)
        result = add_instance(pipe, 0, &pipe->ends[i]);
    return result;
}

// An instance that is still listening fails with ERROR_BAD_PIPE.
static OsFd *instance_with_client(Pipe *pipe) {
    EACH_ROW (end, pipe->ends)
        if (PeekNamedPipe(win_handle(*end), NULL, 0, NULL, &(DWORD){0}, NULL) ||
            GetLastError() == ERROR_BROKEN_PIPE)
            return end;
    return NULL;
}

int pipe_accept(OsSocket listener, OsSocket *socket) {
    OsFd *end = instance_with_client(pipe_of(listener));
    *socket = end ? pipe_new() : OS_NO_FD;
    if (*socket == OS_NO_FD)
        return end ? -ENOMEM : -EAGAIN;
    pipe_of(*socket)->ends[0] = *end;
    add_instance(pipe_of(listener), 0, end);
    return 0;
}

bool pipe_can_be_read(OsSocket socket) {
    Pipe *pipe = pipe_of(socket);
    DWORD waiting;
    if (pipe->name[0])
        return instance_with_client(pipe) != NULL;
    return !PeekNamedPipe(win_handle(pipe->ends[0]), NULL, 0, NULL, &waiting, NULL) || waiting > 0;
}

int pipe_send(OsSocket socket, const void *bytes, int length) {
    HANDLE end = win_handle(pipe_of(socket)->ends[0]);
    DWORD count, step = length < BUFFER_SIZE ? (DWORD)length : BUFFER_SIZE;
    if (!SetNamedPipeHandleState(end, &(DWORD){PIPE_NOWAIT}, NULL, NULL) ||
        !WriteFile(end, bytes, step, &count, NULL))
        return win_last_error();
    return count > 0 ? (int)count : -EAGAIN;
}

ptrdiff_t pipe_receive(OsSocket socket, void *bytes, size_t size) {
    return os_read(pipe_of(socket)->ends[0], bytes, size);
}
