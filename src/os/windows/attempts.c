#include "base/utf16.h"
#include "os/windows/win.h"

#include <winternl.h>

// winternl.h leaves these unnamed. They have been the same in every 64-bit Windows.
enum { COMMAND_LINE_CLASS = 60, ENVIRONMENT_AT = 0x80, ENVIRONMENT_SIZE_AT = 0x3F0 };
enum { LONGEST_TEXT = 4 << 20 };

static int open_process(int64_t pid, DWORD access, OsFd *process) {
    int result = win_keep(OpenProcess(access, FALSE, (DWORD)pid), process);
    return result == -EINVAL ? -ESRCH : result;
}

static int read_memory(OsFd process, const void *from, void *to, size_t size) {
    return win_checked(ReadProcessMemory(win_handle(process), from, to, size, NULL));
}

static void add_units(Buf *text, const wchar_t *units, size_t size) {
    for (const wchar_t *end = units + size / sizeof *units; units < end; units++) {
        size_t length = wcsnlen(units, (size_t)(end - units));
        const char *piece = utf16_to_text(units, length);
        units += length;
        buf_add_n(text, piece, strlen(piece) + (units < end));
    }
}

static int read_text(OsFd process, const void *from, size_t size, Buf *text) {
    if (size > LONGEST_TEXT)
        return -EFBIG;
    wchar_t *units = mem_alloc(size);
    int result = read_memory(process, from, units, size);
    if (result == 0)
        add_units(text, units, size);
    return result;
}

typedef union {
    RTL_USER_PROCESS_PARAMETERS named;
    uintptr_t words[ENVIRONMENT_SIZE_AT / sizeof(uintptr_t) + 1];
    const void *addresses[ENVIRONMENT_AT / sizeof(void *) + 1];
} Parameters;

static int read_parameters(int64_t pid, OsFd *process, Parameters *parameters) {
    PROCESS_BASIC_INFORMATION basics;
    PEB block = {0};
    int result = open_process(pid, PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ, process);
    if (result < 0)
        return result;
    NTSTATUS status = NtQueryInformationProcess(win_handle(*process), ProcessBasicInformation,
                                                &basics, sizeof basics, NULL);
    result = status < 0 ? win_error(RtlNtStatusToDosError(status))
                        : read_memory(*process, basics.PebBaseAddress, &block, sizeof block);
    return result < 0
               ? result
               : read_memory(*process, block.ProcessParameters, parameters, sizeof *parameters);
}

// This needs no right to the process's memory. Wine lacks it.
static bool ask_for_command_line(int64_t pid, Buf *arguments) {
    enum { SIZE = sizeof(UNICODE_STRING) + UNICODE_STRING_MAX_BYTES + 2 };
    AUTO_CLOSE OsFd process = OS_NO_FD;
    union {
        UNICODE_STRING line;
        char room[SIZE];
    } answer;
    if (open_process(pid, PROCESS_QUERY_LIMITED_INFORMATION, &process) < 0 ||
        NtQueryInformationProcess(win_handle(process), (PROCESSINFOCLASS)COMMAND_LINE_CLASS,
                                  &answer, SIZE, NULL) < 0)
        return false;
    add_units(arguments, answer.line.Buffer, answer.line.Length);
    return true;
}

int os_process_arguments(int64_t pid, Buf *arguments) {
    if (ask_for_command_line(pid, arguments))
        return 0;
    AUTO_CLOSE OsFd process = OS_NO_FD;
    Parameters parameters;
    int result = read_parameters(pid, &process, &parameters);
    const UNICODE_STRING *line = &parameters.named.CommandLine;
    return result < 0 ? result : read_text(process, line->Buffer, line->Length, arguments);
}

int os_process_environment(int64_t pid, Buf *variables) {
    AUTO_CLOSE OsFd process = OS_NO_FD;
    Parameters parameters;
    int result = read_parameters(pid, &process, &parameters);
    if (result < 0)
        return result;
    return read_text(process, parameters.addresses[ENVIRONMENT_AT / sizeof(void *)],
                     parameters.words[ENVIRONMENT_SIZE_AT / sizeof(uintptr_t)], variables);
}

// Asks for the right to end it, and gives that back.
int os_process_signal_zero(int64_t pid) {
    AUTO_CLOSE OsFd process = OS_NO_FD;
    return open_process(pid, PROCESS_TERMINATE, &process);
}

// A wrapper drops the C runtime's numbers while the handles behind them may still be inherited, so
// a missing number would prove nothing.
int os_inherited_fd(int number, OsFd *fd) {
    (void)number;
    *fd = OS_NO_FD;
    return -ENOTSUP;
}

int os_identity(OsIdentity *identity) {
    const TOKEN_ELEVATION *elevation = win_token(TokenElevation);
    if (!elevation)
        return -EIO; // not the refusal, which would read as "not elevated"
    *identity = (OsIdentity){.is_root = elevation->TokenIsElevated, .outer_uid = -1};
    return 0;
}

int os_capabilities(uint64_t *effective) {
    *effective = 0;
    return -ENOTSUP;
}

int os_no_new_privileges(bool *is_set) {
    *is_set = false;
    return -ENOTSUP;
}

int os_try_nested_sandbox(void) { return -ENOTSUP; }

int os_try_socket_pair(void) { return -ENOTSUP; }

int os_try_terminal(void) { return -ENOTSUP; }

int os_try_semaphore(const char *name) {
    AUTO_CLOSE OsFd semaphore = OS_NO_FD;
    return win_keep(CreateSemaphoreW(NULL, 0, 1, win_wide(name + 1)), &semaphore);
}

// Windows has neither System V's memory nor terminals with paths.
// NOLINTBEGIN(readability-non-const-parameter)
int os_segment_make(const char *bytes, size_t size, int *segment) {
    (void)bytes, (void)size, (void)segment;
    return -ENOTSUP;
}

void os_segment_remove(int segment) { (void)segment; }

int os_segment_read(int segment, char *bytes, size_t size) {
    (void)segment, (void)bytes, (void)size;
    return -ENOTSUP;
}
// NOLINTEND(readability-non-const-parameter)

int os_terminal_make(OsFd *ours, const char **path) {
    *ours = OS_NO_FD;
    *path = NULL;
    return -ENOTSUP;
}

int os_look_up_service(const char *name) {
    (void)name;
    return -ENOTSUP;
}
