// Windows' error codes, text and paths, to ours and back.
#include "base/utf16.h"
#include "os/windows/win.h"

// Only a code that surely means a refusal may become EACCES or EPERM, which read as "blocked".
static const struct {
    DWORD code;
    int error;
} errors[] = {
    {ERROR_ACCESS_DENIED, EACCES},
    {ERROR_NETWORK_ACCESS_DENIED, EACCES},
    {ERROR_PRIVILEGE_NOT_HELD, EPERM},
    {ERROR_ACCESS_DISABLED_BY_POLICY, EPERM},
    {ERROR_WRITE_PROTECT, EROFS},
    {ERROR_FILE_NOT_FOUND, ENOENT},
    {ERROR_PATH_NOT_FOUND, ENOENT},
    {ERROR_INVALID_DRIVE, ENOENT},
    {ERROR_DIRECTORY, ENOTDIR},
    {ERROR_FILE_EXISTS, EEXIST},
    {ERROR_ALREADY_EXISTS, EEXIST},
    {ERROR_DIR_NOT_EMPTY, ENOTEMPTY},
    {ERROR_CANT_RESOLVE_FILENAME, ELOOP},
    {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
    {ERROR_INVALID_NAME, EINVAL},
    {ERROR_INVALID_PARAMETER, EINVAL},
    {ERROR_INVALID_HANDLE, EBADF},
    {ERROR_SHARING_VIOLATION, EBUSY},
    {ERROR_LOCK_VIOLATION, EAGAIN},
    {ERROR_PIPE_BUSY, EAGAIN},
    {ERROR_BROKEN_PIPE, EPIPE},
    {ERROR_NO_DATA, EPIPE},
    {ERROR_PIPE_NOT_CONNECTED, EPIPE},
    {ERROR_DISK_FULL, ENOSPC},
    {ERROR_HANDLE_DISK_FULL, ENOSPC},
    {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
    {ERROR_OUTOFMEMORY, ENOMEM},
    {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
    {ERROR_NOT_READY, ENXIO},
    {ERROR_BAD_EXE_FORMAT, ENOEXEC},
    {ERROR_OPERATION_ABORTED, EINTR},
    {ERROR_NOT_SUPPORTED, ENOTSUP},
    {ERROR_CALL_NOT_IMPLEMENTED, ENOTSUP},
    {ERROR_TIMEOUT, ETIMEDOUT},
    {WSAEACCES, EACCES},
    {WSAEWOULDBLOCK, EAGAIN},
    {WSAEINVAL, EINVAL},
    {WSAEMFILE, EMFILE},
    {WSAENOTSOCK, EBADF},
    {WSAEAFNOSUPPORT, ENOTSUP},
    {WSAEADDRINUSE, EADDRINUSE},
    {WSAEADDRNOTAVAIL, EADDRNOTAVAIL},
    {WSAENETDOWN, ENETDOWN},
    {WSAENETUNREACH, ENETUNREACH},
    {WSAEHOSTUNREACH, EHOSTUNREACH},
    {WSAECONNREFUSED, ECONNREFUSED},
    {WSAECONNRESET, ECONNRESET},
    {WSAECONNABORTED, ECONNRESET},
    {WSAETIMEDOUT, ETIMEDOUT},
};

// Any other code keeps its number, above every errno: E20005 would be Windows' error 5.
enum { OTHER_ERRORS = 20000, MOST_CODES = 0xFFFF };

int win_error(DWORD code) {
    EACH_ROW (row, errors)
        if (row->code == code)
            return -row->error;
    return -(OTHER_ERRORS + (int)(code & MOST_CODES));
}

int win_keep(HANDLE handle, OsFd *fd) {
    bool is_open = handle && handle != INVALID_HANDLE_VALUE;
    *fd = is_open ? (OsFd)handle : OS_NO_FD;
    return win_checked(is_open);
}

wchar_t *win_wide(const char *text) { return utf16_from_text(text, strlen(text), &(size_t){0}); }

const char *win_text(const wchar_t *wide) { return utf16_to_text(wide, wcslen(wide)); }

const char *win_our_path(const wchar_t *wide) { return windows_path_to_ours(win_text(wide)); }

const char *os_given_path(const char *path) { return path ? windows_path_to_ours(path) : NULL; }

wchar_t *win_path(const char *path) {
    enum { LONGEST_FOLDER = MAX_PATH - 12 };
    wchar_t *wide = win_wide(str_replace(path, "/", "\\"));
    DWORD size = GetFullPathNameW(wide, 0, NULL, NULL);
    if (size <= LONGEST_FOLDER)
        return wide;
    wchar_t *full = NEW_ARRAY(wchar_t, size);
    GetFullPathNameW(wide, size, full, NULL);
    const char *text = win_text(full), *share = str_after(text, "\\\\");
    if (str_starts(share, "?\\") || str_starts(share, ".\\"))
        return full;
    return win_wide(share ? str_format("\\\\?\\UNC\\%s", share) : str_format("\\\\?\\%s", text));
}
