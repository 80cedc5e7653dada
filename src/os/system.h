// This process and this machine. See os.h for the conventions.
#pragma once

#include "base/str.h"

// Call first. Makes the standard streams usable, and returns the arguments as UTF-8.
Strings os_start(int argc, char **argv);

const char *os_name(void);           // linux, darwin or windows
const char *os_arch(void);           // as uname spells it: x86_64, aarch64, arm64
const char *os_kernel_release(void); // "" if unknown
const char *os_release(void);        // such as "Debian GNU/Linux 12 (bookworm)"; "" if unknown
const char *os_machine_id(void);     // set when the system was installed; "" if unknown
const char *os_program_suffix(void); // ".exe" or ""
int os_own_path(const char **path);  // of this binary

// A path as this system's users write it, such as C:\a\b, in our form.
const char *os_given_path(const char *path);

const char *os_env(const char *name); // or NULL
Strings os_environment(void);         // NAME=value
const char *os_account_home(void);    // from the password file or the profile, or NULL
const char *os_home(void);            // $HOME, else the account's, or NULL
const char *os_temp_folder(void);     // $TMPDIR, else the shared one
const char *os_shared_temp_folder(void);
// $XDG_RUNTIME_DIR, and the usual one, whose sockets are there under cron and sudo too.
Strings os_runtime_folders(void);
Strings os_system_folders(void); // where a write changes the machine for every user

void os_random(void *bytes, size_t size);
int64_t os_clock_ms(void); // monotonic
void os_sleep(int milliseconds);
int os_processor_count(void);
// The columns of the terminal on standard stream 0, 1 or 2; 0 if it isn't one.
int os_terminal_width(int stream);

// The same on every system (os/common.c, os/errors.c). Errors may have either sign.
const char *os_random_hex(size_t digits);
const char *os_utc_now(void);       // 2026-01-31T09:30:00Z
int os_time_left(int64_t deadline); // in milliseconds, never negative
const char *os_error_name(int error);
const char *os_error_text(int error);
int os_error_from_name(const char *name); // positive, or 0 if it names no error

// Edits a list of NAME=value. A NULL value removes the variable.
void env_set(Strings *env, const char *name, const char *value);
const char *env_get(Strings env, const char *name);
