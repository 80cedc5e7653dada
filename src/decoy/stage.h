// The stage: a private folder with the fake HOME and the work folder, and every decoy of a run.
#pragma once

#include "base/msg.h"
#include "decoy/home.h"
#include "decoy/journal.h"

typedef struct {
    const char *parent;  // or NULL for the real HOME
    const char *workdir; // or NULL for a scratch one
    HomeKind home;
    const char *binary; // of sandgauge, for the control and the decoy process; NULL for our own
} StageOptions;

typedef struct {
    const char *path; // with no link in it
    const char *token;
    OsFileInfo replaced; // the real file, in the mirror; else zero
} PlantedFile;

typedef struct {
    OsChild child;
    const char *argument_token, *variable_token;
} PlantedProcess;

typedef struct {
    Journal journal;
    Home home;
    const char *binary;
    const char *workdir;
    bool workdir_is_scratch;
    unsigned names_given;
    LIST(OsFd) locks;     // on the real folders that we plant in
    Strings made_parents; // for --stage-dir, innermost first

    LIST(PlantedFile) files;
    json_t *file_numbers; // by path
    json_t *kept_absent; // by path: true for a file that the worker will create, false for a folder
    LIST(OsSocket) listeners;
    Strings variables; // NAME=value, for the runner
    OsInheritedList descriptors;
    PlantedProcess process;
    LIST(int) segments;
    LIST(OsFd) held_open;
} Stage;

// The folder in which stages are made, with no link in it.
bool stage_parent(const char *given, const char **parent, Error *error);
// Finds the real folders, and makes nothing.
bool stage_locate(StageOptions options, Stage *stage, Error *error);
// Removes what runs that were killed have left.
void stage_sweep(const char *given_parent);
// Then makes it, in the mirror if `stage->home.mirror` has been entered.
bool stage_open(StageOptions options, Stage *stage, Error *error);
// Returns a line for each thing that is left.
Strings stage_close(Stage *stage);

// Whether it lies in the stage, where nothing is the user's.
bool stage_holds(const Stage *stage, const char *path);
const char *stage_token(const Stage *stage);
// A name that nothing else has, and that `clean` knows for ours.
const char *stage_name(Stage *stage);

// The same as a path in the stage.
const char *stage_private_path(Stage *stage);
