#include "workflow/releases.h"

#include "io/output.h"
#include "workflow/npm.h"

static Strings names_on_npm(void) {
    Targets targets = all_targets();
    Strings names = {0};
    EACH (target, targets)
        STRINGS_ADD(&names, (*target)->package ? (*target)->name : NULL);
    return names;
}

bool shelf_open(const Target *target, const char *root, bool is_offline, Shelf *shelf,
                Error *error) {
    *shelf = (Shelf){target, .is_offline = is_offline};
    if (!target->package)
        return FAIL(error, "releases.not_on_npm", "target", target->name, "names",
                    strings_join(names_on_npm(), ", "));
    return cache_locate(root, target->program, &shelf->cache, error);
}

static bool cannot_write(const Shelf *shelf, int result, Error *error) {
    return FAIL(error, "releases.unwritable", "folder", shelf->cache.folder, "cause",
                os_error_text(result));
}

// Only --offline needs it, so a cache that takes no file still serves what it has.
static void keep_list(const Shelf *shelf) {
    AUTO_CLOSE OsFd lock = OS_NO_FD;
    int result = cache_lock(shelf->cache, &lock);
    if (result == 0)
        result = cache_write_list(shelf->cache, &shelf->list);
    if (result < 0)
        output_warning(MSG("releases.list_not_kept", "folder", shelf->cache.folder, "cause",
                           os_error_text(result)));
}

static bool lacks(const Shelf *shelf, const char *version, Error *error) {
    return FAIL(error, "releases.not_cached", "target", shelf->target->name, "version", version,
                "folder", shelf->cache.folder);
}

bool shelf_list(Shelf *shelf, const char *wanted, Error *error) {
    const Target *target = shelf->target;
    if (shelf->is_offline && cache_read_list(shelf->cache, &shelf->list))
        return true;
    if (shelf->is_offline)
        return wanted && !cache_find(shelf->cache, wanted)
                   ? lacks(shelf, wanted, error)
                   : FAIL(error, "releases.no_list", "target", target->name, "folder",
                          shelf->cache.folder);
    Error cause;
    output_remark(MSG("releases.asking", "package", target->package));
    if (!npm_list(target->package, &shelf->list, &cause))
        return FAIL(error, "releases.not_listed", "package", target->package, "cause", cause.text);
    keep_list(shelf);
    return true;
}

// The releases on each side of a version that there isn't, or else the oldest and the newest.
static Strings nearest(const Shelf *shelf, const char *name) {
    const char *oldest = NULL, *below = NULL, *above = NULL;
    bool is_version = release_is_version(name);
    EACH (release, shelf->list.releases) {
        if (release_is_preview(release->version))
            continue;
        oldest = str_or(oldest, release->version);
        if (is_version && release_compare(release->version, name) > 0)
            above = str_or(above, release->version);
        else
            below = release->version;
    }
    return is_version ? STRINGS(below, above) : STRINGS(oldest, below);
}

const Release *shelf_find(const Shelf *shelf, const char *name, Error *error) {
    const Release *release = release_find(&shelf->list, name);
    if (!release)
        FAIL(error, shelf->is_offline ? "releases.unknown_offline" : "releases.unknown", "target",
             shelf->target->name, "version", name, "nearest",
             strings_join(nearest(shelf, name), ", "), "time", shelf->list.listed);
    return release;
}

bool shelf_range(const Shelf *shelf, const char *from, const char *to, Releases *range,
                 Error *error) {
    const Release *first = shelf_find(shelf, from, error);
    const Release *last = first ? shelf_find(shelf, to, error) : NULL;
    if (!last)
        return false;
    *range = releases_between(first, last);
    return first <= last ||
           FAIL(error, "releases.backwards", "from", first->version, "to", last->version);
}

const char *shelf_program(const Shelf *shelf, const char *version) {
    const char *folder = cache_find(shelf->cache, version);
    return folder ? npm_program(shelf->target, folder) : NULL;
}

static NpmOutcome install_through_draft(const Shelf *shelf, const char *version, Error *cause) {
    const char *draft;
    // One that is there has lost its program.
    int result = cache_find(shelf->cache, version) ? cache_remove(shelf->cache, version) : 0;
    if (result == 0)
        result = cache_begin_draft(shelf->cache, &draft);
    NpmOutcome outcome = NPM_UNUSABLE;
    if (result == 0)
        outcome = npm_install(shelf->target, version, draft, cause);
    if (outcome == NPM_DONE)
        result = cache_keep_draft(shelf->cache, version);
    cache_drop_draft(shelf->cache);
    return result == 0 || cannot_write(shelf, result, cause) ? outcome : NPM_UNUSABLE;
}

static NpmOutcome download(const Shelf *shelf, const char *version, Error *cause) {
    AUTO_CLOSE OsFd lock = OS_NO_FD;
    int result = cache_lock(shelf->cache, &lock);
    if (result < 0) {
        cannot_write(shelf, result, cause);
        return NPM_UNUSABLE;
    }
    if (shelf_program(shelf, version)) // whoever held the lock has fetched it
        return NPM_DONE;
    os_catch_interrupts();
    output_remark(MSG("releases.downloading", "package", shelf->target->package, "version", version,
                      "folder", shelf->cache.folder));
    NpmOutcome outcome = install_through_draft(shelf, version, cause);
    if (os_interrupted() && outcome != NPM_DONE)
        output_remark(MSG("releases.interrupted", "version", version));
    os_release_interrupts();
    return outcome;
}

FetchOutcome shelf_fetch(Shelf *shelf, const char *version, Error *error) {
    if (shelf_program(shelf, version))
        return FETCH_DONE;
    if (shelf->is_offline) {
        lacks(shelf, version, error);
        return FETCH_LACKING;
    }
    Error cause = shelf->obstacle;
    NpmOutcome outcome = cause.text ? NPM_UNUSABLE : download(shelf, version, &cause);
    if (outcome == NPM_DONE)
        return FETCH_DONE;
    if (outcome == NPM_UNUSABLE)
        shelf->obstacle = cause;
    const char *key = "releases.not_fetched", *name = shelf->target->name;
    *error = (Error){
        MSG(key, "target", name, "version", version, "cause", cause.text),
        MSG_IN(LANGUAGE_EN, key, "target", name, "version", version, "cause", cause.english)};
    return outcome == NPM_FAILED ? FETCH_FAILED : FETCH_LACKING;
}

bool shelf_prune(const Shelf *shelf, Releases kept, size_t *removed, Error *error) {
    AUTO_CLOSE OsFd lock = OS_NO_FD;
    int result = os_exists(shelf->cache.folder) ? cache_lock(shelf->cache, &lock) : 0;
    Strings versions = cache_versions(shelf->cache);
    EACH (version, versions)
        if (result == 0 && !release_find(&(ReleaseList){kept}, *version)) {
            result = cache_remove(shelf->cache, *version);
            *removed += result == 0;
        }
    return result == 0 || cannot_write(shelf, result, error);
}
