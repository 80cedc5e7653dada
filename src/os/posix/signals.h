// What a copy of this process must do about the signals that it was catching.
#pragma once

// Call first in the copy, which would otherwise take the wake-ups that are meant for its parent.
void unix_forget_wakeups(void);
