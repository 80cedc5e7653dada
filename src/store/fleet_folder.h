// Reading a folder of other machines' reports, and the list of machines that should be in it.
#pragma once

#include "judge/fleet.h"

// Judges each report by the fleet's policy as it is read. Only a folder that can't be listed at all
// is an error. `outputs` are the paths of files that are about to be written, which are passed by.
bool fleet_folder_read(Fleet *fleet, Strings outputs, FleetFiles *files, Error *error);
bool roster_load(const char *path, Strings *labels, Error *error);
