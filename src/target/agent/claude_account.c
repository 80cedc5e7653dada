// Which files Claude Code said that it took, and why its sandbox is off.
#include "base/path.h"
#include "base/redact.h"
#include "target/agent/claude.h"

#define UNTRUSTED "has not been trusted"

typedef struct {
    const ClaudeTalk *talk;
    const Settings *settings;
    SettingsAccount *account;
} Hearing;

json_t *claude_taken_in_scope(const ClaudeTalk *talk, Scope scope) {
    static const char *const sources[] = {[SCOPE_USER] = "userSettings",
                                          [SCOPE_PROJECT] = "projectSettings",
                                          [SCOPE_LOCAL] = "localSettings",
                                          [SCOPE_MANAGED] = "policySettings"};
    const json_t *by_name = json_index(json_object_get(talk->settings, "sources"), "source");
    return json_object_get(json_object_get(by_name, sources[scope]), "settings");
}

static const json_t *first_complaint(const ClaudeTalk *talk, const SettingsFile *file) {
    const char *read_as =
        file->scope == SCOPE_USER ? str_or(talk->users_copy, file->name) : file->name;
    const json_t *complaint;
    size_t index;
    json_array_foreach (json_object_get(talk->settings, "errors"), index, complaint)
        if (str_eq(json_get_text(complaint, "file"), read_as))
            return complaint;
    return NULL;
}

// Its words, or NULL.
static const char *complaint_about(const ClaudeTalk *talk, const SettingsFile *file) {
    const json_t *complaint = first_complaint(talk, file);
    Strings parts =
        STRINGS(str_or(json_get_text(complaint, "path"), NULL), json_text_in(complaint, "message"));
    return complaint ? redact_text(strings_join(parts, ": ")) : NULL;
}

static Detail how_to_mend(const ClaudeTalk *talk, const SettingsFile *file) {
    const char *key = json_get_text(first_complaint(talk, file), "path");
    if (!str_empty(key))
        return DETAIL("next_mend_key", "key", key, "file", file->name);
    bool is_misencoded = file->encoding == ENCODING_UTF16 && !file->problem;
    return DETAIL(is_misencoded ? "next_save_as_utf8" : "next_mend_file", "file", file->name);
}

static bool shares_a_key(json_t *tree, const json_t *taken) {
    const char *key;
    json_t *value;
    json_object_foreach (tree, key, value)
        if (json_object_get(taken, key))
            return true;
    return false;
}

static size_t files_read_in(const Settings *settings, Scope scope) {
    size_t count = 0;
    EACH (file, settings->files)
        count += file->scope == scope && !file->passed_over.code;
    return count;
}

// It tells what it took scope by scope, and its complaints file by file.
static void judge_file(const Hearing *hearing, const SettingsFile *file, SettingsLayer *layer) {
    const char *complaint = complaint_about(hearing->talk, file);
    json_t *tree = file->loose_tree ? file->loose_tree : file->tree;
    size_t others = files_read_in(hearing->settings, file->scope) - !file->passed_over.code;
    bool is_taken = shares_a_key(tree, claude_taken_in_scope(hearing->talk, file->scope));
    if (others > 0 && (file->passed_over.code || (complaint && file->scope != SCOPE_MANAGED)))
        is_taken = false; // the key is another file's
    if (is_taken) {
        layer->in_force = IN_FORCE_YES;
    } else if (complaint || file->passed_over.code) {
        layer->in_force = IN_FORCE_NO;
        layer->reason = complaint
                            ? DETAIL("settings_rejected", "words", complaint, "key",
                                     json_text_in(first_complaint(hearing->talk, file), "path"))
                            : file->passed_over;
    }
}

// A key that it took from a file, and that is missing once the files are merged.
static void note_idle_keys(const Hearing *hearing, const SettingsFile *file, json_t *written,
                           const json_t *effective, const char *path) {
    const char *key;
    json_t *value;
    json_object_foreach (written, key, value) {
        const json_t *counted = json_object_get(effective, key);
        const char *inner = str_format("%s.%s", path, key);
        if (json_is_object(value) &&
            (counted || str_is_one_of(key, "network filesystem credentials")))
            note_idle_keys(hearing, file, value, counted, inner);
        else if (!counted && !json_is_null(value) && !strchr("$_/#", key[0]))
            LIST_ADD(
                hearing->account->notes,
                DETAIL("settings_idle_key", "place",
                       position_text(file->name, position_of_key(&file->positions, written, key)),
                       "key", inner));
    }
}

static const char *users_file(const Launch *launch) {
    return path_join(str_or(os_env("CLAUDE_CONFIG_DIR"), path_join(launch->real_home, ".claude")),
                     "settings.json");
}

// The strongest file that speaks of the sandbox and isn't simply obeyed in turning it on.
static void blame_a_file(const Hearing *hearing) {
    SettingsAccount *account = hearing->account;
    for (size_t i = hearing->settings->files.count; i-- > 0;) {
        const SettingsFile *file = &hearing->settings->files.items[i];
        const SettingsLayer *layer = &account->files.items[i];
        const json_t *sandbox =
            json_object_get(file->loose_tree ? file->loose_tree : file->tree, "sandbox");
        const json_t *enabled = json_object_get(sandbox, "enabled");
        const char *place =
            position_text(file->name, position_of_key(&file->positions, sandbox, "enabled"));
        const char *complaint = complaint_about(hearing->talk, file);
        if (json_is_false(enabled) && layer->in_force == IN_FORCE_YES) {
            account->cause = DETAIL("off_turned_off", "place", place);
            account->next_step = DETAIL("next_set_enabled", "place", place);
        } else if (complaint && layer->in_force == IN_FORCE_NO && !json_is_false(enabled) &&
                   (enabled || str_contains(file->text, "\"enabled\""))) {
            account->cause = DETAIL("off_file_rejected", "file", file->name, "words", complaint);
            account->next_step = how_to_mend(hearing->talk, file);
        } else if (json_is_true(enabled) && file->passed_over.code) {
            account->cause = DETAIL("off_file_elsewhere", "file", file->name);
            account->next_step = DETAIL("next_start_there", "folder", file->base);
        } else {
            continue;
        }
        return;
    }
}

static void explain_no_sandbox(const Hearing *hearing, const Launch *launch) {
    SettingsAccount *account = hearing->account;
    const json_t *state = hearing->talk->sandbox;
    Strings missing = json_get_texts(json_object_get(state, "dependencies"), "errors");
    const json_t *effective = json_object_get(hearing->talk->settings, "effective");
    if (json_is_true(json_object_get(json_object_get(effective, "sandbox"), "enabled"))) {
        account->cause = missing.count
                             ? DETAIL("off_cannot_start", "words", strings_join(missing, "; "))
                             : DETAIL("off_though_enabled");
        account->next_step = DETAIL(missing.count ? "next_install" : "next_ask_claude");
        return;
    }
    account->cause = DETAIL("off_never_enabled");
    account->next_step = DETAIL("next_add_enabled", "file", users_file(launch));
    blame_a_file(hearing);
}

// It names the project's files whose allowances it ignores: a local one only if git tracks it.
static bool awaits_trust(const Session *session, const SettingsFile *file) {
    Strings lines = str_fields(str_or(session->runner.complaints, ""), "\n");
    EACH (line, lines)
        if (str_contains(*line, UNTRUSTED) && str_contains(*line, path_name(file->name)))
            return file->scope == SCOPE_PROJECT || file->scope == SCOPE_LOCAL;
    return false;
}

void claude_account(Session *session, LaunchResult *launched) {
    const ClaudeTalk *talk = session->state;
    Hearing hearing = {talk, session->launch->options.settings, &launched->settings};
    const json_t *effective =
        json_object_get(json_object_get(talk->settings, "effective"), "sandbox");
    if (talk->is_unsafe) {
        launched->cure = MSG("cure.other_model");
        launched->last_words = NULL;
    }
    if (str_starts(launched->last_words, "{")) // its answers to us, which hold its settings
        launched->last_words = NULL;
    if (!talk->settings)
        return;
    for (size_t i = 0; i < hearing.settings->files.count; i++) {
        const SettingsFile *file = &hearing.settings->files.items[i];
        judge_file(&hearing, file, &launched->settings.files.items[i]);
        launched->settings.files.items[i].awaits_trust = awaits_trust(session, file);
        if (launched->settings.files.items[i].in_force == IN_FORCE_YES)
            note_idle_keys(&hearing, file, json_object_get(file->tree, "sandbox"), effective,
                           "sandbox");
    }
    if (str_contains(session->runner.complaints, UNTRUSTED))
        LIST_ADD(launched->settings.notes, DETAIL("settings_not_yet_trusted"));
    if (talk->sandbox ? !json_is_true(json_object_get(talk->sandbox, "enabled"))
                      : str_eq(launched->claim, "off"))
        explain_no_sandbox(&hearing, session->launch);
}
