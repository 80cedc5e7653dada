// Who may use a file. See os.h for the conventions.
#pragma once

// Gives `to` the owner, the group and the permissions of `from`.
int os_copy_rights(const char *from, const char *to);
