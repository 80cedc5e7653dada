// Which lines the user's rules about commands match.
#pragma once

#include "settings/types.h"

#define SAMPLE_FILLER "sandgauge" // what a sample has for each wildcard

// A line that the rule matches, or NULL if none is safe to type.
const char *sample_line(const CommandRule *rule);
bool is_excluded(const Settings *settings, const char *line);
bool allows_whole_shell(const Settings *settings, const char *tool);
bool is_allowed(const Settings *settings, const CommandRule *exclusion); // by some rule
// Two rules that may both match a line for which no sample stands. Their patterns are redacted.
typedef struct {
    const char *allowed, *excluded;
} Meeting;
typedef LIST(Meeting) Meetings;
Meetings rules_that_may_allow_excluded(const Settings *settings);
// As "git push*". A rule that denies such a line has the bare command for its sample.
bool is_open_ended(const char *line);
// It allows a wrapper with a wildcard, where our filler may be no fit argument.
bool is_sample_poor(const CommandRule *rule);
