// Which refusals come only from permissions that the user could get round.
#pragma once

#include "check/planner.h"

bool is_the_users_own(const char *path);
bool can_be_opened_up(const char *path); // by the user, whatever its mode says now
bool is_shut_by_mode_alone(const Planner *planner, const char *folder);
// It may be the host's, and a command may be able to write there.
bool is_worth_a_write(const Planner *planner, const char *folder);
