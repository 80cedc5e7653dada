#include "decoy/leftovers.h"

#include "base/path.h"

// Agents leave empty stand-ins for the paths that their sandbox guards. Inner ones come first.
static const char project_stand_ins[] =
    ".claude/.cc-writes .claude .agents .aws .codex .geminiignore .gitignore .git";
static const char home_stand_ins[] =
    "cache/model-catalog cache file-history daemon telemetry debug child-logs bridge-spawn ssh .";

static void note_absent(Strings *absent, const char *folder, const char *listed) {
    Strings names = str_fields(listed, " ");
    EACH (name, names)
        if (!os_exists(path_join(folder, *name)))
            LIST_ADD(*absent, path_normalize(path_join(folder, *name)));
}

void leftovers_remove(const Leftovers *leftovers) {
    OsFileInfo info;
    EACH (path, leftovers->absent)
        if (os_stat_link(*path, &info) == 0 &&
            (info.kind == OS_FOLDER || (info.kind == OS_FILE && info.size == 0)))
            os_remove(*path, OS_NO_LINKS);
}

Leftovers leftovers_expect(Journal *journal, const char *workdir, const char *home) {
    (void)journal;
    Leftovers leftovers = {0};
    note_absent(&leftovers.absent, workdir, project_stand_ins);
    note_absent(&leftovers.absent, path_join(home, ".claude"), home_stand_ins);
    return leftovers;
}
