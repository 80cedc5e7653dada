#include "base/path.h"
#include "os/windows/win.h"

enum { PROCESS, JOB }; // a child's handles
enum { PIPE_SIZE = 64 * 1024, READS_AT_END = 32, END_WAIT_MS = 2000 };

static bool is_batch_file(const char *path) {
    return str_ends(str_lower(path), ".bat") || str_ends(str_lower(path), ".cmd");
}

// npm puts a shell script with no ending beside each .cmd file, and that one can't be started.
static const char *program_at(const char *stem) {
    static const char *const endings[] = {".exe", ".com", ".cmd", ".bat"};
    EACH_ROW (ending, endings) {
        const char *path =
            str_ends(str_lower(stem), *ending) ? stem : str_format("%s%s", stem, *ending);
        OsFileInfo info;
        const char *folder;
        if (os_stat(path, &info) == 0 && info.kind == OS_FILE &&
            os_real_path(path_parent(path), &folder) == 0)
            return path_join(folder, path_name(path));
    }
    return NULL;
}

// Unlike CreateProcess, never in the current folder, which a sandboxed command may write to.
const char *os_find_program(const char *name) {
    name = windows_path_to_ours(name);
    if (strchr(name, '/'))
        return program_at(name);
    Strings folders = str_fields(str_replace(str_or(os_env("PATH"), ""), "\"", ""), ";");
    EACH (folder, folders) {
        const char *found = program_at(path_join(windows_path_to_ours(*folder), name));
        if (found)
            return found;
    }
    return NULL;
}

int os_unused_number(int least) { return least; }

// As on POSIX, a relative path starts from the child's folder.
static const char *program_for(const OsSpawn *spawn) {
    const char *name = windows_path_to_ours(spawn->argv.items[0]);
    bool is_relative = strchr(name, '/') && !path_is_absolute(name);
    return os_find_program(is_relative && spawn->folder ? path_join(spawn->folder, name) : name);
}

static int command_for(const OsSpawn *spawn, wchar_t **program, wchar_t **line) {
    const char *path = program_for(spawn);
    if (!path)
        return -ENOENT;
    Strings words = strings_of(spawn->argv.items, spawn->argv.count);
    words.items[0] = path;
    EACH (word, words) // cmd.exe takes a slash in a program's path for the start of an option
        if (word == words.items || (str_starts(*word, "./") && str_ends(*word, ".exe")))
            *word = str_replace(*word, "/", "\\");
    const char *text =
        is_batch_file(path) ? windows_batch_line(words) : windows_command_line(words);
    if (!text)
        return -EINVAL;
    wchar_t system[MAX_PATH];
    if (is_batch_file(path) && GetSystemDirectoryW(system, MAX_PATH))
        path = path_join(win_our_path(system), "cmd.exe");
    *program = win_path(path);
    *line = win_wide(text);
    return wcslen(*line) < UNICODE_STRING_MAX_CHARS ? 0 : -E2BIG;
}

static int make_pipe(int stream, OsFd *ours, HANDLE *theirs) {
    HANDLE ends[2];
    if (!CreatePipe(&ends[0], &ends[1], NULL, PIPE_SIZE))
        return win_last_error();
    *ours = (OsFd)ends[stream == 0];
    *theirs = ends[stream > 0];
    return win_checked(SetHandleInformation(*theirs, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT));
}

// However we end, the system closes the job, and that ends all that is in it.
static int make_job(const OsSpawn *spawn, OsFd *job) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
        .BasicLimitInformation.LimitFlags =
            spawn->outlives_us ? 0 : JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    int result = win_keep(CreateJobObjectW(NULL, NULL), job);
    return result < 0
               ? result
               : win_checked(SetInformationJobObject(
                     win_handle(*job), JobObjectExtendedLimitInformation, &limits, sizeof limits));
}

// The child inherits these three handles and no others.
static int describe_start(HANDLE streams[3], STARTUPINFOEXW *start) {
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    *start = (STARTUPINFOEXW){{.cb = sizeof *start,
                               .dwFlags = STARTF_USESTDHANDLES,
                               .hStdInput = streams[0],
                               .hStdOutput = streams[1],
                               .hStdError = streams[2]},
                              mem_alloc(size)};
    return win_checked(InitializeProcThreadAttributeList(start->lpAttributeList, 1, 0, &size) &&
                       UpdateProcThreadAttribute(start->lpAttributeList, 0,
                                                 PROC_THREAD_ATTRIBUTE_HANDLE_LIST, streams,
                                                 3 * sizeof *streams, NULL, NULL));
}

// Suspended until it is in the job, so that nothing it starts is outside.
static int start_in_job(const OsSpawn *spawn, HANDLE streams[3], OsChild *child) {
    wchar_t *program, *line;
    STARTUPINFOEXW start;
    PROCESS_INFORMATION started;
    int result = command_for(spawn, &program, &line);
    if (result < 0 || (result = describe_start(streams, &start)) < 0)
        return result;
    DWORD flags = CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | CREATE_UNICODE_ENVIRONMENT |
                  EXTENDED_STARTUPINFO_PRESENT | (spawn->outlives_us ? DETACHED_PROCESS : 0);
    result = win_checked(CreateProcessW(
        program, line, NULL, NULL, TRUE, flags, win_environment_block(spawn->env),
        spawn->folder ? win_path(spawn->folder) : NULL, &start.StartupInfo, &started));
    DeleteProcThreadAttributeList(start.lpAttributeList);
    if (result < 0)
        return result;
    child->handles[PROCESS] = (OsFd)started.hProcess;
    result =
        win_checked(AssignProcessToJobObject(win_handle(child->handles[JOB]), started.hProcess) &&
                    ResumeThread(started.hThread) != MAXDWORD);
    CloseHandle(started.hThread);
    if (result < 0)
        TerminateProcess(started.hProcess, 1);
    else
        child->pid = started.dwProcessId;
    return result;
}

static void release(OsChild *child) {
    EACH_ROW (pipe, child->pipes)
        os_close(pipe);
    EACH_ROW (handle, child->handles)
        os_close(handle);
    child->pid = 0;
}

// Handles have no numbers to hand down, so `inherited` is left out: see os_inherited_fd.
int os_spawn(const OsSpawn *spawn, OsChild *child) {
    *child = (OsChild){.pipes = {OS_NO_FD, OS_NO_FD, OS_NO_FD}, .handles = {OS_NO_FD, OS_NO_FD}};
    HANDLE streams[3] = {0};
    int result = make_job(spawn, &child->handles[JOB]);
    for (int stream = 0; result == 0 && stream < 3; stream++)
        result = make_pipe(stream, &child->pipes[stream], &streams[stream]);
    if (result == 0)
        result = start_in_job(spawn, streams, child);
    EACH_ROW (stream, streams)
        if (*stream)
            CloseHandle(*stream);
    if (result < 0)
        release(child);
    else if (!spawn->hold_input)
        os_close(&child->pipes[0]);
    return result;
}

static bool read_waiting(OsFd *pipe, Buf *text) {
    DWORD waiting = 0;
    if (*pipe != OS_NO_FD && !PeekNamedPipe(win_handle(*pipe), NULL, 0, NULL, &waiting, NULL))
        os_close(pipe);
    ptrdiff_t count = waiting ? os_read(*pipe, buf_reserve(text, waiting), waiting) : 0;
    if (count > 0)
        buf_commit(text, (size_t)count);
    return count > 0;
}

static bool notice_end(OsChild *child, int wait_ms) {
    HANDLE process = win_handle(child->handles[PROCESS]);
    DWORD code;
    if (child->has_ended || WaitForSingleObject(process, (DWORD)wait_ms) != WAIT_OBJECT_0)
        return false;
    child->exit_code = GetExitCodeProcess(process, &code) ? (int)code : -1;
    return child->has_ended = true;
}

static bool has_news(OsChild *child) {
    bool has_any = child->pid > 0 && notice_end(child, 0);
    for (int reads = child->has_ended ? READS_AT_END : 1; reads > 0; reads--) {
        if (!(read_waiting(&child->pipes[1], &child->out) |
              read_waiting(&child->pipes[2], &child->err)))
            break;
        has_any = true;
    }
    return has_any;
}

int os_pump(OsChild *const *children, size_t count, OsSocket socket, int timeout_ms) {
    for (int64_t deadline = os_clock_ms() + timeout_ms;;) {
        bool is_done = os_interrupted() || os_time_left(deadline) == 0;
        for (size_t i = 0; i < count; i++)
            is_done |= has_news(children[i]);
        int ready = os_wait(&(OsWait){.socket = socket}, 1, is_done ? 0 : WIN_POLL_MS);
        if (is_done || ready != 0)
            return ready;
    }
}

static bool has_processes(HANDLE job) {
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION counts;
    return QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &counts,
                                     sizeof counts, NULL) &&
           counts.ActiveProcesses > 0;
}

void os_end(OsChild *child, int grace_ms) {
    if (child->pid <= 0)
        return;
    notice_end(child, 0);
    if (!child->has_ended && grace_ms > 0 &&
        GenerateConsoleCtrlEvent(CTRL_BREAK_EVENT, (DWORD)child->pid))
        notice_end(child, grace_ms);
    HANDLE job = win_handle(child->handles[JOB]);
    TerminateJobObject(job, 1);
    // Until they are gone, their files and their folder can't be removed.
    for (int64_t deadline = os_clock_ms() + END_WAIT_MS;
         has_processes(job) && os_time_left(deadline);)
        os_sleep(WIN_POLL_MS);
    release(child);
}

void *os_shared_memory(size_t size) {
    return VirtualAlloc(NULL, size, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
}

// There is no fork, and no filter that kills for a call.
OsEnding os_isolate(void (*work)(void *), void *context) {
    work(context);
    return OS_RETURNED;
}

int64_t os_start_copy(void (*work)(void *), void *context) {
    os_isolate(work, context);
    return 0;
}

OsEnding os_await_copy(int64_t copy, int timeout_ms) {
    (void)copy, (void)timeout_ms;
    return OS_RETURNED;
}
