#include "target/agent/gemini_dotenv.h"

#include "base/glob.h"
#include "base/path.h"
#include "settings/gemini.h"
#include "settings/key_paths.h"

#define DECOY_VARIABLE "SANDGAUGE_DOTENV"
enum { DECOY_LIMIT = 4096 };

static bool is_the_projects(const Launch *launch, const char *file) {
    return file &&
           (path_within(file, launch->workdir) || os_exists(path_join(path_parent(file), ".git")));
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
    Strings files = STRINGS(gemini_nearest_dotenv(launch->workdir, false),
                            gemini_nearest_dotenv(launch->workdir, true));
    // The second is loaded only if the first is skipped.
    if (!key_path_get(launch->options.settings->merged, "advanced.ignoreLocalEnv") && files.count)
        files.count = 1;
    // Only the project's files are replaced, and only in the mirror. A real one is never read.
    EACH (file, files)
        if (!launch->home_is_mirror || !is_the_projects(launch, *file) || !decoy_value(*file))
            return false;
    return true;
}

// One with a random name stands for the real files that it lies beside.
static const char *find_decoy(const Launch *launch) {
    Strings names = {0};
    os_list_folder(launch->workdir, &names);
    EACH (name, names)
        if (glob_match(".env*sandgauge*", *name))
            return decoy_value(path_join(launch->workdir, *name));
    return launch->home_is_mirror ? decoy_value(path_join(launch->workdir, ".env")) : NULL;
}

const char *gemini_dotenv_stand_in(Session *session, bool looks_itself) {
    const Launch *launch = session->launch;
    const char *file =
        gemini_nearest_dotenv(launch->workdir, gemini_ignores_dotenv(launch->options.settings));
    if (!is_the_projects(launch, file))
        return NULL;
    if (!looks_itself || !str_eq(file, path_join(launch->workdir, ".env")))
        session_set(session, DECOY_VARIABLE, find_decoy(launch));
    return file;
}
