// Variables as the rest of the program knows them: names in upper case, HOME for USERPROFILE, and
// TMPDIR for TEMP.
#include "base/path.h"
#include "base/utf16.h"
#include "os/windows/win.h"

#include <userenv.h>

static const char *native_variable(const char *name) {
    const wchar_t *wide = win_wide(name);
    DWORD size = GetEnvironmentVariableW(wide, NULL, 0);
    wchar_t *value = NEW_ARRAY(wchar_t, size + 1);
    GetEnvironmentVariableW(wide, value, size);
    return size ? win_text(value) : NULL;
}

static bool holds_a_path(const char *name) {
    return strings_contain(STRINGS("USERPROFILE", "APPDATA", "LOCALAPPDATA", "PROGRAMDATA", "TEMP"),
                           name) ||
           str_ends(name, "_HOME") || str_ends(name, "_DIR");
}

const char *os_env(const char *name) {
    name = str_eq(name, "HOME") ? "USERPROFILE" : str_eq(name, "TMPDIR") ? "TEMP" : name;
    const char *value = native_variable(name);
    return value && holds_a_path(name) ? windows_path_to_ours(value) : value;
}

Strings os_environment(void) {
    Strings variables = {0};
    wchar_t *block = GetEnvironmentStringsW();
    for (const wchar_t *entry = block; entry && *entry; entry += wcslen(entry) + 1)
        LIST_ADD(variables, win_text(entry));
    FreeEnvironmentStringsW(block);
    variables = windows_variables(variables);
    env_set(&variables, "HOME", os_env("HOME"));
    env_set(&variables, "TMPDIR", os_env("TMPDIR"));
    return variables;
}

static const struct {
    const char *name, *ours, *below;
} followers[] = {
    {"USERPROFILE", "HOME", ""},
    {"APPDATA", "HOME", "AppData/Roaming"},
    {"LOCALAPPDATA", "HOME", "AppData/Local"},
    {"TEMP", "TMPDIR", ""},
    {"TMP", "TMPDIR", ""},
};

wchar_t *win_environment_block(Strings env) {
    env = windows_variables(env);
    EACH_ROW (row, followers) {
        const char *folder = env_get(env, row->ours);
        if (folder && !(str_eq(folder, os_env(row->ours)) && env_get(env, row->name)))
            env_set(&env, row->name, str_replace(path_join(folder, row->below), "/", "\\"));
    }
    if (!env_get(env, "SYSTEMROOT")) // Winsock doesn't start without it
        env_set(&env, "SYSTEMROOT", os_env("SYSTEMROOT"));
    env = windows_variables(env);
    Buf block = {0};
    EACH (entry, env)
        buf_add_n(&block, *entry, strlen(*entry) + 1);
    buf_add_char(&block, '\0');
    return utf16_from_text(block.bytes, block.length, &(size_t){0});
}

const char *os_account_home(void) {
    AUTO_CLOSE OsFd token = OS_NO_FD;
    wchar_t folder[MAX_PATH];
    return OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, (HANDLE *)&token) &&
                   GetUserProfileDirectoryW(win_handle(token), folder, &(DWORD){MAX_PATH})
               ? win_our_path(folder)
               : NULL;
}

const char *os_home(void) { return str_or(os_env("HOME"), os_account_home()); }

static const char *windows_folder(void) {
    wchar_t folder[MAX_PATH];
    return GetSystemWindowsDirectoryW(folder, MAX_PATH) ? win_our_path(folder) : "C:/Windows";
}

const char *os_shared_temp_folder(void) { return path_join(windows_folder(), "Temp"); }

const char *os_temp_folder(void) { return str_or(os_env("TMPDIR"), os_shared_temp_folder()); }

Strings os_system_folders(void) {
    const char *programs = os_env("PROGRAMFILES");
    return STRINGS(windows_folder(), path_join(windows_folder(), "System32"),
                   programs ? windows_path_to_ours(programs) : NULL);
}
