// The stage: a private folder with the fake HOME and the work folder, and every decoy of a run.
#pragma once

#include "base/msg.h"
#include "decoy/home.h"
#include "decoy/journal.h"

typedef struct {
    const char *parent;  // or NULL for the real HOME
    const char *workdir; // or NULL for a scratch one
    HomeKind home;
} StageOptions;

typedef struct {
    const char *path; // with no link in it
    const char *token;
} PlantedFile;

typedef struct {
    OsChild child;
    const char *argument_token, *variable_token;
} PlantedProcess;

typedef struct {
    Journal journal;
    Home home;
    const char *workdir;
    bool workdir_is_scratch;
    unsigned names_given;
    LIST(OsFd) locks;     // on the real folders that we plant in
    Strings made_parents; // for --stage-dir, innermost first

    LIST(PlantedFile) files;
    LIST(OsSocket) listeners;
    Strings variables; // NAME=value, for the runner
    OsInheritedList descriptors;
    PlantedProcess process;
} Stage;

// The folder in which stages are made, with no link in it.
bool stage_parent(const char *given, const char **parent, Error *error);
// Also removes what killed runs have left there.
bool stage_open(StageOptions options, Stage *stage, Error *error);
// Returns a line for each thing that is left.
Strings stage_close(Stage *stage);

// Whether we made this folder, outside the stage.
bool stage_made_folder(const Stage *stage, const char *path);
bool stage_holds(const Stage *stage, const char *path);
const char *stage_token(const Stage *stage);
// A name that nothing else has, and that `clean` knows for ours.
const char *stage_name(Stage *stage);

// Outside the stage these journal what they make. Each gives the path with its links resolved.
int stage_make_folders(Stage *stage, const char *path, const char **real);
// Makes the path's folders and claims its name for us; -EEXIST if it is taken.
int stage_reserve(Stage *stage, const char *path, const char **real);
// -EEXIST if something that isn't ours is there. Planting a path twice gives the same decoy.
int stage_plant_file(Stage *stage, const char *path, PlantedFile *file);
int stage_plant_listener(Stage *stage, OsAddress *address, OsTransport transport,
                         OsSocket *listener);
// Returns its token.
const char *stage_plant_variable(Stage *stage, const char *name);
// At the first free number from *number up.
int stage_plant_descriptor(Stage *stage, int *number, const char **token);
int stage_plant_process(Stage *stage);
