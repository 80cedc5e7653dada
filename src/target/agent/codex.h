// What the two ways of starting Codex share.
#pragma once

#include "settings/settings.h"
#include "target/agent/agent.h"

#define CODEX_TEMP_VARIABLES "TMPDIR TEMP TMP" // its sandbox lets commands write where these point
#define CODEX_APPROVAL_OPTIONS "-a --ask-for-approval"

// codex_config.c
// The keys of a config.toml that bear on the sandbox, and can name no program.
json_t *codex_sandbox_part(const json_t *config);
// Those, and the keys that say what it asks about, and whom.
json_t *codex_deciding_part(const json_t *config);
// And those that say which projects it trusts.
json_t *codex_part_with_trust(const json_t *config);
// What the files set gets past Codex's filters, so the decoys for their secrets go the same way.
void codex_set_decoys(const Launch *launch, json_t *config);
// What stands in for settings where none are given, on a system as os_name has it.
json_t *codex_default_config(const char *system);
// An administrator's requirements.toml without all that is not let through; *removed names the
// first such key.
json_t *codex_harmless_requirements(json_t *tree, const char **removed);
// The keys that point it at the stub, and keep it from every other host.
json_t *codex_stub_keys(const char *url);
// Those, and the keys that turn off what any file may have it start, keep or send.
json_t *codex_quiet_keys(const Launch *launch, const char *url);
// Asks Codex to load `config` as the user's file, for a start in `folder`, and starts no thread.
// *answer is what it then has, or NULL if it doesn't say. False if it refuses these settings.
bool codex_try_config(const Launch *launch, Strings env, Buf config, const char *folder,
                      json_t **answer, Error *error);
// A tree as the bytes of such a file; or those of `file`, if they are what Codex may object to.
Buf codex_bytes(json_t *tree, const SettingsFile *file);
// Adds each key of `table` to a command line, where it beats all files but an administrator's.
void codex_add_overrides(Strings *argv, json_t *table);

// codex_guard.c: false if a file would have it start something that we can't turn off.
bool codex_guard_files(const Launch *launch, Error *error);
// For the layers as Codex itself found and parsed them, in the answer of codex_try_config.
bool codex_guard_layers(const Session *session, const json_t *answer, json_t *overrides,
                        Error *error);
const char *codex_file_of_layer(const json_t *layer);
const char *codex_type_of_layer(const json_t *layer);

// codex_rules.c
typedef LIST(const SettingsFile *) CodexFiles;
typedef struct {
    bool are_loaded;
    const char *objection; // in its own words, if it can't parse one file and so drops them all
} CodexRules;
bool codex_is_linked_rules(const SettingsFile *file);
// Asks Codex about these files of rules. False if one matches our worker, which would then show
// that rule's effect in place of the sandbox's.
bool codex_check_rules(const Session *session, CodexFiles files, CodexRules *rules, Error *error);
// Copies them into its private home. The shell needs them too, since a network_rule opens a host.
bool codex_give_rules(const Session *session, CodexFiles files, const CodexRules *rules,
                      Error *error);

// codex_tools.c
extern const Toolset codex_tools;
bool codex_has_refused(const ToolCall *call);

// codex_talk.c: has the runner talk to an app server. `thread` has parameters for thread/start.
void codex_talk(Session *session, json_t *thread);

// codex_routes.c: the command line for launch->routes, as Codex would be with these options.
bool codex_start_routes(Session *session, json_t *overrides, const Alias *options, Error *error);

// codex_as_user.c
bool codex_prepare_as_user(Session *session, Error *error);
void codex_account(Session *session, LaunchResult *launched);

// codex_snapshot.c
void codex_await_snapshot(Session *session); // before the shell's checks
