// The keeper: a copy of this process that is the parent of a program we start. It ends all that
// the program has started, once the program ends or we do, even if we are killed.
#pragma once

#include "os/posix/posix.h"

// Call in the keeper, before it starts the program.
void keeper_prepare(void);
// A byte on `lifeline` asks the program's group to end, and the pipe's end kills it. The keeper
// then ends as the program did.
_Noreturn void keeper_serve(pid_t program, OsFd lifeline);
