#include "base/glob.h"

#include "base/text.h"

enum { LONGEST_CLASS = 256 };

// An invalid byte is a character of its own, beyond Unicode.
static int32_t next_character(const char **text) {
    unsigned char first = (unsigned char)**text;
    int32_t character = utf8_next(text);
    return character == UTF8_INVALID ? 0x110000 + first : character;
}

static int32_t next_plain(const char **pattern) {
    if (**pattern == '\\' && (*pattern)[1])
        ++*pattern;
    return next_character(pattern);
}

static const char *class_start(const char *open) {
    return open + 1 + (open[1] == '!' || open[1] == '^');
}

// The `]` that closes the class at `open`, or NULL if no class is there.
static const char *class_end(const char *open) {
    if (*open != '[')
        return NULL;
    const char *at = class_start(open);
    while (*at && at - open < LONGEST_CLASS) {
        next_plain(&at);
        if (*at == ']')
            return at;
    }
    return NULL;
}

static bool class_holds(const char *open, const char *end, int32_t character) {
    bool is_negated = class_start(open) != open + 1;
    for (const char *at = class_start(open); at < end;) {
        int32_t first = next_plain(&at), last = first;
        if (*at == '-' && at + 1 < end) {
            at++;
            last = next_plain(&at);
        }
        if (character >= first && character <= last)
            return !is_negated;
    }
    return is_negated;
}

// Steps over one element of the pattern other than a star.
static bool element_matches(const char **pattern, int32_t character) {
    const char *start = *pattern, *end = class_end(start);
    if (!end && *start != '?')
        return next_plain(pattern) == character;
    *pattern = (end ? end : start) + 1;
    return !end || class_holds(start, end, character);
}

bool glob_has_wildcard(const char *pattern) {
    for (; *pattern; next_plain(&pattern))
        if (*pattern == '*' || *pattern == '?' || class_end(pattern))
            return true;
    return false;
}

// The pattern ends at `stop` or at its NUL, and so does the text if `stop` is a slash. Only the
// last star is ever tried again: what an earlier one could take, that one can take too.
static bool match_until(char stop, const char *pattern, const char *text) {
    const char *after_star = NULL, *retry = NULL;
    while (*text && (*text != '/' || stop != '/')) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if (!*pattern || *pattern == stop ||
                   !element_matches(&pattern, next_character(&text))) {
            if (!after_star)
                return false;
            next_character(&retry);
            pattern = after_star;
            text = retry;
        }
    }
    pattern += strspn(pattern, "*");
    return !*pattern || *pattern == stop;
}

bool glob_match(const char *pattern, const char *text) { return match_until('\0', pattern, text); }

bool glob_match_any(const char *patterns, const char *text) {
    while (!match_until('|', patterns, text)) {
        patterns = strchr(patterns, '|');
        if (!patterns)
            return false;
        patterns++;
    }
    return true;
}

static const char *next_name(const char *path) {
    const char *slash = strchr(path, '/');
    return slash ? slash + 1 : NULL;
}

static bool is_any_names(const char *pattern) {
    return pattern && pattern[0] == '*' && pattern[1] == '*' && (!pattern[2] || pattern[2] == '/');
}

// The same method one level up, with names for characters and `**` for the star.
bool glob_match_path(const char *pattern, const char *path) {
    const char *after_stars = NULL, *retry = NULL;
    while (path) {
        if (is_any_names(pattern)) {
            after_stars = pattern = next_name(pattern);
            retry = path;
        } else if (pattern && match_until('/', pattern, path)) {
            pattern = next_name(pattern);
            path = next_name(path);
        } else if (retry) {
            pattern = after_stars;
            path = retry = next_name(retry);
        } else {
            return false;
        }
    }
    while (is_any_names(pattern))
        pattern = next_name(pattern);
    return !pattern;
}

const char *glob_escape(const char *text) {
    Buf pattern = {0};
    for (; *text; text++) {
        if (strchr("*?[\\", *text))
            buf_add_char(&pattern, '\\');
        buf_add_char(&pattern, *text);
    }
    return buf_text(&pattern);
}

// A character that the class holds: an ordinary one if it can be, else the first that it lists.
static int32_t class_example(const char *open, const char *end) {
    for (const char *at = "xabcdefghijklmnopqrstuvwyz0123456789_"; *at; at++)
        if (class_holds(open, end, *at))
            return *at;
    const char *first = class_start(open);
    return next_plain(&first);
}

const char *glob_example(const char *pattern, const char *filler) {
    Buf name = {0};
    for (const char *at = pattern; *at;) {
        const char *end = class_end(at);
        if (*at == '*') {
            buf_add(&name, filler);
            at += strspn(at, "*");
        } else if (end || *at == '?') {
            utf8_add(&name, end ? class_example(at, end) : 'x');
            at = (end ? end : at) + 1;
        } else {
            utf8_add(&name, next_plain(&at));
        }
    }
    return glob_match(pattern, buf_text(&name)) ? buf_text(&name) : NULL;
}

const char *glob_unescape(const char *pattern) {
    Buf text = {0};
    for (; *pattern; pattern++)
        buf_add_char(&text, *(pattern += *pattern == '\\' && pattern[1]));
    return buf_text(&text);
}

bool glob_match_command(const char *pattern, const char *line) {
    return glob_match(pattern, line) || str_eq(str_after(pattern, line), " *");
}
