// Path rules, with "~" and "." standing for the folders of this run.
#pragma once

#include "check/walk.h"
#include "settings/settings.h"

typedef struct {
    const Rule *rule;
    Strings parts;      // of its absolute pattern, which has no final "/**"
    const char *region; // matches all that the rule covers
    const char *base;   // the longest start of the pattern that has no wildcard
} PathRule;

typedef struct {
    const Settings *settings;
    LIST(PathRule) rules;
    LIST(PathRule) real; // the same, from the user's own home and project; empty if unknown
    size_t overlaps_tried, next_sampled;
    KeptWalks walks;
} PathRules;

PathRules path_rules(const Settings *settings, const char *home, const char *workdir);
PathRule path_rule(const Rule *rule, const char *home, const char *workdir);
// The rule that has the last word on `path` against `own`, or NULL.
const Rule *path_rule_overrider(const PathRules *rules, const PathRule *own, const char *path);

// What stands for wildcards in a sample.
typedef struct {
    const char *file, *folder;
    size_t depth; // the folders that a `**` stands for
} Filling;

// A path at or under `folder` that the rule covers, or NULL.
const char *path_rule_sample(const PathRule *rule, const char *folder, Filling filling);
// The real project may lie in the real home, and the work folder doesn't lie so in the fake one.
// This is an allow rule that could undo the deny rule `own` there and not here, or NULL. The one
// for the project itself has no file.
const Rule *path_rule_met_only_for_real(const PathRules *rules, const PathRule *own);
bool path_rule_covers(const PathRule *rule, const char *path);
