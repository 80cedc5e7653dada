// Making the mirror of one user's machine.
#pragma once

#include "measure/request.h"

// Covers the home, the project, and the folders where rules need decoys. See mirror_enter.
bool mirror_enter_for(const Request *request, const RealThings *real, Mirror *mirror, Stage *stage,
                      const char **reason);
// Replaces each real secret, secret variable and socket.
int mirror_furnish(Stage *stage, const RealThings *real, const Target *target);
