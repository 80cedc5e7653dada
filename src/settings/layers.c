#include "settings/layers.h"

#include "base/glob.h"
#include "base/path.h"
#include "os/entries.h"
#include "os/os.h"
#include "settings/dialects.h"
#include "settings/file.h"
#include "settings/settings.h"

// In the home, the project's file is the user's too. A link of the same file counts twice.
static bool is_added(const Settings *settings, const char *path) {
    EACH (file, settings->files)
        if (str_eq(file->name, path))
            return true;
    return false;
}

static SettingsFile *add_parsed(Layers *layers, Scope scope, const Input *input, Error error) {
    Settings *settings = layers->settings;
    SettingsFile file = {.name = input->name,
                         .dialect = settings->dialect,
                         .scope = scope,
                         .saved = input->saved,
                         .is_draft = file_change_at(layers->drafts, input->name),
                         .is_opaque = !os_is_folder(input->name) &&
                                      os_access(input->name, false) != -EACCES};
    if (error.text || !file_parse(settings, input, str_ends(input->name, ".toml"), &file, &error)) {
        file.problem = error.text;
        file.text = str_or(file.text, "");
        file.tree = json_object();
        file.positions = positions_start("", 0);
    }
    return file_insert(settings, file);
}

SettingsFile *layers_add(Layers *layers, Scope scope, const char *path) {
    OsFileInfo info;
    const FileChange *draft = file_change_at(layers->drafts, path);
    if (scope == SCOPE_USER)
        LIST_ADD(layers->settings->users_places, path);
    int result = draft ? 0 : os_stat(path, &info);
    if (result == -ENOENT || result == -ENOTDIR || is_added(layers->settings, path))
        return NULL;
    Input input;
    Error error = {0};
    if (draft)
        input_from_bytes(path, draft->after, &input, &error);
    else
        input_read_regular(path, &input, &error);
    return add_parsed(layers, scope, &input, error);
}

void layers_add_folder(Layers *layers, Scope scope, const char *folder, const char *glob) {
    Strings names = {0};
    os_list_folder(folder, &names);
    EACH (draft, layers->drafts)
        if (str_eq(path_parent(draft->path), folder))
            strings_add_once(&names, path_name(draft->path));
    strings_sort(&names);
    EACH (name, names)
        if (glob_match_any(glob, *name))
            layers_add(layers, scope, path_join(folder, *name));
}

SettingsFile *layers_add_text(Layers *layers, Scope scope, const char *name, const char *text) {
    return text ? add_parsed(layers, scope, &(Input){name, text, strlen(text)}, (Error){0}) : NULL;
}

SettingsFile *layers_file_apart(Dialect dialect, const char *name, size_t line,
                                const json_t *tree) {
    Buf text = {0};
    buf_repeat(&text, '\n', line - 1);
    buf_add(&text, json_compact(tree));
    return layers_add_text(&(Layers){&(Settings){.dialect = dialect}}, SCOPE_OTHER, name,
                           buf_text(&text));
}

bool layers_have_anothers_file(const Layers *layers) {
    OsFileInfo info;
    EACH (file, layers->settings->files)
        if (!file->passed_over.code && os_stat(file->name, &info) == 0 && !info.is_mine)
            return true;
    return false;
}

const char *layers_folder(const Layers *layers, const char *variable, const char *in_home) {
    const char *folder = str_or(os_env(variable), path_join(layers->home, in_home));
    return path_normalize(path_is_absolute(folder) ? folder : path_join(layers->project, folder));
}

Strings layers_project_folders(const Layers *layers) {
    Strings folders = STRINGS(str_or(layers->repository, layers->project));
    Strings names = str_fields(path_within(layers->project, folders.items[0]), "/");
    EACH (name, names)
        LIST_ADD(folders, path_join(*LIST_LAST(folders), *name));
    return folders;
}

Strings layers_folders_upwards(const Layers *layers) {
    const char *top = layers->project;
    while (!str_eq(top, path_parent(top)) && !str_eq(path_parent(top), layers->home) &&
           !str_eq(top, layers->home))
        top = path_parent(top);
    return layers_project_folders(
        &(Layers){.project = layers->project, .repository = str_or(layers->repository, top)});
}

static const char *repository_of(const char *folder) {
    for (; !os_exists(path_join(folder, ".git")); folder = path_parent(folder))
        if (str_eq(folder, path_parent(folder)))
            return NULL;
    return folder;
}

const char *layers_marked_top(const char *folder, Strings markers) {
    for (;; folder = path_parent(folder)) {
        EACH (marker, markers) {
            const char *path = path_join(folder, *marker);
            bool is_git = str_eq(*marker, ".git") && os_is_folder(path);
            if (os_exists(is_git ? path_join(path, "HEAD") : path))
                return folder;
        }
        if (str_eq(folder, path_parent(folder)))
            return NULL;
    }
}

// The checkout that a linked worktree belongs to, or NULL.
static const char *main_checkout(const char *top) {
    Input link, common;
    const char *shared;
    if (!top || !input_read_regular(path_join(top, ".git"), &link, &(Error){0}))
        return NULL;
    const char *own = str_trim(str_or(str_after(link.text, "gitdir:"), ""));
    own = path_is_absolute(own) ? own : path_join(top, own);
    if (!input_read_regular(path_join(own, "commondir"), &common, &(Error){0}))
        return NULL;
    const char *named = str_trim(common.text);
    if (os_real_path(path_is_absolute(named) ? named : path_join(own, named), &shared) < 0)
        return NULL;
    return str_eq(path_name(shared), ".git") ? path_parent(shared) : shared;
}

Strings layers_checkouts(const char *project) {
    const char *top = repository_of(project);
    return STRINGS(project, top, main_checkout(top));
}

// OpenCode and Copilot CLI pass over an empty .git, as git does.
Layers layers_of(const Settings *settings) {
    return (Layers){NULL, str_or(settings->real_home, "/nonexistent"), settings->project,
                    settings->dialect == DIALECT_OPENCODE || settings->dialect == DIALECT_COPILOT
                        ? layers_marked_top(settings->project, STRINGS(".git"))
                        : repository_of(settings->project)};
}

static Layers start_layers(Dialect dialect, const char *project, FileChanges drafts) {
    Settings *settings = NEW(Settings);
    *settings = (Settings){
        .dialect = dialect, .is_found = true, .real_home = os_home(), .project = project};
    Layers layers = layers_of(settings);
    settings->repository = layers.repository;
    layers.settings = settings;
    layers.drafts = drafts;
    return layers;
}

static bool finish_layers(const Layers *layers, Settings **found, Error *error) {
    *found = layers->settings;
    file_merge_all(*found);
    return settings_find_rules(*found, true, error);
}

bool settings_find(Dialect dialect, const char *project, Settings **found, Error *error) {
    os_real_path(project, &project);
    Layers layers = start_layers(dialect, project, (FileChanges){0});
    dialect_row(dialect)->find_layers(&layers);
    return finish_layers(&layers, found, error);
}

bool settings_with_drafts(const Settings *old, FileChanges drafts, Settings **found, Error *error) {
    Layers layers = start_layers(old->dialect, old->project, drafts);
    EACH (draft, drafts)
        if (draft->is_folder)
            LIST_ADD(layers.settings->new_folders, draft->path);
    if (old->is_found)
        dialect_row(old->dialect)->find_layers(&layers);
    for (size_t i = 0; !old->is_found && i < old->files.count; i++) {
        SettingsFile *file =
            layers_add(&layers, old->files.items[i].scope, old->files.items[i].name);
        if (file)
            file->base = old->files.items[i].base;
    }
    return finish_layers(&layers, found, error);
}

SettingsAccount settings_account(const Settings *settings) {
    SettingsAccount account = {.is_known = true};
    EACH (file, settings->files) {
        LIST_ADD(account.files, (SettingsLayer){file->name, scope_name(file->scope)});
        if (file->problem)
            LIST_ADD(account.notes, DETAIL("settings_unparsed", "problem", file->problem));
    }
    EACH (warning, settings->warnings)
        LIST_ADD(account.notes, DETAIL("settings_warning", "text", *warning));
    EACH (note, settings->notes)
        LIST_ADD(account.notes, *note);
    return account;
}
