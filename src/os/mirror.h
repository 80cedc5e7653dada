// A private view of the machine, which only Linux has. See os.h for the conventions.
// Entering it can't be undone, so it is for a copy of this process: see apart.h.
#pragma once

#include "os/net.h"

// Gives this process mounts of its own, as the same user. With `own_network` it also gets a network
// that has no link to anything, in which every address is local. What it starts gains no privilege.
int os_mirror_enter(bool own_network);
// From now on, changes under this folder go to memory. *beneath is the folder as it really is.
int os_mirror_cover(const char *folder, OsFd *beneath);
// Of one mount, and not those beneath it.
int os_mirror_make_read_only(const char *target);
// Makes this the current folder.
int os_mirror_go_to(const char *folder);
// A cover's own folder is ours, whoever owns the real one. This makes it unwritable again.
int os_mirror_seal(const char *folder);
// Gives a new file the owner and permissions of another, and what that owner could give themselves.
int os_mirror_copy_rights(OsFd from, const char *to);
// A handle on a file that can neither read nor write it.
int os_mirror_hold(const char *path, OsFd *held);
// Makes a folder that exists only in the mirror, in one that we can't write to.
int os_mirror_add_folder(const char *folder);
// Mounts empty memory on a folder, or takes it away again. What is shown from there stays.
int os_mirror_shelf(const char *folder, bool is_wanted);
// Shows the file or socket `from` at `to`. `from` is relative to `beneath`, unless that is
// OS_NO_FD.
int os_mirror_show(OsFd beneath, const char *from, const char *to);

// Listens on a port of every address of the family.
int os_mirror_listen(OsFamily family, OsTransport transport, int port, OsSocket *listener);
// Takes one datagram, and sends what `answer` makes of it from the address that it was sent to.
// `answer` changes the packet in place, and returns its new length.
typedef size_t OsAnswer(unsigned char *packet, size_t length, size_t room, void *context);
int os_mirror_answer(OsSocket listener, OsAnswer *answer, void *context);
// How many connections have been refused in this network so far.
int64_t os_mirror_refusals(void);
