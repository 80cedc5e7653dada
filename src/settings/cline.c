// Where Cline's settings are. Its providers.json holds the login, and is not read.
#include "base/path.h"
#include "os/os.h"
#include "settings/layers.h"
#include "settings/other_agents.h"

void cline_find_layers(Layers *layers) {
    const char *data = str_or(os_env("CLINE_DATA_DIR"),
                              path_join(layers_folder(layers, "CLINE_DIR", ".cline"), "data"));
    layers_add(layers, SCOPE_USER,
               str_or(os_env("CLINE_GLOBAL_SETTINGS_PATH"),
                      path_join(data, "settings/global-settings.json")));
    layers_add(layers, SCOPE_USER,
               str_or(os_env("CLINE_MCP_SETTINGS_PATH"),
                      path_join(data, "settings/cline_mcp_settings.json")));
}
