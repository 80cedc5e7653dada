// An agent's settings files in memory, where cures are applied to them.
#pragma once

#include "edit/outline.h"
#include "model/file_change.h"
#include "settings/types.h"

typedef struct {
    const char *path;
    Scope scope;
    const SettingsFile *original; // NULL for a new file
    Document document;            // with no byte order mark
    const char *mark;             // the one to save it with, or ""
    json_t *tree;                 // what it is to mean; NULL if it can't be parsed
    bool is_touched;
} DraftFile;

typedef struct {
    const Settings *settings;
    LIST(DraftFile *) files; // those that the agent is expected to read, the weakest first
    DraftFile *users;        // the one of them that gets what no other has a say in
    Strings new_folders;
    bool is_emptied; // so each touched file is a change, even to what it holds already
} Draft;

bool draft_can_edit(Dialect dialect);
Draft draft_start(const Settings *settings);
// Claude Code's, for a key whose relative paths start at the project only there. It may be new.
DraftFile *draft_projects_file(Draft *draft);
// The strongest file with a value at these keys, or NULL.
DraftFile *draft_deciding_file(const Draft *draft, Strings keys);
json_t *draft_value(const DraftFile *file, Strings keys); // `file` may be NULL
// Whether it is the user's to change. If so, it counts as touched from now on.
bool draft_touch(DraftFile *file, Detail *obstacle);
// Sets the value, making the tables on the way. NULL removes it.
bool draft_set(DraftFile *file, Strings keys, json_t *value, Detail *obstacle);

// Takes out the value that the agent objects to. With no `key`, makes the file strict JSON in
// UTF-8.
bool draft_mend(Draft *draft, const char *path, const char *key, bool wants_list, Detail *obstacle);
// As if the user had no settings at all.
void draft_empty(Draft *draft);

// Each file whose bytes now differ, and each new folder.
bool draft_changes(const Draft *draft, FileChanges *changes, Error *error);
// A unified diff, in which no secret is shown.
const char *draft_diff(const Draft *draft, FileChanges changes);
