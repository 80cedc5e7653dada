// Where pi's settings are.
#include "base/path.h"
#include "settings/layers.h"
#include "settings/other_agents.h"

void pi_find_layers(Layers *layers) {
    const char *user = layers_folder(layers, "PI_CODING_AGENT_DIR", ".pi/agent");
    layers_add(layers, SCOPE_USER, path_join(user, "settings.json"));
    layers_add(layers, SCOPE_PROJECT, path_join(layers->project, ".pi/settings.json"));
}
