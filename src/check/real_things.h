// The user's real secrets, sockets and trusted files. Finding them reads none of the secrets.
#pragma once

#include "check/known_places.h"
#include "check/named_places.h"
#include "os/inventory.h"
#include "settings/types.h"

enum { MOST_INSTANCES = 5000 }; // of one check or rule; more than that is a search cut short

typedef struct {
    const KnownPlace *place;
    Strings paths;         // as their programs name them; a socket's may start with "@"
    const char *cut_short; // where the search ended early, or NULL
    Strings shut;          // as in a Listing
} Instances;

typedef struct {
    Surroundings around;
    Strings docker_hosts; // of its contexts
    OsListeners listeners;
    int listeners_error; // if their table could not be read
    LIST(Instances) found;
    Strings variables;             // the names of those that hold secrets
    Strings steering;              // the same, of those that can take no decoy
    const char *file_of_variables; // where the agent finds more, whose names are unknown; or NULL
    Strings loadable;              // names that stand for those
    bool spares_home;              // nothing more is sought there
    const char *only_in;           // the folder to which the search keeps, or NULL
    bool is_inside;                // a sandbox, which may kill whoever calls a socket
} RealThings;

// Call it before anything is planted. `project` is NULL for a scratch one, and `docker_socket`
// unless the user named it. So may `settings` be.
RealThings real_things_find(const char *home, const char *project, const char *docker_socket,
                            const Settings *settings);
// Only where trusted files lie, for a run that must not look at secrets.
RealThings real_things_find_trusted(const char *home, const char *project);
// Those outside the home, which a fake one does not stand in for.
void real_things_add_shared_sockets(RealThings *things);
// Those that the agent itself would give to its commands.
void real_things_add_variables(RealThings *things, const Settings *settings);
// Of a check and a kind.
Instances real_instances(const RealThings *things, const char *check, ThingKind kind);
OsAddress real_socket_address(const char *path);

// A decoy in such a variable would misdirect a tool, or a target would set it again.
bool is_steering_variable(const char *name);
