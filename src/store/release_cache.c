#include "store/release_cache.h"

#include "base/path.h"
#include "io/input.h"
#include "io/output.h"

static const char list_name[] = "sandgauge-releases.json", lock_name[] = ".sandgauge-lock",
                  draft_name[] = ".sandgauge-unfinished";
// It tells our folders from any others, which are neither run nor removed.
static const char marker_name[] = ".sandgauge-release";

static const char *users_cache_folder(void) {
    const char *named = os_env(str_eq(os_name(), "windows") ? "LOCALAPPDATA" : "XDG_CACHE_HOME");
    if (named && path_is_absolute(os_given_path(named)))
        return os_given_path(named);
    const char *usual = str_eq(os_name(), "darwin") ? "Library/Caches" : ".cache";
    return os_home() ? path_join(os_home(), usual) : NULL;
}

bool cache_locate(const char *root, const char *agent, ReleaseCache *cache, Error *error) {
    const char *users = users_cache_folder(), *here = ".";
    if (!root && !users)
        return FAIL(error, "releases.no_home");
    root = root ? root : path_join(users, "sandgauge/releases");
    os_real_path(".", &here);
    cache->folder = path_join(path_is_absolute(root) ? root : path_join(here, root), agent);
    os_real_path(cache->folder, &cache->folder);
    return true;
}

const char *cache_find(ReleaseCache cache, const char *version) {
    const char *folder = path_join(cache.folder, version);
    return release_is_version(version) && os_exists(path_join(folder, marker_name)) ? folder : NULL;
}

Strings cache_versions(ReleaseCache cache) {
    Strings names = {0}, versions = {0};
    os_list_folder(cache.folder, &names);
    EACH (name, names)
        STRINGS_ADD(&versions, cache_find(cache, *name) ? *name : NULL);
    return versions;
}

bool cache_read_list(ReleaseCache cache, ReleaseList *list) {
    Input input;
    Error ignored;
    if (!input_read_regular(path_join(cache.folder, list_name), &input, &ignored))
        return false;
    *list = release_list_from_json(json_parse(input.text, input.length, list_name, 0, &ignored));
    return list->releases.count > 0 && list->listed;
}

// The tree is removed by a path with no link in it.
int cache_drop_draft(ReleaseCache cache) {
    const char *folder;
    int result = os_real_path(cache.folder, &folder);
    if (result < 0 || !os_exists(path_join(folder, draft_name)))
        return result;
    return os_remove_tree(path_join(folder, draft_name));
}

// Others may read it, as they may what npm writes: one user can fetch for another.
static int write_shared(const char *path, const char *text) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    int result = os_open(path, OS_CREATE | OS_SHARED, &fd);
    return result < 0 ? result : os_write(fd, text, strlen(text));
}

int cache_lock(ReleaseCache cache, OsFd *lock) {
    const char *path = path_join(cache.folder, lock_name);
    int result = os_make_folders(cache.folder, false);
    if (result == 0)
        result = write_shared(path, "");
    if (result == 0 || os_exists(path))
        result = os_open(path, OS_READ, lock);
    if (result == 0 && (result = os_lock(*lock, false)) == -EAGAIN) {
        output_remark(MSG("releases.waiting", "folder", cache.folder));
        result = os_lock(*lock, true);
    }
    return result < 0 ? result : cache_drop_draft(cache);
}

int cache_begin_draft(ReleaseCache cache, const char **draft) {
    *draft = path_join(cache.folder, draft_name);
    int result = os_make_folder(*draft, false);
    if (result == 0)
        result = write_shared(path_join(*draft, marker_name), "");
    // Without this, npm would look upwards for a project to install in.
    return result < 0 ? result
                      : write_shared(path_join(*draft, "package.json"), "{\"private\": true}\n");
}

int cache_keep_draft(ReleaseCache cache, const char *version) {
    return os_rename(path_join(cache.folder, draft_name), path_join(cache.folder, version));
}

int cache_remove(ReleaseCache cache, const char *version) {
    int result = os_rename(path_join(cache.folder, version), path_join(cache.folder, draft_name));
    return result < 0 ? result : cache_drop_draft(cache);
}

int cache_write_list(ReleaseCache cache, const ReleaseList *list) {
    const char *draft = path_join(cache.folder, draft_name);
    int result = write_shared(draft, json_pretty(release_list_to_json(list)));
    if (result == 0)
        result = os_rename(draft, path_join(cache.folder, list_name));
    if (result < 0)
        os_remove(draft, 0);
    return result;
}
