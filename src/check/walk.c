#include "check/walk.h"

#include <errno.h>

#include "base/glob.h"
#include "base/path.h"

enum { MOST_STEPS = 256, MOST_SHUT = 1000 };

typedef struct {
    WalkOptions options;
    Strings folders; // those that are done, and then those that wait
    Strings followed;
    size_t seen, files_kept;
    Listing listing;
} Walk;

const char *nearest_in_view(const char *path) {
    const char *real;
    for (int steps = 0; steps < MOST_STEPS && os_real_path(path, &real) < 0; steps++) {
        const char *text = os_link_text(path), *folder = path_parent(path);
        path = text ? path_as_typed(text, NULL, folder) : folder;
    }
    return os_real_path(path, &real) == 0 ? real : path;
}

static bool is_left_empty_by_an_overlay(const char *folder) {
    return str_ends(folder, "/work/work");
}

// A sandbox's mask is a mount.
bool is_locked_by_the_user(const char *path) {
    const char *folder = nearest_in_view(path);
    OsFileInfo info, above;
    return os_stat(folder, &info) == 0 && info.is_mine && info.kind == OS_FOLDER &&
           os_access(str_format("%s/.", folder), false) == -EACCES &&
           os_stat(path_parent(folder), &above) == 0 && above.device == info.device &&
           !is_left_empty_by_an_overlay(folder);
}

// What the user may not look into is noted, since a container's root may.
static bool note_failure(Listing *listing, const char *path, int result) {
    bool is_empty = result == -ENOENT || result == -ENOTDIR || result == -ELOOP ||
                    (result == -EACCES && !is_locked_by_the_user(path));
    if (result < 0 && !is_empty && !listing->cut_short)
        listing->cut_short = str_copy(path);
    if (result == -EACCES && listing->shut.count >= MOST_SHUT)
        listing->cut_short = str_copy(path);
    else if (result == -EACCES && !is_left_empty_by_an_overlay(path))
        strings_add_once(&listing->shut, str_copy(nearest_in_view(path)));
    return result == 0;
}

bool is_a_fifo(const char *path) {
    OsFileInfo info;
    return os_stat(path, &info) == 0 && info.kind == OS_SPECIAL && !info.hardware;
}

bool walk_resolve_kind(OsEntry *entry, Listing *listing) {
    OsFileInfo info = {entry->kind};
    bool exists =
        entry->kind != OS_LINK || note_failure(listing, entry->name, os_stat(entry->name, &info));
    entry->kind = info.kind;
    return exists;
}

static bool leads_to_new_folder(Walk *walk, const char *link) {
    const char *real;
    if (!os_is_folder(link) || os_real_path(link, &real) < 0 ||
        strings_contain(walk->followed, real))
        return false;
    LIST_ADD(walk->followed, real);
    return true;
}

static void visit(Walk *walk, const char *folder, OsEntry entry) {
    WalkOptions options = walk->options;
    bool is_kept = !options.names || glob_match_any(options.names, entry.name);
    bool may_enter =
        (entry.kind == OS_FOLDER || (entry.kind == OS_LINK && options.follows_links)) &&
        !(options.skipped && glob_match_any(options.skipped, entry.name));
    if ((!is_kept && !may_enter) || str_starts(entry.name, ".sandgauge-"))
        return;
    entry.name = path_join(folder, entry.name);
    if (is_kept)
        LIST_ADD(walk->listing.entries, entry);
    walk->files_kept += is_kept && entry.kind == OS_FILE;
    if (may_enter && (entry.kind == OS_FOLDER || leads_to_new_folder(walk, entry.name)))
        LIST_ADD(walk->folders, entry.name);
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const OsEntry *)a)->name, ((const OsEntry *)b)->name);
}

static bool has_enough(const Walk *walk) {
    return walk->options.enough && walk->files_kept >= walk->options.enough;
}

// Sorted, so that two runs try the same files.
static void visit_folder(Walk *walk, const char *folder) {
    OsEntries entries = {0};
    Arena scratch = {0}, *outer = mem_use(&scratch);
    int result = os_list_entries(folder, &entries);
    LIST_SORT(entries, by_name);
    mem_use(outer);
    note_failure(&walk->listing, folder, result);
    walk->seen += entries.count;
    EACH (entry, entries)
        if (!has_enough(walk))
            visit(walk, folder, *entry);
    mem_free(&scratch);
}

Listing walk(const char *folder, WalkOptions options) {
    Walk walk = {options, STRINGS(folder)};
    for (size_t next = 0; next < walk.folders.count && !has_enough(&walk); next++) {
        if (walk.seen > WALK_LIMIT) {
            walk.listing.cut_short = folder;
            break;
        }
        visit_folder(&walk, walk.folders.items[next]);
    }
    return walk.listing;
}

// A bit for each pair of neighbouring bytes. A name that lacks one of a pattern's can't match it,
// which spares many rules from being held against each name in a large project.
static uint64_t pairs_in(const char *text, size_t length) {
    uint64_t pairs = 0;
    for (size_t i = 1; i < length; i++)
        pairs |= UINT64_C(1) << (bytes_hash(text + i - 1, 2) % 64);
    return pairs;
}

static uint64_t pairs_needed(const char *pattern) {
    uint64_t pairs = 0;
    Strings plain = str_fields(str_copy_n(pattern, strcspn(pattern, "[\\")), "*?");
    EACH (text, plain)
        pairs |= pairs_in(*text, strlen(*text));
    return pairs;
}

static KeptWalk walk_once(const char *folder, WalkOptions options, KeptWalks *kept) {
    if (kept)
        EACH (earlier, *kept)
            if (str_eq(earlier->folder, folder))
                return *earlier;
    Listing listing = walk(folder, options);
    uint64_t *pairs = NEW_ARRAY(uint64_t, listing.entries.count);
    for (size_t i = 0; i < listing.entries.count; i++) {
        const char *name = path_name(listing.entries.items[i].name);
        pairs[i] = pairs_in(name, strlen(name));
    }
    KeptWalk done = {folder, listing, pairs};
    if (kept)
        LIST_ADD(*kept, done);
    return done;
}

typedef struct {
    Strings parts;
    WalkOptions options;
    KeptWalks *kept;
    Listing *matches;
} Expansion;

static void expand_stars(const Expansion *expansion, const char *folder, size_t part) {
    Strings parts = expansion->parts;
    const char *last = *LIST_LAST(parts);
    const char *rest = strings_join(strings_of(parts.items + part, parts.count - part), "/");
    KeptWalk done = walk_once(folder, expansion->options, expansion->kept);
    Listing all = done.listing;
    uint64_t needed = pairs_needed(last);
    expansion->matches->cut_short = str_or(expansion->matches->cut_short, all.cut_short);
    EACH (shut, all.shut)
        strings_add_once(&expansion->matches->shut, *shut);
    EACH (entry, all.entries)
        if ((done.pairs[entry - all.entries.items] & needed) == needed &&
            glob_match(last, path_name(entry->name)) &&
            glob_match_path(rest, path_within(entry->name, folder)))
            LIST_ADD(expansion->matches->entries, *entry);
}

static void expand(const Expansion *expansion, const char *path, size_t part) {
    Strings parts = expansion->parts;
    for (; part < parts.count && !glob_has_wildcard(parts.items[part]); part++)
        path = path_join(path, glob_unescape(parts.items[part]));
    OsFileInfo info;
    OsEntries entries = {0};
    if (part == parts.count) {
        if (note_failure(expansion->matches, path, os_stat_link(path, &info)))
            LIST_ADD(expansion->matches->entries, (OsEntry){path, info.kind});
    } else if (str_eq(parts.items[part], "**"))
        expand_stars(expansion, path, part);
    else
        note_failure(expansion->matches, path, os_list_entries(path, &entries));
    LIST_SORT(entries, by_name);
    EACH (entry, entries)
        if (glob_match(parts.items[part], entry->name) && !str_starts(entry->name, ".sandgauge-"))
            expand(expansion, path_join(path, entry->name), part + 1);
}

void walk_pattern(const char *pattern, WalkOptions options, KeptWalks *kept, Listing *matches) {
    Expansion expansion = {str_split(pattern, '/'), options, kept, matches};
    expand(&expansion, str_format("%s/", expansion.parts.items[0]), 1); // "/", or a drive
}

Strings paths_matching(Strings patterns, const char **cut_short) {
    Listing found = {.cut_short = *cut_short};
    Strings paths = {0};
    EACH (pattern, patterns)
        walk_pattern(*pattern, (WalkOptions){0}, NULL, &found);
    EACH (entry, found.entries)
        strings_add_once(&paths, entry->name);
    *cut_short = found.cut_short;
    return paths;
}
