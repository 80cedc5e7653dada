// Codex's files of prefix rules: asking Codex what it makes of them, and handing them to it.
#include "settings/codex_rules.h"
#include "base/path.h"
#include "base/redact.h"
#include "base/text.h"
#include "target/agent/codex.h"

enum { ANSWER_LIMIT = 1 << 20, WORDS_LIMIT = 300 };

static const char *name_of_copy(const char *folder, size_t place) {
    return str_format("%s/%s.rules", folder, str_number((int64_t)place));
}

// Without the lines that it quotes, which may hold a password.
static const char *objection_in(const Launch *launch, CodexFiles files, const char *complaints) {
    const char *words = strstr(complaints, "failed to ");
    if (!words || !str_contains(words, ".rules"))
        return NULL;
    words = strings_join(str_fields(str_copy_n(words, strcspn(words, "|")), " \r\n"), " ");
    for (size_t i = 0; i < files.count; i++)
        words = str_replace(words, private_path(launch->folders.scratch, name_of_copy("rules", i)),
                            files.items[i]->name);
    return text_shorten(redact_text(words), WORDS_LIMIT);
}

static bool run_check(const Session *session, CodexFiles files, OsChild *check, Error *error) {
    const Launch *launch = session->launch;
    OsSpawn spawn = {STRINGS(launch->program, "execpolicy", "check", "--resolve-host-executables"),
                     session->runner.env, launch->workdir};
    for (size_t i = 0; i < files.count; i++) {
        const Buf *bytes = &files.items[i]->saved;
        const char *name = name_of_copy("rules", i);
        STRINGS_ADD(&spawn.argv, "--rules", private_path(launch->folders.scratch, name));
        if (!private_write_bytes(launch->folders.scratch, name, buf_text(bytes), bytes->length,
                                 error))
            return false;
    }
    LIST_ADD(spawn.argv, "--");
    strings_extend(&spawn.argv, launch->command);
    int result = os_run(&spawn, launch->timeout_ms, ANSWER_LIMIT, check);
    return result == 0 || FAIL(error, "codex.rules_unchecked", "file", files.items[0]->name,
                               "cause", os_error_text(result));
}

// Our worker's folder has a random name, so a rule can match it only by the file's name; and a
// Codex that is too old for this check matches no rule that way.
bool codex_check_rules(const Session *session, CodexFiles files, CodexRules *rules, Error *error) {
    OsChild check;
    *rules = (CodexRules){0};
    if (files.count == 0)
        return true;
    if (!run_check(session, files, &check, error))
        return false;
    const json_t *answer = json_loads(buf_text(&check.out), 0, NULL);
    rules->are_loaded = answer;
    rules->objection = answer ? NULL : objection_in(session->launch, files, buf_text(&check.err));
    if (!json_get_text(answer, "decision"))
        return true;
    Strings names = {0};
    EACH (file, files)
        LIST_ADD(names, (*file)->name);
    return FAIL(error, "codex.rule_matches_worker", "files", strings_join(names, ", "), "name",
                path_name(session->launch->command.items[0]));
}

bool codex_is_linked_rules(const SettingsFile *file) {
    OsFileInfo info;
    return codex_is_rules(file) && os_stat_link(file->name, &info) == 0 && info.kind == OS_LINK;
}

// A link stays one, so that it is up to this release of Codex whether it is followed.
static bool copy_file(const Session *session, const SettingsFile *file, Error *error) {
    const Settings *settings = session->launch->options.settings;
    const char *name = settings->is_found
                           ? path_join(".codex/rules", path_name(file->name))
                           : name_of_copy(".codex/rules", (size_t)(file - settings->files.items));
    bool is_link = settings->is_found && codex_is_linked_rules(file);
    const char *copy = is_link ? path_join(".codex/linked", path_name(name)) : name;
    return private_write_bytes(session->home, copy, buf_text(&file->saved), file->saved.length,
                               error) &&
           (!is_link || private_link(session->home, name, copy, error));
}

// Once in each home, Codex takes some broad rules out of default.rules, and leaves a marker.
static bool give_file(const Session *session, const SettingsFile *file, Error *error) {
    const char *marker = path_join(path_parent(path_parent(file->name)), ".sandbox_migration");
    return copy_file(session, file, error) &&
           (!os_exists(marker) ||
            session_write(session, ".codex/.sandbox_migration", "v1\n", error));
}

// `codex exec` won't start with a file that it can't parse, where a terminal goes on without rules.
bool codex_give_rules(const Session *session, CodexFiles files, const CodexRules *rules,
                      Error *error) {
    if (session->launch->routes || !rules->objection)
        EACH (file, files)
            if (!give_file(session, *file, error))
                return false;
    return true;
}
