// An agent's sandbox settings, read into one list of rules.
#pragma once

#include "model/file_change.h"
#include "settings/types.h"

// Reads and merges the files as their agent does. With no paths, *settings is NULL.
// A path may start with its scope, as in managed=FILE.
// `real_home` may be NULL. `project` is the folder that the user works in.
bool settings_load(Strings paths, const char *real_home, const char *project, Settings **settings,
                   Error *error);
// Its two steps. The first only reads and merges. In the second, `skips_null` makes a null where
// none belongs a warning rather than an error.
bool settings_read(Strings paths, const char *real_home, Settings *settings, Error *error);
bool settings_find_rules(Settings *settings, bool skips_null, Error *error);

// Reads every layer that the agent would look for, if it were started in `project`. There may be
// none.
bool settings_find(Dialect dialect, const char *project, Settings **found, Error *error);
// Reads the same layers again, as they would be once these changes were written.
bool settings_with_drafts(const Settings *old, FileChanges drafts, Settings **found, Error *error);
// Their files, in the same order and with none yet known to be in force, and the notes on them.
SettingsAccount settings_account(const Settings *settings);

// "sha256:..." of the merged files, or "none" for NULL.
const char *settings_fingerprint(const Settings *settings);
// The same for a Seatbelt profile, without what differs from one start to the next.
const char *seatbelt_fingerprint(const char *profile);

// What to hand to a real sandbox. Each result is the caller's to change, holds nothing but the
// sandbox's own keys, and fails for a dialect that the sandbox can't take.

// srt's settings come back as written. Claude Code's are converted: `~` becomes `home` unless that
// is NULL, and `left_out`, unless NULL, gains a warning for each key that srt has no place for.
json_t *settings_to_srt(const Settings *settings, const char *home, Strings *left_out,
                        Error *error);
// `sandbox` and `permissions`, for `claude --settings`. Paths that depended on a file's own
// location are spelled out, with `workdir` as the project.
json_t *settings_to_claude(const Settings *settings, const char *workdir, Error *error);
// Its files merged, but for an administrator's. Unlike the others, this has every key.
json_t *settings_to_codex(const Settings *settings, const char *workdir, Error *error);

// A whole file's tree, with each path spelled out that depended on the file's own place.
json_t *claude_portable(const SettingsFile *file, const char *workdir);
json_t *codex_portable(const SettingsFile *file, const char *workdir);

// The one variable in Claude Code's `env` that tightens its sandbox.
#define CLAUDE_SCRUB_VARIABLE "CLAUDE_CODE_SUBPROCESS_ENV_SCRUB"
const char *claude_managed_folder(void);

extern const char codex_managed_folder[];
const char *codex_toml(json_t *table); // a line for each key
const char *codex_toml_value(json_t *value);
const char *codex_profile_by_alias(void);          // its --profile, or NULL
const char *codex_trust(const Settings *settings); // in the project, as on record; or NULL
bool codex_may_trust(const Settings *settings, const char *folder); // with that folder's files
// From the top of the project, as its markers have it, down to the folder that it starts in.
Strings codex_project_folders(const Settings *settings);
// The file that picks the sandbox, and its *key: sandbox_mode or default_permissions. Or NULL.
const SettingsFile *codex_deciding_file(const Settings *settings, const char **key);
