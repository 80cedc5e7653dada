// The published releases of an agent, and their order.
#pragma once

#include "base/json.h"

typedef struct {
    const char *version;
    const char *day; // of its publication, as YYYY-MM-DD; or NULL
} Release;
typedef LIST(Release) Releases;

typedef struct {
    Releases releases;  // oldest first, with the prereleases
    json_t *tags;       // the version that each name, such as `latest`, stands for
    const char *listed; // when the registry was asked
} ReleaseList;

// Three numbers and perhaps a suffix, so it is safe in a path and on a command line.
bool release_is_version(const char *text);
bool release_is_preview(const char *version); // it has a suffix, such as -alpha.1
int release_compare(const char *a, const char *b);

// From what `npm view` prints. Whatever is no version is left out.
ReleaseList release_list_from_json(json_t *json);
json_t *release_list_to_json(const ReleaseList *list);
// By its version or a tag; or NULL.
const Release *release_find(const ReleaseList *list, const char *name);
// Both ends, and every release between them but the prereleases.
Releases releases_between(const Release *first, const Release *last);
