#include "os/windows/win.h"

BOOLEAN NTAPI SystemFunction036(void *bytes, ULONG size); // RtlGenRandom
LONG NTAPI RtlGetVersion(OSVERSIONINFOW *version);        // GetVersionEx lies without a manifest

Strings os_start(int argc, char **argv) {
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX); // no dialog for an empty drive
    win_start_console();
    // These are in the ANSI code page. CommandLineToArgvW would load the desktop's libraries, which
    // a sandbox may keep from us.
    (void)argc, (void)argv;
    Strings words = windows_split_line(win_text(GetCommandLineW()));
    if (words.count > 0)
        words.items[0] = windows_path_to_ours(words.items[0]);
    return words;
}

const char *os_name(void) { return "windows"; }

const char *os_machine_id(void) {
    wchar_t id[64];
    return RegGetValueW(HKEY_LOCAL_MACHINE, L"SOFTWARE\\Microsoft\\Cryptography", L"MachineGuid",
                        RRF_RT_REG_SZ, NULL, id, &(DWORD){sizeof id}) == ERROR_SUCCESS
               ? win_text(id)
               : "";
}

const char *os_arch(void) { return "x86_64"; }

const char *os_kernel_release(void) {
    OSVERSIONINFOW version = {.dwOSVersionInfoSize = sizeof version};
    return RtlGetVersion(&version) == 0 ? str_format("%lu.%lu.%lu", version.dwMajorVersion,
                                                     version.dwMinorVersion, version.dwBuildNumber)
                                        : "";
}

// By number: the registry's product name says "Windows 10" on Windows 11.
const char *os_release(void) {
    bool is_wine = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != NULL;
    return str_format("Windows %s%s", os_kernel_release(), is_wine ? " (Wine)" : "");
}

const char *os_program_suffix(void) { return ".exe"; }

int os_own_path(const char **path) {
    wchar_t *wide = NEW_ARRAY(wchar_t, UNICODE_STRING_MAX_CHARS + 1);
    if (!GetModuleFileNameW(NULL, wide, UNICODE_STRING_MAX_CHARS))
        return win_last_error();
    *path = win_our_path(wide);
    return 0;
}

void os_random(void *bytes, size_t size) {
    if (SystemFunction036(bytes, (ULONG)size))
        return;
    // A sandbox may keep us from the generator. Names made there need only differ from each other.
    static uint64_t count;
    for (unsigned char *at = bytes; size > 0; size--) {
        uint64_t mix[] = {GetCurrentProcessId(), GetTickCount64(), count++};
        *at++ = (unsigned char)(bytes_hash(mix, sizeof mix) >> 32);
    }
}

int64_t os_clock_ms(void) { return (int64_t)GetTickCount64(); }

void os_sleep(int milliseconds) { Sleep((DWORD)milliseconds); }

int os_processor_count(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return (int)system.dwNumberOfProcessors;
}

void *win_token(TOKEN_INFORMATION_CLASS class) {
    enum { ENOUGH = 256 }; // for a flag or one SID
    HANDLE token;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return NULL;
    bool is_flag = class == TokenElevation || class == TokenIsAppContainer; // these want their size
    DWORD size = is_flag ? sizeof(DWORD) : ENOUGH;
    void *answer = mem_alloc(size);
    bool is_known = GetTokenInformation(token, class, answer, size, &size) ||
                    (GetLastError() == ERROR_INSUFFICIENT_BUFFER &&
                     GetTokenInformation(token, class, answer = mem_alloc(size), size, &size));
    DWORD code = GetLastError();
    CloseHandle(token);
    SetLastError(code);
    return is_known ? answer : NULL;
}
