// Anthropic's sandbox runtime, which is also the engine of Claude Code's sandbox.
#include "base/json.h"
#include "settings/alias.h"
#include "settings/settings.h"
#include "target/named_programs.h"
#include "target/project_programs.h"
#include "target/rows.h"
#include "target/runner.h"
#include "target/version.h"

// The user's settings or none, with the work folder writable.
static json_t *settings_for(const Launch *launch, Error *error) {
    json_t *settings =
        launch->options.settings
            ? settings_to_srt(launch->options.settings, launch->home, NULL, error)
            : json_pack("{s{s[]s[]}s{s[]s[]s[]}}", "network", "allowedDomains", "deniedDomains",
                        "filesystem", "denyRead", "allowWrite", "denyWrite");
    json_array_append(json_object_get(json_object_get(settings, "filesystem"), "allowWrite"),
                      json_text(launch->workdir));
    return settings;
}

static bool give_file(const Launch *launch, const char *text, const char **path, Error *error) {
    const char *name = "srt-settings.json";
    *path = private_path(launch->folders.scratch, name);
    return private_write(launch->folders.scratch, name, text, error);
}

static bool give_as_it_is(const Launch *launch, const SettingsFile *own, const char **path,
                          Error *error) {
    OsFileInfo info;
    if (own->is_opaque)
        return FAIL(error, "target.opaque_file", "problem", own->problem);
    if (!names_no_other_program(own->loose_tree ? own->loose_tree : own->tree, launch->workdir,
                                error))
        return false;
    *path = runner_named_file(own->name);
    bool was_piped = os_stat(*path, &info) < 0 || info.kind != OS_FILE;
    bool is_in_place = !own->is_draft && (own->problem || !was_piped);
    return is_in_place || give_file(launch, own->text, path, error);
}

// Points *path at the user's own file if srt is to read that, and else at one of ours.
static bool choose_file(const Launch *launch, const char **path, Error *error) {
    const Settings *given = launch->options.settings;
    const SettingsFile *own = given && given->dialect == DIALECT_SRT ? given->files.items : NULL;
    // Whether it takes a file in another encoding is for srt to say.
    if (own && (launch->options.reads_own_settings ||
                (own->encoding != ENCODING_UTF8 && os_exists(own->name))))
        return give_as_it_is(launch, own, path, error);
    const json_t *settings = settings_for(launch, error);
    return settings && names_no_other_program(settings, launch->workdir, error) &&
           give_file(launch, json_pretty(settings), path, error);
}

// srt doesn't start unless it takes the file that --settings names.
static void give_account(const Launch *launch, LaunchResult *launched) {
    const Settings *settings = launch->options.settings;
    launched->settings = settings_account(settings);
    if (str_contains(launched->output, launch->marker))
        launched->settings.files.items[0].in_force = IN_FORCE_YES;
}

// Our own reading has the place, which srt's words lack.
static const char *likely_objection(const Settings *settings) {
    const SettingsFile *file = settings->files.items;
    if (file->encoding != ENCODING_UTF8)
        return MSG("settings.encoding", "file", file->name, "agent", "srt");
    return str_or(file->problem, strings_join(settings->warnings, " "));
}

// With `--settings` in an alias, the file that we found is not the one in use.
static bool has_no_alias(Error *error) {
    Alias last = alias_find("srt", "--debug -d");
    for (const Alias *alias = &last; alias; alias = alias->earlier)
        if (alias->left_out.count)
            return FAIL(error, "target.srt_alias", "place", alias->place, "option",
                        alias->left_out.items[0]);
    return true;
}

static bool launch_srt(const Launch *launch, LaunchResult *launched, Error *error) {
    const Settings *settings = launch->options.settings;
    const char *file = NULL;
    if (launch->options.reads_own_settings && (!settings || settings->is_found) &&
        !has_no_alias(error))
        return false;
    if ((settings || !launch->options.reads_own_settings) && !choose_file(launch, &file, error))
        return false;
    Runner runner = {.argv = STRINGS(launch->program, file ? "--settings" : NULL, file, "--")};
    strings_extend(&runner.argv, launch->command);
    strings_extend(&runner.env, launch->env);
    if (launch->options.reads_own_settings &&
        !keep_project_off_paths(launch->workdir, &runner.env, error))
        return false;
    launched->engine_version = version_of_package(launch->program, srt_target.package);
    if (!runner_run(&srt_target, launch, &runner, launched, error))
        return false;
    if (settings && launch->options.reads_own_settings)
        give_account(launch, launched);
    if (settings && settings->dialect == DIALECT_SRT &&
        str_eq(launched->cure, MSG("cure.settings")))
        launched->cure = str_or(likely_objection(settings), launched->cure);
    return true;
}

// With no file, srt is not set up for this user.
static bool find_srt_settings(const char *project, Settings **found, Error *error) {
    bool is_read = settings_find(DIALECT_SRT, project, found, error);
    if ((*found)->files.count == 0)
        *found = NULL;
    return is_read;
}

const Target srt_target = {
    .name = "srt",
    .program = "srt",
    .package = "@anthropic-ai/sandbox-runtime",
    .kind = TARGET_RUNTIME,
    .real_home_on = "windows",
    .takes = TAKES_SETTINGS,
    .launch = launch_srt,
    .find_settings = find_srt_settings,
};
