#include "target/oldest.h"

#include "model/release.h"

// Each was found by measuring the releases on both sides of it. The message `oldest.NAME` says what
// the older ones lack.
static const struct {
    const char *name, *version;
} oldest[] = {
    {"claude", "2.1.40"},
    {"codex", "0.99.0"},
    {"gemini", "0.34.0"},
    {"pi", "0.51.0"},
};

const char *target_oldest_release(const Target *target) {
    EACH_ROW (row, oldest)
        if (str_eq(row->name, target->name))
            return row->version;
    return NULL;
}

bool target_drives_release(const Target *target, const char *version, Error *why_not) {
    const char *first = target_oldest_release(target);
    return !first || release_compare(version, first) >= 0 ||
           FAIL(why_not, str_format("oldest.%s", target->name), "oldest", first);
}
