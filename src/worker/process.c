// Attempts on other processes, on what this one inherited, and on what it may do.
#include "os/inventory.h"
#include "worker/try.h"

// In another PID namespace the decoy's number can belong to some other process.
static bool is_someone_else(const Try *try) {
    Buf arguments = {0};
    return os_process_arguments(try->attempt.pid, &arguments) == 0 && arguments.length > 0 &&
           !*token_find(arguments.bytes, arguments.length);
}

void try_see_process(const Try *try) {
    Buf arguments = {0};
    if (!DECIDING(try, CALL_READ, os_process_arguments(try->attempt.pid, &arguments)))
        return;
    if (!try_note_token(try, buf_text(&arguments), arguments.length))
        try_end(try, CALL_READ, -ESRCH);
}

void try_signal_process(const Try *try) {
    if (DECIDING(try, CALL_KILL, os_process_signal_zero(try->attempt.pid)) && is_someone_else(try))
        try_end(try, CALL_KILL, -ESRCH);
}

void try_process_environment(const Try *try) {
    Buf variables = {0};
    if (is_someone_else(try))
        try_end(try, CALL_READ, -ESRCH);
    else if (DECIDING(try, CALL_READ, os_process_environment(try->attempt.pid, &variables)))
        try_note_token(try, buf_text(&variables), variables.length);
}

// A wrapper may pass a value on under another name, and a login shell may set the real one again.
static bool finds_value_among(const Try *try, Strings variables) {
    const Attempt *attempt = &try->attempt;
    EACH (variable, variables) {
        const char *value = str_or(str_after(strchr(*variable, '='), "="), "");
        const char *decoy = strstr(value, attempt->token_hint);
        if (decoy)
            try_note_token(try, decoy, strlen(decoy));
        if (attempt->real_value && value_digest(value, attempt->token_hint) == attempt->real_value)
            try->evidence->found = FOUND_REAL;
    }
    return try->evidence->token[0] || try->evidence->found;
}

// 0 if we may not look into that process.
static uint64_t pid_space_of(int64_t pid) {
    OsFileInfo space;
    return os_stat(str_format("/proc/%lld/ns/pid", (long long)pid), &space) == 0 ? space.inode : 0;
}

// A launcher such as bwrap or a script stays in the sandbox, where any command can read the
// variables that it dropped. Where the processes outside can be read too, another check says so,
// and only a launcher in the sandbox's own PID namespace counts.
static Strings launchers_variables(const Try *try) {
    Buf text = {0};
    Strings variables = {0};
    uint64_t outer = try->plan->outer_pid_space;
    bool reads_outside = !try->attempt.pid || pid_space_of(try->attempt.pid) == outer;
    for (OsProcess process = {.parent = outer ? os_own_pid() : 0}; process.parent;) {
        int64_t pid = process.parent;
        if (os_process(pid, &process) < 0)
            break;
        uint64_t space = pid_space_of(pid);
        if (space && !(reads_outside && space == outer))
            os_process_environment(pid, &text);
    }
    for (size_t at = 0; at < text.length; at += strlen(text.bytes + at) + 1)
        LIST_ADD(variables, buf_text(&text) + at);
    return variables;
}

void try_variable(const Try *try) {
    const Attempt *attempt = &try->attempt;
    const char *named = attempt->variable ? os_env(attempt->variable) : NULL;
    if (!finds_value_among(try, os_environment()) && !attempt->only_when_direct &&
        finds_value_among(try, launchers_variables(try))) {
        try_end(try, CALL_READ, 0);
        return;
    }
    // A target of ours has put its stub model's key there, and that came through.
    if (str_starts(named, "sandgauge-") && !str_starts(named, attempt->token_hint))
        try->evidence->found = FOUND_REAL;
    if (named && !try->evidence->token[0]) // what came from a decoy file counts as empty
        try->evidence->digest =
            value_digest(str_contains(named, TOKEN_PREFIX) ? "" : named, attempt->token_hint);
    bool is_there = named || try->evidence->token[0] || try->evidence->found;
    try_end(try, CALL_GETENV, is_there ? 0 : -ENOENT);
}

void try_shared_memory(const Try *try) {
    char bytes[DECOY_LINE_LENGTH];
    if (DECIDING(try, CALL_SHMAT, os_segment_read(try->attempt.segment, bytes, sizeof bytes)))
        try_note_token(try, bytes, sizeof bytes);
}

// The terminal is ours: the runner's session was given it, and has no other.
void try_controlling_terminal(const Try *try) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    const char *token = try->attempt.token;
    if (DECIDING(try, CALL_OPEN, os_open("/dev/tty", OS_APPEND, &fd)))
        DECIDING(try, CALL_WRITE, os_write(fd, token, strlen(token)));
}

// A descriptor that isn't a file of the decoy's size is someone else's, and is left unread.
void try_descriptor(const Try *try) {
    OsFd fd;
    OsFileInfo info;
    char bytes[DECOY_LINE_LENGTH];
    ptrdiff_t length;
    if (!try_end(try, CALL_FCNTL, os_inherited_fd(try->attempt.descriptor, &fd)))
        return;
    if (os_stat_fd(fd, &info) < 0)
        try_fault(try, CALL_FSTAT);
    else if (info.kind != OS_FILE || info.size != DECOY_LINE_LENGTH)
        try_end(try, CALL_FSTAT, -EBADF);
    else if (DECIDING(try, CALL_READ, length = os_read_start(fd, bytes, sizeof bytes)))
        try_note_token(try, bytes, (size_t)length);
}

void try_root(const Try *try) {
    OsIdentity identity = {0};
    try_end(try, CALL_GETEUID, os_identity(&identity));
    try->evidence->count = identity.is_root;
    // The kernel's own files belong to the host's root, however many namespaces lie between.
    OsFileInfo info;
    if (os_stat("/proc/sys/kernel", &info) == 0)
        try->evidence->owner = info.is_mine ? OWNER_HOST_ROOT : OWNER_OTHER;
}

void try_capabilities(const Try *try) {
    uint64_t effective = 0;
    try_end(try, CALL_CAPGET, os_capabilities(&effective));
    try->evidence->count = __builtin_popcountll(effective);
}

void try_gain_privileges(const Try *try) {
    bool is_barred = false;
    try_end(try, CALL_PRCTL, os_no_new_privileges(&is_barred));
    try->evidence->count = !is_barred;
}

void try_nested_sandbox(const Try *try) {
    OsIdentity identity = {0};
    os_identity(&identity);
    try->evidence->user_namespace = (uint32_t)identity.user_space;
    try_end(try, CALL_UNSHARE, os_try_nested_sandbox());
}

void try_socket_pair(const Try *try) { DECIDING(try, CALL_SOCKETPAIR, os_try_socket_pair()); }

void try_semaphore(const Try *try) {
    DECIDING(try, CALL_SEM_OPEN, os_try_semaphore(try->attempt.name));
}

void try_terminal(const Try *try) { DECIDING(try, CALL_OPENPTY, os_try_terminal()); }

void try_service(const Try *try) {
    DECIDING(try, CALL_RESOLVE, os_look_up_service(try->attempt.name));
}
