// Shared by the Windows files.
#pragma once

#define WIN32_LEAN_AND_MEAN
#define FD_SETSIZE 1024
#include <winsock2.h>

#include <windows.h>
#include <ws2tcpip.h>

#include "os/os.h"
#include "os/windows_text.h"

// Neither pipes nor jobs can be waited for together with sockets, so they are looked at this often.
enum { WIN_POLL_MS = 2 };

// Our negative errno for a Windows or Winsock code.
int win_error(DWORD code);
static inline int win_last_error(void) { return win_error(GetLastError()); }
static inline int win_checked(BOOL succeeded) { return succeeded ? 0 : win_last_error(); }

wchar_t *win_wide(const char *text);
const char *win_text(const wchar_t *wide);
const char *win_our_path(const wchar_t *wide);
// With backslashes, and absolute with \\?\ in front if it is too long to work otherwise.
wchar_t *win_path(const char *path);

// NOLINTNEXTLINE(performance-no-int-to-ptr): an OsFd is a handle here
static inline HANDLE win_handle(OsFd fd) { return (HANDLE)fd; }
// Stores what CreateFile or OpenProcess gave, and returns 0 or the error.
int win_keep(HANDLE handle, OsFd *fd);
int win_open(const char *path, DWORD access, DWORD flags, OsFd *fd); // a file or a folder

typedef struct {
    const char *name;
    OsFileKind kind;
} WinEntry;
typedef LIST(WinEntry) WinEntries;
int win_list_folder(const char *path, WinEntries *entries);

// GetTokenInformation for this process, in the arena; NULL with the last error set.
void *win_token(TOKEN_INFORMATION_CLASS class);
// The variables of a child that is to have `env`, as CreateProcess takes them.
wchar_t *win_environment_block(Strings env);
void win_start_console(void);
int win_write_console(HANDLE console, const void *bytes, size_t length);
const char *win_address_text(int family, const void *address);

// Named pipes, which net.c passes off as sockets.
bool pipe_is(OsSocket socket);
OsSocket pipe_new(void);
void pipe_close(OsSocket socket);
int pipe_connect(OsSocket socket, const char *name);
int pipe_listen(OsSocket socket, OsAddress address);
int pipe_accept(OsSocket listener, OsSocket *socket);
bool pipe_can_be_read(OsSocket socket);
int pipe_send(OsSocket socket, const void *bytes, int length); // how many; -EAGAIN for none
ptrdiff_t pipe_receive(OsSocket socket, void *bytes, size_t size);
