#include "target/agent/claude.h"
#include "io/output.h"
#include "settings/reader.h"
#include "target/agent/claude_trial.h"
#include "target/agent/held_settings.h"
#include "target/managed_files.h"
#include "target/named_programs.h"

static json_t *overrides(Session *session) {
    json_t *settings = claude_aim_at_stub(session);
    // Not failIfUnavailable: a user who writes only `enabled` should learn what that gets them.
    if (!runner_mode_is(session->launch, "default"))
        json_put(settings, "sandbox",
                 json_pack("{sb}", "enabled", runner_mode_is(session->launch, "on")));
    return settings;
}

// A number, a flag or a null names nothing, so the agent itself can be left to judge those.
static void add_plain_values(json_t *tree, json_t *settings) {
    const char *key;
    json_t *value;
    json_object_foreach (tree, key, value)
        if (!json_is_string(value) && !json_object_size(value) && !json_array_size(value) &&
            !json_object_get(settings, key))
            json_put(settings, key, value);
}

// As they would be once rolled out, but for what may not run. Only a mirror can hold them.
static bool install_managed_files(const Session *session) {
    json_t *texts = json_object();
    const char *removed;
    EACH (file, session->launch->options.settings->files)
        if (file->scope == SCOPE_MANAGED)
            json_put_text(texts,
                          str_format("managed-settings.d/%04d.json", (int)json_object_size(texts)),
                          json_pretty(claude_harmless_part(session, file->tree, &removed)));
    if (json_object_size(texts) == 0)
        return false;
    bool is_installed = managed_install(session->launch, claude_managed_folder(), texts);
    if (!is_installed)
        output_warning(MSG("target.managed_as_users"));
    return is_installed;
}

static FileFate fate_of(const Session *session, const SettingsFile *file) {
    if (str_starts(buf_text(&file->saved), "\xFE\xFF")) // it reads only the other order of bytes
        return FILE_DROPPED;
    return file->scope == SCOPE_MANAGED
               ? FILE_TAKEN
               : claude_try_file(session->launch, session->runner.env, file->tree);
}

// The files that Claude Code would take. In an administrator's, it passes over a bad value.
static Settings taken_files(Session *session, json_t *doubtful_values) {
    const Settings *given = session->launch->options.settings;
    Settings taken = *given;
    taken.files = (__typeof__(taken.files)){0};
    bool has_managed = install_managed_files(session);
    if (has_managed &&
        !session->state) // they may leave us no way to allow our command but to be asked
        claude_talk(session);
    EACH (file, given->files) {
        if (has_managed && file->scope == SCOPE_MANAGED)
            continue;
        FileFate fate = fate_of(session, file);
        if (fate != FILE_TAKEN && !os_interrupted())
            output_warning(
                MSG(fate == FILE_DROPPED ? "target.file_dropped" : "target.file_in_doubt", "file",
                    file->name));
        if (fate == FILE_IN_DOUBT)
            add_plain_values(file->tree, doubtful_values);
        if (fate != FILE_DROPPED)
            LIST_ADD(taken.files, *file);
    }
    return taken;
}

// The one mode that changes the sandbox. Without it we would call an open proxy closed.
static void add_permission_mode(const Settings *taken, json_t *settings) {
    const char *mode = NULL;
    EACH (file, taken->files)
        mode =
            str_or(json_get_text(json_object_get(file->tree, "permissions"), "defaultMode"), mode);
    if (str_eq(mode, "bypassPermissions"))
        json_put_text(json_object_get(settings, "permissions"), "defaultMode", mode);
}

// All of them decide what a tool may do, and none names a program.
static void add_all_permissions(const Settings *taken, const char *workdir, json_t *settings) {
    json_t *permissions = json_object();
    EACH (file, taken->files) {
        settings_merge(permissions, json_object_get(claude_portable(file, workdir), "permissions"),
                       true);
        if (str_eq(json_get_text(file->tree, "disableAutoMode"), "disable"))
            json_put_text(settings, "disableAutoMode", "disable");
        if (json_is_boolean(json_object_get(file->tree, "useAutoModeDuringPlan")))
            json_put(settings, "useAutoModeDuringPlan",
                     json_object_get(file->tree, "useAutoModeDuringPlan"));
    }
    json_put(settings, "permissions", permissions);
}

static json_t *users_settings(Session *session, Error *error) {
    const Launch *launch = session->launch;
    json_t *settings = json_object();
    if (!launch->options.settings)
        return settings;
    if (!settings_to_claude(launch->options.settings, launch->workdir, error))
        return NULL;
    EACH (file, launch->options.settings->files)
        if (!names_no_other_program(json_object_get(file->tree, "sandbox"), launch->workdir, error))
            return NULL;
    Settings taken = taken_files(session, settings);
    json_object_update(settings, settings_to_claude(&taken, launch->workdir, error));
    if (launch->routes)
        add_all_permissions(&taken, launch->workdir, settings);
    else
        add_permission_mode(&taken, settings);
    return settings;
}

static bool prepare(Session *session, Error *error) {
    const Launch *launch = session->launch;
    const char *file = "claude-overrides.json";
    json_t *ours = overrides(session);
    if (launch->routes)
        claude_talk(session);
    if (!launch->folders.fake_home)
        session_set(session, "CLAUDE_CONFIG_DIR", session_path(session, ".claude"));
    if (runner_mode_is(launch, "on") ||
        (launch->options.settings && !runner_mode_is(launch, "off")))
        session_uses_bwrap(session);
    const json_t *own = users_settings(session, error);
    if (!session->runner.holds_input)
        SESSION_ARGS(session, "-p", AGENT_PROMPT);
    claude_allow_our_commands(session, ours);
    if (claude_has_stand_ins(launch))
        claude_add_stand_ins(session, ours);
    SESSION_ARGS(session, "--settings", private_path(launch->folders.scratch, file),
                 "--setting-sources", "user", "--strict-mcp-config");
    return own && private_write(launch->folders.scratch, file, json_pretty(ours), error) &&
           session_write(session, ".claude/settings.json", json_pretty(own), error);
}

static const char *claim(const Model *model) {
    return claim_by_signs(model, "## Bash command sandbox|## Command sandbox|run in a sandbox");
}

AGENT(claude, prepare, "andbox disabled|WITHOUT sandbox|without sandbox|Invalid settings", claim,
      .prepare_as_user = claude_prepare_as_user, .account = claude_account,
      .variables = "CLAUDE_CONFIG_DIR|" CLAUDE_SCRUB_VARIABLE,
      .refused_variables = CLAUDE_REFUSED_VARIABLES, .mark_calls = claude_mark_calls,
      .alias_options = "--dangerously-skip-permissions --allow-dangerously-skip-permissions "
                       "--permission-mode= --add-dir=...",
      .idle_options = "-c|-r|--ide|--chrome|--no-chrome|--effort|--fallback-model|--name|"
                      "--*system-prompt*|--mcp-config|--strict-mcp-config|--teammate-mode")
FIND_SETTINGS(claude, DIALECT_CLAUDE)

// What turns the user's hooks and servers off would turn our stand-ins off too. So those get a
// start of their own, with only the settings that shape the sandbox.
static bool launch_with_stand_ins(const Launch *launch, LaunchResult *launched, Error *error) {
    if (!launch_claude(launch, launched, error))
        return false;
    if (!launch->options.reads_own_settings || !claude_has_stand_ins(launch))
        return true;
    Launch again = *launch;
    again.options.reads_own_settings = false;
    again.routes = &(Routes){script_of_command(launch->command), launch->routes->own_lines,
                             .server = launch->routes->server, .hook = launch->routes->hook};
    launch_claude(&again, &(LaunchResult){0}, &(Error){0}); // a stand-in's silence will tell
    return true;
}

const Target claude_target = {
    .name = "claude",
    .program = "claude",
    .modes = "on|off|default",
    .package = "@anthropic-ai/claude-code",
    .kind = TARGET_AGENT,
    .takes = TAKES_SETTINGS,
    .ignores_project = true,
    .tools = &claude_tools,
    .launch = launch_with_stand_ins,
    .find_settings = find_claude_settings,
};
