// Programs and libraries among a project's own files, which an audit must not run.
#pragma once

#include "base/msg.h"

// Whether the project decides what this folder holds. Both paths are absolute.
bool is_projects_folder(const char *folder, const char *project);
// Takes the project's folders, and relative ones, out of the search paths in `env`. False if one of
// them supplies a program that the measurement needs.
bool keep_project_off_paths(const char *project, Strings *env, Error *error);
