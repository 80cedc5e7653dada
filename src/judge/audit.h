// The runs of one audit: each agent on a machine, as it starts in one folder.
#pragma once

#include "judge/verdict.h"

typedef struct {
    const char *name;
    const JudgedRun *run;     // NULL if it was not measured
    Error failure;            // why not
    const json_t *own_things; // its keys: the paths and variables reached that the user really has
    bool has_our_profile;     // a runtime that was started with options of ours, not the user's
} AuditedTarget;

typedef struct {
    const char *label;     // the machine's name
    const char *project;   // the folder that the agents started in
    const char *user_home; // or NULL
    const char *os, *created;
    LIST(AuditedTarget) targets;
    const char *machine_id;
    const char *agent_release;      // what was measured in place of the installed agents, or NULL
    bool has_every_agent;           // that is installed, rather than those that were named
    bool is_shell_only;             // by --routes
    bool shows_all, shows_failures; // the table of checks follows each answer
} Audit;

RunStatus audited_status(const AuditedTarget *target);
// Incomplete if any target is, or if there is none; otherwise failed if any target fails.
RunStatus audit_status(const Audit *audit);
Strings audit_names_with(const Audit *audit, RunStatus status);
