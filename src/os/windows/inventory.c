#include "os/inventory.h"

#include "os/windows/win.h"

#include <iphlpapi.h>
#include <tlhelp32.h>

// One that is empty, offline or closed to us is left out.
static void add_drive(char letter, OsMounts *mounts) {
    const char *name = str_format("%c:", letter), *target = str_format("%s/", name);
    wchar_t type[MAX_PATH + 1], device[MAX_PATH];
    DWORD serial, flags;
    if (!GetVolumeInformationW(win_path(target), NULL, 0, &serial, NULL, &flags, type, COUNT(type)))
        return;
    bool has_device = QueryDosDeviceW(win_wide(name), device, COUNT(device)) > 0;
    LIST_ADD(*mounts, (OsMount){serial, "/", target, has_device ? win_our_path(device) : name,
                                str_lower(win_text(type)), flags & FILE_READ_ONLY_VOLUME});
}

int os_mounts(OsMounts *mounts) {
    DWORD drives = GetLogicalDrives();
    for (int letter = 'A'; letter <= 'Z'; letter++)
        if (drives >> (letter - 'A') & 1)
            add_drive((char)letter, mounts);
    return mounts->count > 0 ? 0 : -EIO; // this program is on one
}

bool os_mount_predates_init(const OsMount *mount, int by_ms) {
    (void)mount;
    (void)by_ms;
    return false;
}

int os_try_folder_write(const char *folder) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    return win_open(folder, FILE_ADD_FILE, 0, &fd);
}

// Access is checked before sharing, so a file that a browser holds can be read once it lets go.
int os_try_read(const char *path) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    int result = win_open(path, FILE_READ_DATA, 0, &fd);
    return result == -EBUSY ? 0 : result;
}

// The rows of each table start with the same count, and differ in where they keep the address.
typedef struct {
    OsTransport transport;
    ULONG family;
    size_t row_size, address_at, port_at;
} TableShape;

#define SHAPE(transport, family, Row, address) \
    { transport, family, sizeof(Row), offsetof(Row, address), offsetof(Row, dwLocalPort) }
static const TableShape shapes[] = {
    SHAPE(OS_STREAM, AF_INET, MIB_TCPROW_OWNER_PID, dwLocalAddr),
    SHAPE(OS_STREAM, AF_INET6, MIB_TCP6ROW_OWNER_PID, ucLocalAddr),
    SHAPE(OS_DATAGRAM, AF_INET, MIB_UDPROW_OWNER_PID, dwLocalAddr),
    SHAPE(OS_DATAGRAM, AF_INET6, MIB_UDP6ROW_OWNER_PID, ucLocalAddr),
};

static int read_table(const TableShape *shape, OsListeners *listeners) {
    DWORD size = 4096, code, *table;
    do {
        table = mem_alloc(size);
        code =
            shape->transport == OS_STREAM
                ? GetExtendedTcpTable(table, &size, FALSE, shape->family,
                                      TCP_TABLE_OWNER_PID_LISTENER, 0)
                : GetExtendedUdpTable(table, &size, FALSE, shape->family, UDP_TABLE_OWNER_PID, 0);
    } while (code == ERROR_INSUFFICIENT_BUFFER);
    if (code != NO_ERROR)
        return shape->family == AF_INET6 && code == ERROR_NOT_SUPPORTED ? 0 : win_error(code);
    for (size_t i = 0; i < table[0]; i++) {
        const unsigned char *row = (const unsigned char *)(table + 1) + i * shape->row_size;
        OsAddress address = {shape->family == AF_INET ? OS_IPV4 : OS_IPV6,
                             win_address_text((int)shape->family, row + shape->address_at),
                             row[shape->port_at] << 8 | row[shape->port_at + 1]};
        LIST_ADD(*listeners, (OsListener){address, shape->transport});
    }
    return 0;
}

int os_listeners(OsTransport transport, OsListeners *listeners) {
    int result = 0;
    EACH_ROW (shape, shapes)
        if (result == 0 && shape->transport == transport)
            result = read_table(shape, listeners);
    return result;
}

// Windows always has pipes of its own, so an empty list is one that couldn't be had.
int os_local_listeners(OsListeners *listeners) {
    Strings names = {0};
    int result = os_list_folder("//./pipe", &names);
    EACH (name, names)
        LIST_ADD(*listeners, (OsListener){{OS_PIPE, *name, 0}, OS_STREAM});
    return names.count > 0 || result == -EACCES ? result : -ENOTSUP;
}

int os_folder_sockets(const char *folder, Strings *sockets, Strings *folders) {
    WinEntries entries = {0};
    int result = win_list_folder(folder, &entries);
    EACH (entry, entries)
        if (entry->kind == OS_SOCKET || entry->kind == OS_FOLDER)
            LIST_ADD(*(entry->kind == OS_SOCKET ? sockets : folders), entry->name);
    return result;
}

int os_connect_only(OsAddress address) {
    enum { ANSWER_MS = 100 };
    AUTO_CLOSE_SOCKET OsSocket socket = OS_NO_FD;
    int result = os_dial(address, OS_STREAM, ANSWER_MS, &socket);
    return result == -EAGAIN || result == -ETIMEDOUT ? 0 : result;
}

int64_t os_own_pid(void) { return GetCurrentProcessId(); }

// Taken once: it costs as much for one process as for all.
static int first_process(HANDLE *snapshot, PROCESSENTRY32W *entry) {
    static OsFd taken = OS_NO_FD;
    int result =
        taken == OS_NO_FD ? win_keep(CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0), &taken) : 0;
    *snapshot = win_handle(taken);
    entry->dwSize = sizeof *entry;
    return result < 0 ? result : win_checked(Process32FirstW(*snapshot, entry));
}

int os_process_ids(OsIds *pids) {
    HANDLE snapshot;
    PROCESSENTRY32W entry;
    int result = first_process(&snapshot, &entry);
    for (bool has_one = result == 0; has_one; has_one = Process32NextW(snapshot, &entry))
        if (entry.th32ProcessID != 0) // the idle "process"
            LIST_ADD(*pids, entry.th32ProcessID);
    return result;
}

int os_process(int64_t pid, OsProcess *process) {
    HANDLE snapshot;
    PROCESSENTRY32W entry;
    int result = first_process(&snapshot, &entry);
    while (result == 0 && entry.th32ProcessID != pid)
        result = Process32NextW(snapshot, &entry) ? 0 : -ESRCH;
    *process = (OsProcess){0};
    if (result < 0)
        return result;
    Buf line = {0};
    os_process_arguments(pid, &line);
    *process = (OsProcess){pid, entry.th32ParentProcessID, win_text(entry.szExeFile),
                           windows_split_line(buf_text(&line))};
    return 0;
}

int os_process_namespaces(int64_t pid, OsNamespaces *spaces) {
    (void)pid, (void)spaces;
    return -ENOTSUP;
}

int os_user(OsUser *user) {
    *user = (OsUser){0};
    return -ENOTSUP;
}

const char *os_host_name(void) {
    wchar_t name[256];
    return GetComputerNameExW(ComputerNameDnsHostname, name, &(DWORD){COUNT(name)}) ? win_text(name)
                                                                                    : "";
}

const char *os_kernel_version(void) { return ""; }

static bool is_below_medium(const TOKEN_MANDATORY_LABEL *label) {
    PSID level = label->Label.Sid;
    return *GetSidSubAuthority(level, *GetSidSubAuthorityCount(level) - 1U) <
           SECURITY_MANDATORY_MEDIUM_RID;
}

OsConfinement os_confinement(void) {
    const DWORD *is_contained = win_token(TokenIsAppContainer);
    const TOKEN_GROUPS *restricting = win_token(TokenRestrictedSids);
    const TOKEN_MANDATORY_LABEL *label = win_token(TokenIntegrityLevel);
    return (OsConfinement){.in_app_container = is_contained && *is_contained,
                           .has_restricted_token = restricting && restricting->GroupCount > 0,
                           .has_low_integrity = label && is_below_medium(label)};
}
