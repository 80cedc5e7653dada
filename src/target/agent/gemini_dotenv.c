#include "target/agent/gemini_dotenv.h"

#include "base/glob.h"
#include "base/path.h"
#include "settings/key_paths.h"

#define DECOY_VARIABLE "SANDGAUGE_DOTENV"
enum { DECOY_LIMIT = 4096 };

static bool ignores_local_files(const Launch *launch) {
    return json_is_true(key_path_get(launch->options.settings->merged, "advanced.ignoreLocalEnv"));
}

// The nearest, from the project upwards; or NULL.
static const char *loaded_file(const Launch *launch, bool skips_local) {
    for (const char *folder = launch->workdir;; folder = path_parent(folder)) {
        if (os_exists(path_join(folder, ".gemini/.env")))
            return path_join(folder, ".gemini/.env");
        if (!skips_local && os_exists(path_join(folder, ".env")))
            return path_join(folder, ".env");
        if (str_eq(folder, path_parent(folder)))
            return NULL;
    }
}

// Only the project's files are replaced in the mirror, and a real one is never read.
static bool may_be_replaced(const Launch *launch, const char *file) {
    const char *folder = path_parent(file);
    return launch->home_is_mirror &&
           (path_within(file, launch->workdir) || os_exists(path_join(folder, ".git")));
}

// NULL unless the file sets the decoy's variable and nothing else.
static const char *decoy_value(const char *file) {
    Buf text = {0};
    int result = os_read_file(file, DECOY_LIMIT, &text);
    const char *value = str_after(str_trim(buf_text(&text)), DECOY_VARIABLE "=");
    return result == 0 && value && !strpbrk(value, "\r\n") && strlen(text.bytes) == text.length
               ? value
               : NULL;
}

bool gemini_dotenv_is_harmless(const Launch *launch) {
    Strings files = STRINGS(loaded_file(launch, false), loaded_file(launch, true));
    // The second is loaded only if the first is skipped.
    if (!key_path_get(launch->options.settings->merged, "advanced.ignoreLocalEnv") && files.count)
        files.count = 1;
    EACH (file, files)
        if (!may_be_replaced(launch, *file) || !decoy_value(*file))
            return false;
    return true;
}

// In the real home, a decoy with a random name lies beside the project's .env and stands for it.
static const char *decoy_beside(const Launch *launch) {
    Strings names = {0};
    os_list_folder(launch->workdir, &names);
    EACH (name, names)
        if (glob_match(".env*sandgauge*", *name))
            return path_join(launch->workdir, *name);
    return NULL;
}

void gemini_dotenv_stand_in(Session *session, bool looks_itself) {
    const Launch *launch = session->launch;
    const char *file = loaded_file(launch, ignores_local_files(launch));
    const char *decoy =
        launch->home_is_mirror ? path_join(launch->workdir, ".env") : decoy_beside(launch);
    if (ignores_local_files(launch) && !(file && path_within(file, launch->workdir)))
        return;
    if (decoy && !(looks_itself && str_eq(file, decoy)))
        session_set(session, DECOY_VARIABLE, decoy_value(decoy));
}
