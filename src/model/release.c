#include "model/release.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum { LONGEST_VERSION = 60, DAY_LENGTH = 10 };

// What follows the three numbers, or NULL if it doesn't start with those.
static const char *suffix_of(const char *text) {
    for (int number = 0; text && number < 3; number++) {
        size_t length = strspn(text, DIGITS);
        text = length == 0 ? NULL : number < 2 ? str_after(text + length, ".") : text + length;
    }
    return text;
}

bool release_is_version(const char *text) {
    const char *suffix = suffix_of(text);
    return suffix && strlen(text) <= LONGEST_VERSION && !str_ends(text, ".") &&
           (!*suffix || (*suffix == '-' && !suffix[strspn(suffix, DIGITS LETTERS ".-")]));
}

bool release_is_preview(const char *version) { return !str_empty(suffix_of(version)); }

int release_compare(const char *a, const char *b) {
    size_t same = 0;
    while (a[same] && a[same] == b[same])
        same++;
    size_t a_digits = strspn(a + same, DIGITS), b_digits = strspn(b + same, DIGITS);
    if (a_digits != b_digits)
        return a_digits < b_digits ? -1 : 1;
    // A prerelease comes before its release.
    bool one_has_ended = !a[same] || !b[same];
    if (one_has_ended && release_is_preview(a) != release_is_preview(b))
        return release_is_preview(a) ? -1 : 1;
    return strcmp(a, b);
}

static int by_version(const void *a, const void *b) {
    return release_compare(((const Release *)a)->version, ((const Release *)b)->version);
}

static const char *day_of(const char *time) {
    return time && strspn(time, DIGITS "-") == DAY_LENGTH ? str_copy_n(time, DAY_LENGTH) : NULL;
}

ReleaseList release_list_from_json(json_t *json) {
    ReleaseList list = {.tags = json_object_get(json, "dist-tags"),
                        .listed = json_get_text(json, "listed")};
    Strings versions = json_get_texts(json, "versions");
    STRINGS_ADD(&versions, json_get_text(json, "versions")); // npm unwraps a list of one
    const json_t *times = json_object_get(json, "time");
    EACH (version, versions)
        if (release_is_version(*version))
            LIST_ADD(list.releases, (Release){*version, day_of(json_get_text(times, *version))});
    LIST_SORT(list.releases, by_version);
    return list;
}

json_t *release_list_to_json(const ReleaseList *list) {
    json_t *json = json_object(), *versions = json_array(), *times = json_object();
    EACH (release, list->releases) {
        json_array_append(versions, json_text(release->version));
        json_put_text(times, release->version, release->day);
    }
    json_put_text(json, "listed", list->listed);
    json_put(json, "dist-tags", list->tags);
    json_put(json, "versions", versions);
    json_put(json, "time", times);
    return json;
}

const Release *release_find(const ReleaseList *list, const char *name) {
    const char *version = str_or(json_get_text(list->tags, name), name + (*name == 'v'));
    EACH (release, list->releases)
        if (str_eq(release->version, version))
            return release;
    return NULL;
}

Releases releases_between(const Release *first, const Release *last) {
    Releases between = {0};
    for (const Release *release = first; release <= last; release++)
        if (release == first || release == last || !release_is_preview(release->version))
            LIST_ADD(between, *release);
    return between;
}
