// Finding an agent's settings files in their own places, and reading them.
#pragma once

#include "model/file_change.h"
#include "settings/types.h"

typedef struct Layers {
    Settings *settings;
    const char *home, *project; // absolute
    const char *repository;     // the top of the one that holds the project, or NULL
    FileChanges drafts;         // read in place of the files
} Layers;

// The places from which these settings were found.
Layers layers_of(const Settings *settings);
// Reads the file if there is one: as TOML if its name ends in .toml, and else as JSON. A file that
// can't be parsed is kept, with an empty tree and its `problem`. The result, which is NULL if there
// is no such file or it was added before, may be changed until the next call.
SettingsFile *layers_add(Layers *layers, Scope scope, const char *path);
// The same for each file in `folder` whose name matches `glob`, in the order of their names.
void layers_add_folder(Layers *layers, Scope scope, const char *folder, const char *glob);
// The same for JSON that is in no file, such as a variable's value.
SettingsFile *layers_add_text(Layers *layers, Scope scope, const char *name, const char *text);
// A file that is no layer, and has this JSON at `line`: for rules that come in another syntax.
SettingsFile *layers_file_apart(Dialect dialect, const char *name, size_t line, const json_t *tree);
// Whether a file that counts belongs to another user, such as root.
bool layers_have_anothers_file(const Layers *layers);
// The folder that `variable` names, or else `in_home` in the home.
const char *layers_folder(const Layers *layers, const char *variable, const char *in_home);
// The folders from the top of the repository down to the project; with no repository, the project.
Strings layers_project_folders(const Layers *layers);
// The same, but with no repository they start just below the home, or else at the root.
Strings layers_folders_upwards(const Layers *layers);
// The nearest folder, from this one upwards, that holds one of the markers; or NULL. An empty .git,
// such as a sandbox leaves behind, marks nothing.
const char *layers_marked_top(const char *folder, Strings markers);
// The project, the top of its repository, and for a linked worktree the checkout that it belongs
// to.
Strings layers_checkouts(const char *project);
