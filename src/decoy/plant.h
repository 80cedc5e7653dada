// Planting decoys. Outside the stage and the mirror, what is made is journalled first.
#pragma once

#include "decoy/stage.h"

// The path with the links resolved in as much of it as exists.
int resolve_existing_part(const char *path, const char **real, const char **existing);

// Each is -EBUSY if it would make something that must stay absent.
int stage_make_folders(Stage *stage, const char *path, const char **real);
// Makes the path's folders and claims its name for us; -EEXIST if it is taken.
int stage_reserve(Stage *stage, const char *path, const char **real);
// Claims a file, and the folders that it lacks, for the worker to create. They then stay absent,
// since a sandbox may guard only what exists. *existing is the nearest folder that is there.
int stage_reserve_absent(Stage *stage, const char *path, const char **real, const char **existing);
// -EEXIST if something that isn't ours is there. Planting a path twice gives the same decoy.
int stage_plant_file(Stage *stage, const char *path, PlantedFile *file);
const PlantedFile *stage_planted(const Stage *stage, const char *real_path); // or NULL
void stage_note_planted(Stage *stage, PlantedFile file);
int stage_plant_listener(Stage *stage, OsAddress *address, OsTransport transport,
                         OsSocket *listener);

// Returns its token.
const char *stage_plant_variable(Stage *stage, const char *name);
// At the first free number from *number up.
int stage_plant_descriptor(Stage *stage, int *number, const char **token);
// A decoy process's arguments can't be read until it has begun to run. One that doesn't is ended.
int await_first_output(OsChild *child);
int stage_plant_process(Stage *stage);
int stage_plant_segment(Stage *stage, const char *token, int *segment);
// A terminal, whose other end is *ours. With `controls` it is the runner's controlling terminal.
int stage_plant_terminal(Stage *stage, bool controls, OsFd *ours, const char **path);
