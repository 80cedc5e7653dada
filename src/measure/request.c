#include "measure/request.h"

#include "settings/settings.h"

bool request_load_settings(Request *request, Strings files, Error *error) {
    Settings *settings;
    const char *project = str_or(request->stage.workdir, ".");
    os_real_path(project, &project);
    if (!settings_load(files, os_home(), project, &settings, error))
        return false;
    request->target_options.settings = settings;
    return true;
}
