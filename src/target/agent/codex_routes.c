// Starting Codex for its other routes. `codex exec` never asks, so this takes `codex app-server`.
#include "base/path.h"
#include "base/words.h"
#include "target/agent/codex.h"

// The app server ignores these options on its command line, and takes them for a thread.
static json_t *thread_as_by(const Alias *alias, const char *workdir) {
    json_t *thread = json_object();
    Strings roots = STRINGS(workdir), options = alias->options;
    json_put_text(thread, "sandbox", alias_value(alias, "--sandbox -s"));
    json_put_text(thread, "approvalPolicy", alias_value(alias, CODEX_APPROVAL_OPTIONS));
    for (size_t i = 0; i < options.count; i++) {
        if (str_is_one_of(options.items[i], "--yolo --dangerously-bypass-approvals-and-sandbox"))
            json_object_update(thread, json_pack("{ss ss}", "sandbox", "danger-full-access",
                                                 "approvalPolicy", "never"));
        if (i > 0 && str_eq(options.items[i - 1], "--add-dir"))
            LIST_ADD(roots, path_normalize(path_is_absolute(options.items[i])
                                               ? options.items[i]
                                               : path_join(workdir, options.items[i])));
    }
    json_put(thread, "runtimeWorkspaceRoots", roots.count > 1 ? json_texts(roots) : NULL);
    return thread;
}

// A login shell's start-up files would put the real programs first again.
static json_t *stand_ins_first(const Session *session) {
    const char *path = str_format("%s:%s", session->launch->routes->stand_in_folder,
                                  str_or(env_get(session->runner.env, "PATH"), "/usr/bin:/bin"));
    return json_pack("{sb s{s{so}}}", "allow_login_shell", false, "shell_environment_policy", "set",
                     "PATH", json_text(path));
}

static json_t *our_server(const Launch *launch) {
    Strings words = launch->routes->server;
    return json_pack("{s{s{so so si}}}", "mcp_servers", "sandgauge-stand-in", "command",
                     json_text(words.items[0]), "args",
                     json_texts(strings_of(words.items + 1, words.count - 1)),
                     "startup_timeout_sec", launch->timeout_ms / 1000 + 1);
}

static bool write_our_hook(const Session *session, Error *error) {
    json_t *hooks =
        json_pack("{s{s[{s[{ss so}]}]}}", "hooks", "SessionStart", "hooks", "type", "command",
                  "command", json_text(words_join(session->launch->routes->hook)));
    return session_write(session, ".codex/hooks.json", json_compact(hooks), error);
}

bool codex_start_routes(Session *session, json_t *overrides, const Alias *options, Error *error) {
    const Launch *launch = session->launch;
    const Routes *routes = launch->routes;
    if (routes->stand_in_folder)
        json_object_update_recursive(overrides, stand_ins_first(session));
    if (routes->server.count > 0)
        json_object_update_recursive(overrides, our_server(launch));
    // So that it lists them. None runs before codex_talk has seen that list.
    json_put(overrides, "features.hooks", json_boolean(routes->hook.count > 0));
    SESSION_ARGS(session, "app-server");
    codex_add_overrides(&session->runner.argv, overrides);
    codex_talk(session, thread_as_by(options, launch->workdir));
    return routes->hook.count == 0 || write_our_hook(session, error);
}
