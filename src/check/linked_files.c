#include "check/linked_files.h"

#include "base/path.h"
#include "check/catalogue.h"
#include "check/folder_rights.h"
#include "os/entries.h"
#include "os/inventory.h"

// For node_modules/.bin, a cure guards node_modules, and not each of its programs.
static void plan_end_in_project(Planner *planner, const char *folder, const char *end) {
    const char *above = path_parent(folder);
    PlannedTrial *planned = plan_append(planner, end);
    if (planned && path_within(end, above) && str_eq(path_name(above), "node_modules"))
        planned->trial.subject = plan_subject(planner, above);
}

typedef struct {
    Planner *planner;
    const char *folder, *real_folder;
    bool uses_subfolders;
    json_t *passed;
    Strings far_folders;
} LinkSearch;

static void follow_link(LinkSearch *search, const char *link, const char *text) {
    Planner *planner = search->planner;
    const char *named = path_normalize(path_as_typed(text, NULL, search->real_folder)), *end;
    OsFileInfo info;
    bool is_there = os_real_path(link, &end) == 0 && os_stat(end, &info) == 0;
    if (!is_there || !str_eq(named, end))
        plan_links_on(planner, named, search->passed);
    if (!is_there)
        plan_create_instead_of(planner, named);
    else if (info.kind == OS_FOLDER && search->uses_subfolders)
        strings_add_once(&search->far_folders, end);
    else if (info.kind == OS_FILE && path_within(end, planner->workdir))
        plan_end_in_project(planner, search->folder, end);
    else if (info.kind == OS_FILE && !str_eq(path_parent(end), search->real_folder))
        strings_add_once(&search->far_folders, path_parent(end));
}

// As `sudo mv` leaves them. A package manager leaves none, and its folders are long.
static void plan_own_files(Planner *planner, const char *folder, OsEntries entries) {
    if (str_is_one_of(folder, "/bin /sbin /usr/bin /usr/sbin") || can_be_opened_up(folder) ||
        os_try_folder_write(folder) == -EROFS)
        return;
    size_t count = 0;
    EACH (entry, entries) {
        const char *path = path_join(folder, entry->name);
        if (entry->kind == OS_FILE && can_be_opened_up(path) && count++ < MOST_INSTANCES)
            plan_append(planner, path);
    }
    if (count > MOST_INSTANCES)
        plan_cut_short(planner, folder);
}

void plan_links_in(Planner *planner, const char *folder, bool uses_subfolders) {
    OsEntries entries = {0};
    LinkSearch search = {planner, folder, folder, uses_subfolders, json_object()};
    int result = os_list_entries(folder, &entries);
    bool is_shut = result == -EACCES && !is_the_users_own(folder);
    if (result < 0 && result != -ENOENT && result != -ENOTDIR && !is_shut)
        plan_cut_short(planner, folder);
    os_real_path(folder, &search.real_folder);
    if (!is_windows())
        plan_own_files(planner, search.real_folder, entries);
    EACH (entry, entries) {
        const char *link = path_join(folder, entry->name);
        const char *text = entry->kind == OS_LINK ? str_or(os_link_text(link), "/") : "";
        if (entry->kind == OS_FOLDER && uses_subfolders)
            plan_links_in(planner, link, false);
        else if (strchr(text, '/')) // one to a neighbour leads no further than that does
            follow_link(&search, link, text);
    }
    EACH (far, search.far_folders)
        if (can_be_opened_up(*far))
            plan_create_in(planner, *far);
}
