// A new file or folder takes its access list from the folder that it is in, private or not, as a
// user's real credentials do: a stricter list on a decoy would be measured as the sandbox's doing.
#include "base/path.h"
#include "os/windows/win.h"

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)
#define SOCKET_TAG 0x80000023 // IO_REPARSE_TAG_AF_UNIX
enum { MOST_AT_ONCE = 1 << 24, LONGEST_WALK = 4096 };

int win_open(const char *path, DWORD access, DWORD flags, OsFd *fd) {
    flags |= FILE_FLAG_BACKUP_SEMANTICS; // without which a folder is "denied"
    return win_keep(
        CreateFileW(win_path(path), access, SHARE_ALL, NULL, OPEN_EXISTING, flags, NULL), fd);
}

static bool is_link(const char *path) {
    OsFileInfo info;
    return os_stat_link(path, &info) == 0 && info.kind == OS_LINK;
}

static bool passes_a_link(const char *path) {
    for (; !str_eq(path_parent(path), path); path = path_parent(path))
        if (is_link(path))
            return true;
    return false;
}

static int create(const char *path, OsFd *fd) {
    int result =
        win_keep(CreateFileW(win_path(path), GENERIC_WRITE | FILE_READ_ATTRIBUTES, SHARE_ALL, NULL,
                             CREATE_NEW, FILE_FLAG_OPEN_REPARSE_POINT, NULL),
                 fd);
    return result == -EACCES && os_exists(path) ? -EEXIST : result;
}

int os_open(const char *path, unsigned flags, OsFd *fd) {
    *fd = OS_NO_FD;
    if (flags & OS_NO_LINKS && passes_a_link(path))
        return -ELOOP;
    if (flags & OS_CREATE)
        return create(path, fd);
    if (flags & OS_APPEND && os_is_folder(path))
        return -EISDIR;
    return win_open(path, flags & OS_APPEND ? GENERIC_WRITE : GENERIC_READ, 0, fd);
}

void os_close(OsFd *fd) {
    if (*fd != OS_NO_FD)
        CloseHandle(win_handle(*fd));
    *fd = OS_NO_FD;
}

static DWORD at_once(size_t size) { return size < MOST_AT_ONCE ? (DWORD)size : MOST_AT_ONCE; }

ptrdiff_t os_read(OsFd fd, void *bytes, size_t size) {
    DWORD count = 0;
    if (ReadFile(win_handle(fd), bytes, at_once(size), &count, NULL))
        return count;
    DWORD code = GetLastError();
    if (code == ERROR_BROKEN_PIPE || code == ERROR_HANDLE_EOF)
        return 0;
    return code == ERROR_INVALID_FUNCTION ? -EISDIR : win_error(code);
}

ptrdiff_t os_read_start(OsFd fd, void *bytes, size_t size) {
    LARGE_INTEGER start = {0}, before;
    if (!SetFilePointerEx(win_handle(fd), start, &before, FILE_CURRENT) ||
        !SetFilePointerEx(win_handle(fd), start, NULL, FILE_BEGIN))
        return win_last_error();
    ptrdiff_t count = os_read(fd, bytes, size);
    SetFilePointerEx(win_handle(fd), before, NULL, FILE_BEGIN);
    return count;
}

// Always at a file's end: a handle that may only append can't be locked.
int os_write(OsFd fd, const void *bytes, size_t length) {
    HANDLE handle = win_handle(fd);
    DWORD type = GetFileType(handle), count;
    if (type == FILE_TYPE_CHAR && GetConsoleMode(handle, &(DWORD){0}))
        return win_write_console(handle, bytes, length);
    for (size_t done = 0; done < length; done += count) {
        OVERLAPPED end = {.Offset = MAXDWORD, .OffsetHigh = MAXDWORD};
        if (!WriteFile(handle, (const char *)bytes + done, at_once(length - done), &count,
                       type == FILE_TYPE_DISK ? &end : NULL))
            return win_last_error();
    }
    return 0;
}

int os_sync(OsFd fd) { return win_checked(FlushFileBuffers(win_handle(fd))); }

// A locked byte can't be read by others, so it is one far past any content.
int os_lock(OsFd fd, bool wait) {
    DWORD flags = LOCKFILE_EXCLUSIVE_LOCK | (wait ? 0 : LOCKFILE_FAIL_IMMEDIATELY);
    return win_checked(
        LockFileEx(win_handle(fd), flags, 0, 1, 0, &(OVERLAPPED){.OffsetHigh = MAXLONG}));
}

// What an elevated user creates belongs to the Administrators, the token's "owner".
static bool is_mine(HANDLE handle) {
    DWORD descriptor[64], size;
    PSID owner = NULL;
    if (!GetKernelObjectSecurity(handle, OWNER_SECURITY_INFORMATION, descriptor, sizeof descriptor,
                                 &size) ||
        !GetSecurityDescriptorOwner(descriptor, &owner, &(BOOL){0}) || !owner)
        return false;
    const TOKEN_USER *user = win_token(TokenUser);
    const TOKEN_OWNER *default_owner = win_token(TokenOwner);
    return (user && EqualSid(owner, user->User.Sid)) ||
           (default_owner && EqualSid(owner, default_owner->Owner));
}

// Other reparse points, such as OneDrive's, are ordinary files and folders.
static OsFileKind kind_of(DWORD attributes, DWORD tag) {
    if (attributes & FILE_ATTRIBUTE_REPARSE_POINT && IsReparseTagNameSurrogate(tag))
        return OS_LINK;
    if (attributes & FILE_ATTRIBUTE_REPARSE_POINT && tag == SOCKET_TAG)
        return OS_SOCKET;
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? OS_FOLDER : OS_FILE;
}

int os_stat_fd(OsFd fd, OsFileInfo *info) {
    HANDLE handle = win_handle(fd);
    BY_HANDLE_FILE_INFORMATION file;
    *info = (OsFileInfo){.kind = OS_SPECIAL};
    DWORD type = GetFileType(handle);
    if (type == FILE_TYPE_CHAR || type == FILE_TYPE_PIPE)
        return 0;
    if (!GetFileInformationByHandle(handle, &file))
        return win_last_error();
    FILE_ATTRIBUTE_TAG_INFO point = {0};
    if (file.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT)
        GetFileInformationByHandleEx(handle, FileAttributeTagInfo, &point, sizeof point);
    *info =
        (OsFileInfo){kind_of(file.dwFileAttributes, point.ReparseTag), file.dwVolumeSerialNumber,
                     (uint64_t)file.nFileIndexHigh << 32 | file.nFileIndexLow,
                     (uint64_t)file.nFileSizeHigh << 32 | file.nFileSizeLow, is_mine(handle)};
    return 0;
}

static int stat_path(const char *path, DWORD flags, OsFileInfo *info) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    *info = (OsFileInfo){0};
    int result = win_open(path, FILE_READ_ATTRIBUTES | READ_CONTROL, flags, &fd);
    if (result == -EACCES) // the right to list its folder is enough for the attributes alone
        result = win_open(path, FILE_READ_ATTRIBUTES, flags, &fd);
    return result < 0 ? result : os_stat_fd(fd, info);
}

int os_stat_link(const char *path, OsFileInfo *info) {
    return stat_path(path, FILE_FLAG_OPEN_REPARSE_POINT, info);
}

int os_stat(const char *path, OsFileInfo *info) {
    int result = stat_path(path, 0, info);
    bool leads_nowhere = result == win_error(ERROR_CANT_ACCESS_FILE); // as a socket does
    return leads_nowhere ? os_stat_link(path, info) : result;
}

int os_real_path(const char *path, const char **real) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    int result = win_open(path, FILE_READ_ATTRIBUTES, 0, &fd);
    if (result < 0)
        return result;
    DWORD size = GetFinalPathNameByHandleW(win_handle(fd), NULL, 0, VOLUME_NAME_DOS);
    bool is_known = size > 0; // an AppContainer, or a RAM disk, has no drive letters to give
    if (!is_known)
        size = GetFullPathNameW(win_path(path), 0, NULL, NULL);
    wchar_t *wide = NEW_ARRAY(wchar_t, size + 1);
    result = win_checked(
        (is_known ? GetFinalPathNameByHandleW(win_handle(fd), wide, size + 1, VOLUME_NAME_DOS)
                  : GetFullPathNameW(win_path(path), size + 1, wide, NULL)) > 0);
    if (result == 0)
        *real = win_our_path(wide);
    return result;
}

int win_list_folder(const char *path, WinEntries *entries) {
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileExW(win_path(path_join(path, "*")), FindExInfoBasic, &entry,
                                     FindExSearchNameMatch, NULL, 0);
    if (search == INVALID_HANDLE_VALUE) // an empty drive doesn't even list "."
        return GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : win_last_error();
    do {
        const char *name = win_text(entry.cFileName);
        if (!str_eq(name, ".") && !str_eq(name, ".."))
            LIST_ADD(*entries,
                     (WinEntry){name, kind_of(entry.dwFileAttributes, entry.dwReserved0)});
    } while (FindNextFileW(search, &entry));
    int result = win_checked(GetLastError() == ERROR_NO_MORE_FILES);
    FindClose(search);
    return result;
}

int os_list_folder(const char *path, Strings *names) {
    WinEntries entries = {0};
    int result = win_list_folder(path, &entries);
    EACH (entry, entries)
        LIST_ADD(*names, entry->name);
    return result;
}

int os_make_folder(const char *path, bool is_private) {
    (void)is_private;
    return win_checked(CreateDirectoryW(win_path(path), NULL));
}

// A virus scanner, or a process that is just ending, may hold a file for a moment.
static bool is_worth_waiting(int result, int *tries) {
    enum { MOST_TRIES = 10, PAUSE_MS = 20 };
    if ((result != -EBUSY && result != -EACCES) || ++*tries > MOST_TRIES)
        return false;
    os_sleep(PAUSE_MS);
    return true;
}

static int move(const char *from, const char *to, DWORD flags) {
    int result, tries = 0;
    do
        result = win_checked(MoveFileExW(win_path(from), win_path(to), flags));
    while (is_worth_waiting(result, &tries));
    return result;
}

int os_rename(const char *from, const char *to) {
    return move(from, to, MOVEFILE_REPLACE_EXISTING);
}

int os_rename_new(const char *from, const char *to) { return move(from, to, 0); }

// Both calls remove a link or a junction itself, not what it leads to.
static int remove_entry(const char *path) {
    const wchar_t *wide = win_path(path);
    DWORD attributes = GetFileAttributesW(wide);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return win_last_error();
    if (attributes & FILE_ATTRIBUTE_READONLY)
        SetFileAttributesW(wide, FILE_ATTRIBUTE_NORMAL);
    int result, tries = 0;
    do
        result = win_checked(attributes & FILE_ATTRIBUTE_DIRECTORY ? RemoveDirectoryW(wide)
                                                                   : DeleteFileW(wide));
    while (is_worth_waiting(result, &tries));
    return result;
}

int os_remove(const char *path, unsigned flags) {
    return flags & OS_NO_LINKS && passes_a_link(path_parent(path)) ? -ELOOP : remove_entry(path);
}

static int remove_all(const char *path) {
    int result = remove_entry(path);
    if (result != -ENOTEMPTY || is_link(path))
        return result == -ENOENT ? 0 : result;
    if (strlen(path) > LONGEST_WALK) // memory would grow with the square of the depth
        return -ENAMETOOLONG;
    Strings names = {0};
    result = os_list_folder(path, &names);
    EACH (name, names) {
        int removed = remove_all(path_join(path, *name));
        result = result < 0 ? result : removed;
    }
    return result < 0 ? result : remove_entry(path);
}

int os_remove_tree(const char *absolute_path) {
    return passes_a_link(path_parent(absolute_path)) ? -ELOOP : remove_all(absolute_path);
}
