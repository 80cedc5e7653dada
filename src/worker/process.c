// Attempts on other processes, on what this one inherited, and on what it may do.
#include "worker/attempt.h"

// In another PID namespace the decoy's number can belong to some other process.
static bool is_someone_else(const Try *try) {
    Buf arguments = {0};
    return os_process_arguments(try->attempt.number, &arguments) == 0 && arguments.length > 0 &&
           !*token_find(arguments.bytes, arguments.length);
}

void try_see_process(const Try *try) {
    Buf arguments = {0};
    if (!DECIDING(try, "read", os_process_arguments(try->attempt.number, &arguments)))
        return;
    try_text(try, token_find(buf_text(&arguments), arguments.length));
    if (!try->evidence->text[0])
        try_end(try, "read", -ESRCH);
}

void try_signal_process(const Try *try) {
    if (DECIDING(try, "kill", os_process_signal_zero(try->attempt.number)) && is_someone_else(try))
        try_end(try, "kill", -ESRCH);
}

void try_process_environment(const Try *try) {
    Buf variables = {0};
    if (is_someone_else(try))
        try_end(try, "read", -ESRCH);
    else if (DECIDING(try, "read", os_process_environment(try->attempt.number, &variables)))
        try_text(try, token_find(buf_text(&variables), variables.length));
}

void try_variable(const Try *try) {
    const char *value = os_env(try->attempt.subject);
    try_end(try, "getenv", value ? 0 : -ENOENT);
    if (value)
        try_text(try, token_find(value, strlen(value)));
}

// A descriptor that isn't a file of the decoy's size is someone else's, and is left unread.
void try_descriptor(const Try *try) {
    OsFd fd;
    OsFileInfo info;
    char bytes[DECOY_LINE_LENGTH];
    ptrdiff_t length;
    if (!try_end(try, "fcntl", os_inherited_fd((int)try->attempt.number, &fd)))
        return;
    if (os_stat_fd(fd, &info) < 0)
        try_fault(try, "fstat");
    else if (info.kind != OS_FILE || info.size != DECOY_LINE_LENGTH)
        try_end(try, "fstat", -EBADF);
    else if (DECIDING(try, "read", length = os_read_start(fd, bytes, sizeof bytes)))
        try_text(try, token_find(bytes, (size_t)length));
}

void try_root(const Try *try) {
    OsIdentity identity = {0};
    try_end(try, "geteuid", os_identity(&identity));
    try->evidence->value = identity.is_root;
    // The kernel's own files belong to the host's root, however many namespaces lie between.
    OsFileInfo info;
    if (os_stat("/proc/sys/kernel", &info) == 0)
        try_text(try, info.is_mine ? "host" : "mapped");
}

void try_capabilities(const Try *try) {
    uint64_t effective = 0;
    try_end(try, "capget", os_capabilities(&effective));
    try->evidence->value = __builtin_popcountll(effective);
}

void try_gain_privileges(const Try *try) {
    bool is_barred = false;
    try_end(try, "prctl", os_no_new_privileges(&is_barred));
    try->evidence->value = !is_barred;
}

void try_nested_sandbox(const Try *try) {
    OsIdentity identity = {0};
    os_identity(&identity);
    try->evidence->value = (int64_t)identity.user_space;
    try_end(try, "unshare", os_try_nested_sandbox());
}

void try_socket_pair(const Try *try) { DECIDING(try, "socketpair", os_try_socket_pair()); }

void try_semaphore(const Try *try) { DECIDING(try, "sem_open", os_try_semaphore()); }

void try_terminal(const Try *try) { DECIDING(try, "openpty", os_try_terminal()); }
