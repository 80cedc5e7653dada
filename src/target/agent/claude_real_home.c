// Keeping Claude Code out of a home that no mirror protects.
#include "base/path.h"
#include "settings/settings.h"
#include "target/agent/claude.h"

// Of all that it remembers, only whether a project is trusted bears on the sandbox.
static bool copy_trust(Session *session, Error *error) {
    const json_t *record = session->launch->options.settings->record.tree;
    const char *project;
    json_t *trusted = json_object(), *entry;
    json_object_foreach (json_object_get(record, "projects"), project, entry)
        if (json_is_true(json_object_get(entry, "hasTrustDialogAccepted")))
            json_put(trusted, project, json_pack("{sb}", "hasTrustDialogAccepted", true));
    return session_write(session, ".claude/.claude.json",
                         json_pretty(json_pack("{so}", "projects", trusted)), error);
}

// The bytes themselves wherever they may be what Claude Code objects to.
static bool copy_users_file(Session *session, const SettingsFile *file, Error *error) {
    const char *name = ".claude/settings.json", *variable;
    Buf bytes = file->saved;
    ((ClaudeTalk *)session->state)->users_copy = session_path(session, name);
    if (!bytes.bytes) // it could not be read
        return true;
    if (file->problem || str_starts(buf_text(&bytes), "\xFE\xFF"))
        return private_write_bytes(session->home, name, buf_text(&bytes), bytes.length, error);
    json_t *copy = claude_portable(file, session->launch->workdir), *value;
    json_object_foreach (json_object_get(copy, "env"), variable, value)
        if (json_is_string(value) && !claude_keeps_variable(variable, value))
            json_string_set(value, ""); // it may be a secret, and is overridden anyway
    return session_write(session, name, json_pretty(copy), error);
}

// It writes to its own folder at every start.
static bool move_own_folder(Session *session, Error *error) {
    const Launch *launch = session->launch;
    session_set(session, "CLAUDE_CONFIG_DIR", session_path(session, ".claude"));
    EACH (file, launch->options.settings->files)
        if (file->scope == SCOPE_USER && !copy_users_file(session, file, error))
            return false;
    return copy_trust(session, error);
}

static const char *config_folder(const Launch *launch) {
    return str_or(os_env("XDG_CONFIG_HOME"), path_join(launch->home, ".config"));
}

// It adds its own files to the user's list of what git ignores, unless git ignores them already.
static bool move_ignore_list(Session *session, Error *error) {
    const char *own = path_join(config_folder(session->launch), "git/config");
    session_set(session, "GIT_CONFIG_GLOBAL", session_path(session, "gitconfig"));
    return session_write(session, "ignore", "**/.claude/\n", error) &&
           session_write(
               session, "gitconfig",
               str_format("[include]\npath = %s\npath = ~/.gitconfig\n[core]\nexcludesFile = %s\n",
                          json_compact(json_text(own)),
                          json_compact(json_text(session_path(session, "ignore")))),
               error);
}

bool claude_keep_out_of_home(Session *session, Error *error) {
    return move_own_folder(session, error) && move_ignore_list(session, error);
}
