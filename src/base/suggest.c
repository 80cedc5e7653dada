#include "base/suggest.h"

#include "base/msg.h"

enum { LONGEST_WORD = 64 };

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

// Edits between two words, where swapping neighbours is one edit.
static size_t distance(const char *a, const char *b) {
    size_t rows = strlen(a), columns = strlen(b);
    if (rows > LONGEST_WORD || columns > LONGEST_WORD)
        return SIZE_MAX;
    unsigned char edits[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i && j)
                best = smaller(smaller(edits[i - 1][j], edits[i][j - 1]) + 1,
                               (size_t)edits[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = smaller(best, (size_t)edits[i - 2][j - 2] + 1);
            edits[i][j] = (unsigned char)best;
        }
    return edits[rows][columns];
}

const char *suggest_nearest(const char *word, Strings candidates) {
    const char *lower = str_lower(word), *nearest = NULL;
    size_t to_beat = smaller(strlen(word) / 4 + 2, 5);
    EACH (candidate, candidates) {
        size_t edits = distance(lower, str_lower(*candidate));
        if (edits < to_beat) {
            to_beat = edits;
            nearest = *candidate;
        }
    }
    EACH (candidate, candidates)
        if (!nearest && strlen(word) > 4 &&
            (str_starts(*candidate, lower) || str_ends(*candidate, lower)))
            nearest = *candidate;
    return nearest;
}

const char *suggest_cure_or(const char *word, Strings candidates, const char *otherwise) {
    const char *nearest = suggest_nearest(word, candidates);
    return nearest ? MSG("suggest.nearest", "name", nearest) : otherwise;
}

const char *suggest_cure(const char *word, Strings candidates) {
    const char *all = MSG("suggest.one_of", "names", strings_join(candidates, ", "));
    const char *nearest = suggest_nearest(word, candidates);
    return nearest ? str_format("%s %s", MSG("suggest.nearest", "name", nearest), all) : all;
}
