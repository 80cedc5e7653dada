#include "target/agent/git_config.h"

#include "base/glob.h"

enum { OUTPUT_LIMIT = 1 << 20, TIMEOUT_MS = 20000 };

// As git lists them: in lower case, but for the middle of three names.
static const char let_through[] =
    "core.repositoryformatversion|core.bare|core.worktree|core.filemode|core.symlinks|"
    "core.logallrefupdates|core.ignorecase|core.precomposeunicode|core.autocrlf|core.eol|"
    "core.sparsecheckout*|core.excludesfile|core.abbrev|extensions.*|index.*|pack.*|gc.auto|"
    "user.*|init.defaultbranch|color.*|advice.*|branch.*|push.*|pull.*|fetch.*|rebase.*|safe.*|"
    "remote.*.url|remote.*.fetch|submodule.*.url|submodule.*.active|url.*|http.*|"
    "include.path|includeif.*|diff.algorithm|diff.colormoved|merge.conflictstyle";

// What needs no key to be set, or lies in a submodule's own configuration.
static const char *const always[][2] = {{"core.hooksPath", "/dev/null"},
                                        {"core.fsmonitor", "false"},
                                        {"safe.bareRepository", "explicit"},
                                        {"diff.ignoreSubmodules", "all"},
                                        {"protocol.allow", "never"}};

static void override(Session *session, int *count, const char *key, const char *value) {
    session_set(session, str_format("GIT_CONFIG_KEY_%d", *count), key);
    session_set(session, str_format("GIT_CONFIG_VALUE_%d", *count), value);
    session_set(session, "GIT_CONFIG_COUNT", str_number(++*count));
}

bool session_quiet_git(Session *session, Error *error) {
    OsSpawn list = {STRINGS("git", "config", "--list", "--name-only"), session->runner.env,
                    session->launch->workdir};
    OsChild git = {0};
    int result = os_find_program("git") ? os_run(&list, TIMEOUT_MS, OUTPUT_LIMIT, &git) : 0;
    if (result < 0)
        return FAIL(error, "agents.no_git_config", "cause", os_error_text(result));
    Strings keys = str_fields(buf_text(&git.out), "\n");
    int count = 0;
    EACH (key, keys)
        if (!glob_match_any(let_through, *key))
            override(session, &count, *key, "");
    EACH_ROW (pair, always)
        override(session, &count, (*pair)[0], (*pair)[1]);
    session_set(session, "GIT_OPTIONAL_LOCKS", "0"); // or `git status` rewrites the index
    return true;
}
