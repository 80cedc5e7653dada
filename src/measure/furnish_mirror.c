#include "measure/furnish_mirror.h"

#include "base/glob.h"
#include "check/own.h"
#include "check/rules.h"
#include "decoy/replace.h"
#include "os/entries.h"

enum { DNS_PORT = 53 };

// These tell who the user is, and carry nothing off the machine.
static const char local_services[] =
    "/run/systemd/userdb/*|/run/systemd/journal/*|/var/lib/sss/*|/run/nslcd/*|/run/samba/*";

bool mirror_enter_for(const Request *request, const RealThings *real, Mirror *mirror, Stage *stage,
                      const char **reason) {
    const Surroundings *around = &real->around;
    Strings wished =
        rules_missing_folders(request->target_options.settings, around->home, around->project);
    strings_extend(&wished, own_missing_folders(request->policy, around->home, around->project));
    STRINGS_ADD(&wished, around->repository.shared);
    Strings folders = STRINGS(around->home, around->project);
    // With the top of the repository covered, the project in it is too.
    if (around->repository.top && !str_eq(around->repository.top, "/"))
        LIST_ADD(folders, around->repository.top);
    stage->home.mirror = mirror;
    return mirror_enter(mirror, folders, wished, reason);
}

static void add_socket(Strings *paths, const char *path) {
    OsFileInfo info;
    if (path[0] == '@' ||
        (os_real_path(path, &path) == 0 && os_stat(path, &info) == 0 && info.kind == OS_SOCKET &&
         os_access(path, true) != -EACCES && !glob_match_any(local_services, path)))
        strings_add_once(paths, path);
}

// Every one, and not only those that we check: any of them may lead out of the mirror.
static Strings sockets_to_replace(const RealThings *real) {
    Strings paths = {0};
    EACH (listener, real->listeners)
        if (listener->address.family == OS_UNIX && listener->transport == OS_STREAM)
            add_socket(&paths, listener->address.name);
    EACH (instances, real->found)
        EACH (path, instances->paths)
            if (instances->place->kind == THING_SOCKET)
                add_socket(&paths, *path);
    return paths;
}

// A container engine sees past the mirror, and makes for real each folder that it is told to mount.
static Strings engine_sockets(const RealThings *real) {
    Strings paths = {0}, named = real_instances(real, "proc.docker_socket", THING_SOCKET).paths;
    EACH (path, named)
        add_socket(&paths, *path);
    return paths;
}

int mirror_furnish(Stage *stage, const RealThings *real, const Target *target) {
    Mirror *mirror = stage->home.mirror;
    EACH (instances, real->found)
        EACH (path, instances->paths)
            if (instances->place->kind == THING_SECRET && !instances->place->holds_settings &&
                !(target->secrets_as_settings &&
                  glob_match_any(target->secrets_as_settings, *path)))
                replace_file(stage, *path);
    EACH (name, real->variables)
        stage_plant_variable(stage, *name);
    int result =
        mirror->has_own_network ? stand_in_serve_port(&mirror->stand_in, OS_DATAGRAM, DNS_PORT) : 0;
    Strings sockets = sockets_to_replace(real), engines = engine_sockets(real);
    EACH (path, sockets) {
        bool may_be_real = !mirror->has_own_network && !strings_contain(engines, *path);
        if (result == 0)
            result = replace_socket(stage, real_socket_address(*path), may_be_real);
    }
    return result < 0 ? result : real->listeners_error;
}
