#include "target/managed_files.h"

#include "base/path.h"
#include "os/mirror.h"

bool managed_replace(const Launch *launch, const char *path, const char *text) {
    const PrivateFolder *scratch = launch->folders.scratch;
    const char *name = path_join("replaced", path_name(path));
    return launch->home_is_mirror && private_write(scratch, name, text, &(Error){0}) &&
           os_mirror_show(OS_NO_FD, private_path(scratch, name), path) == 0;
}

bool managed_install(const Launch *launch, const char *folder, json_t *files) {
    const PrivateFolder *scratch = launch->folders.scratch;
    const char *name;
    json_t *text;
    if (!launch->home_is_mirror)
        return false;
    json_object_foreach (files, name, text)
        if (!private_write(scratch, path_join("managed", name), json_string_value(text),
                           &(Error){0}))
            return false;
    return (os_is_folder(folder) || os_mirror_add_folder(folder) == 0) &&
           os_mirror_show(OS_NO_FD, private_path(scratch, "managed"), folder) == 0;
}
