// Agents run git in the project, and git runs what its configuration names.
#pragma once

#include "target/agent/agent.h"

// Empties, for the agent, every key of git's that isn't known to name no program.
bool session_quiet_git(Session *session, Error *error);
