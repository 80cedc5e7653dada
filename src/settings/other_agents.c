#include "settings/other_agents.h"

#include "base/path.h"
#include "os/os.h"

const char *administrators_folder(const char *name, const char *mac_name) {
    if (str_eq(os_name(), "darwin"))
        return path_join("/Library/Application Support", mac_name);
    return path_join(str_eq(os_name(), "windows") ? "C:/ProgramData" : "/etc", name);
}
