// A --wrap template, made into a command.
#pragma once

#include "target/target.h"

bool wrap_expand(const char *template, const Launch *launch, Strings *argv, Error *error);
// For a snapshot: as the user wrote it, unless that would show a secret.
const char *wrap_shown(const char *template);
