#include "judge/facts.h"

static const char *usual_processor(const char *name) {
    static const char *const spellings[][2] = {
        {"amd64", "x86_64"}, {"x64", "x86_64"}, {"arm64", "aarch64"}, {"386", "i686"}};
    EACH_ROW (spelling, spellings)
        if (str_eq_fold(name, (*spelling)[0]))
            return (*spelling)[1];
    return name;
}

typedef struct {
    const char *name; // the word before the numbers, or NULL
    Strings numbers;
} Version;

static Version version_in(const char *text) {
    Version version = {0};
    Strings words = str_fields(text, " (),=");
    EACH (word, words) {
        if (strpbrk(*word, "0123456789"))
            LIST_ADD(version.numbers, str_or(str_after(*word, "v"), *word));
        else if (word == words.items)
            version.name = *word;
    }
    return version;
}

// Each method has its own words around the number: "firejail 0.9.72", "firejail version 0.9.72".
static bool version_moved(const char *old_text, const char *new_text, bool is_same_method) {
    Version old = version_in(old_text), now = version_in(new_text);
    if (!old.numbers.count || !now.numbers.count)
        return true;
    if (!is_same_method)
        return !str_eq(old.numbers.items[0], now.numbers.items[0]);
    return (old.name && now.name && !str_eq_fold(old.name, now.name)) ||
           !str_eq(strings_join(old.numbers, " "), strings_join(now.numbers, " "));
}

bool fact_moved(const MatrixRow *before, const MatrixRow *after, Fact fact) {
    const char *old = before->facts[fact], *now = after->facts[fact];
    bool is_same_method = before->source == after->source;
    if (str_eq(old, now))
        return false;
    // Checks have no fingerprint only where there are no settings. A scan has a tag, or nothing.
    if (fact == FACT_SETTINGS)
        return is_same_method && (after->source == SOURCE_CHECKS || (old && now));
    if (!old || !now)
        return false;
    if (fact == FACT_TOOL)
        return is_same_method;
    if (fact == FACT_ARCH)
        return !str_eq_fold(usual_processor(old), usual_processor(now));
    return version_moved(old, now, is_same_method);
}
