#include "edit/line_diff.h"

// Beyond that many pairs of lines, all between the first change and the last is shown as replaced.
enum { CONTEXT = 3, MOST_PAIRS = 16 << 20 };

typedef struct {
    char mark; // ' ', '-' or '+'
    const char *text;
    size_t old_before, new_before; // how many lines of each text precede it
} Line;

typedef struct {
    Strings old, new;
    size_t old_at, new_at;
    LIST(Line) lines;
} Comparison;

static Strings lines_of(const char *text) {
    Strings lines = {0};
    for (size_t length; *text; text += length) {
        length = strcspn(text, "\n");
        length += text[length] == '\n';
        LIST_ADD(lines, str_copy_n(text, length));
    }
    return lines;
}

static void take(Comparison *c, char mark) {
    LIST_ADD(c->lines, (Line){mark, mark == '+' ? c->new.items[c->new_at] : c->old.items[c->old_at],
                              c->old_at, c->new_at});
    c->old_at += mark != '+';
    c->new_at += mark != '-';
}

// Follows a longest common subsequence of the next `rows` old lines and `columns` new ones.
static void align(Comparison *c, size_t rows, size_t columns) {
    const char **old = c->old.items + c->old_at, **new = c->new.items + c->new_at;
    size_t width = columns + 1;
    uint16_t *common = NEW_ARRAY(uint16_t, (rows + 1) * width);
    for (size_t i = rows; i-- > 0;)
        for (size_t j = columns; j-- > 0;) {
            uint16_t *cell = &common[i * width + j];
            *cell = str_eq(old[i], new[j]) ? (uint16_t)(cell[width + 1] + 1)
                                           : cell[cell[width] > cell[1] ? width : 1];
        }
    for (size_t i = 0, j = 0; i < rows && j < columns;) {
        const uint16_t *cell = &common[i * width + j];
        char mark = (char)(str_eq(old[i], new[j]) ? ' ' : cell[width] >= cell[1] ? '-' : '+');
        take(c, mark);
        i += mark != '+';
        j += mark != '-';
    }
}

static void compare(Comparison *c) {
    size_t old_end = c->old.count, new_end = c->new.count;
    while (c->old_at < old_end && c->new_at < new_end &&
           str_eq(c->old.items[c->old_at], c->new.items[c->new_at]))
        take(c, ' ');
    for (; old_end > c->old_at && new_end > c->new_at &&
           str_eq(c->old.items[old_end - 1], c->new.items[new_end - 1]);
         old_end--)
        new_end--;
    size_t rows = old_end - c->old_at, columns = new_end - c->new_at;
    if (rows && columns && rows <= MOST_PAIRS / columns)
        align(c, rows, columns);
    while (c->old_at < old_end)
        take(c, '-');
    while (c->new_at < new_end)
        take(c, '+');
    while (c->old_at < c->old.count)
        take(c, ' ');
}

static void add_hunk(Buf *out, const Line *first, const Line *last) {
    size_t old_count = last->old_before + (last->mark != '+') - first->old_before;
    size_t new_count = last->new_before + (last->mark != '-') - first->new_before;
    buf_format(out, "@@ -%zu,%zu +%zu,%zu @@\n", first->old_before + (old_count > 0), old_count,
               first->new_before + (new_count > 0), new_count);
    for (const Line *line = first; line <= last; line++)
        buf_format(out, "%c%s%s", line->mark, line->text,
                   str_ends(line->text, "\n") ? "" : "\n\\ No newline at end of file\n");
}

const char *line_diff(const char *before, const char *after) {
    Comparison c = {lines_of(before), lines_of(after)};
    compare(&c);
    const Line *lines = c.lines.items;
    size_t count = c.lines.count;
    Buf out = {0};
    for (size_t first = 0; first < count; first++) {
        if (lines[first].mark == ' ')
            continue;
        size_t last = first;
        for (size_t i = first; i < count && i <= last + 2 * (size_t)CONTEXT + 1; i++)
            last = lines[i].mark == ' ' ? last : i;
        add_hunk(&out, &lines[first > CONTEXT ? first - CONTEXT : 0],
                 &lines[last + CONTEXT < count ? last + CONTEXT : count - 1]);
        first = last;
    }
    return buf_text(&out);
}
