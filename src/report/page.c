#include "report/page.h"

#include <ctype.h>

#include "base/text.h"

enum { COLUMN_GAP = 2, NARROWEST_LAST_COLUMN = 24, WIDEST_COLUMN = 40, UNDER_INDENT = 4 };

static Cell *add_row(Grid *grid, RowKind kind) {
    LIST_ADD(grid->rows, (Row){kind, NEW_ARRAY(Cell, grid->headers.count)});
    return LIST_LAST(grid->rows)->cells;
}

Cell *grid_row(Grid *grid) { return add_row(grid, ROW_CELLS); }

void grid_heading(Grid *grid, const char *text) {
    *add_row(grid, ROW_HEADING) = (Cell){text, TONE_STRONG};
}

void grid_note(Grid *grid, const char *text) {
    *add_row(grid, ROW_NOTE) = (Cell){text, TONE_FAINT};
}

static const char *shown(Cell cell) { return text_printable(str_or(cell.text, "")); }

static bool is_markup(const char *text, const char *at) {
    if (*at == '_') // inside a word it is only a letter
        return at == text || !isalnum((unsigned char)at[-1]) || !isalnum((unsigned char)at[1]);
    if (*at == ':' || *at == '.') // these would make links of themselves
        return str_starts(at, "://") || (at - text >= 3 && str_starts(at - 3, "www."));
    return strchr("\\`*[]|~$@", *at) || (at == text && strchr("#-+=", *at));
}

static void add_markdown(Buf *out, Cell cell) {
    const char *text = shown(cell);
    const char *emphasis = *text && (cell.tone == TONE_STRONG || cell.tone == TONE_BAD) ? "**" : "";
    buf_add(out, emphasis);
    for (const char *at = text; *at; at++) {
        if (strchr("<>&", *at))
            buf_add(out, *at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;");
        else
            buf_format(out, is_markup(text, at) ? "\\%c" : "%c", *at);
    }
    buf_add(out, emphasis);
}

static void add_toned(Buf *out, Style style, Tone tone, const char *text) {
    static const char *const codes[] = {[TONE_STRONG] = "1",
                                        [TONE_FAINT] = "2",
                                        [TONE_GOOD] = "32",
                                        [TONE_WARNING] = "33",
                                        [TONE_BAD] = "1;31"};
    if (style.has_colour && tone != TONE_PLAIN && *text)
        buf_format(out, "\033[%sm%s\033[0m", codes[tone], text);
    else
        buf_add(out, text);
}

static void end_line(Buf *out) {
    while (out->length > 0 && out->bytes[out->length - 1] == ' ')
        out->length--;
    buf_add_char(out, '\n');
}

// The caller has already written up to column `indent` of the first line.
static void add_wrapped(Buf *out, Style style, Cell cell, size_t indent) {
    size_t room =
        style.width > indent + NARROWEST_LAST_COLUMN ? style.width - indent : NARROWEST_LAST_COLUMN;
    Strings lines = text_wrap(shown(cell), room);
    EACH (line, lines) {
        buf_repeat(out, ' ', line == lines.items ? 0 : indent);
        add_toned(out, style, cell.tone, *line);
        end_line(out);
    }
}

static void add_under(Buf *out, Style style, Cell cell) {
    buf_repeat(out, ' ', UNDER_INDENT);
    add_wrapped(out, style, cell, UNDER_INDENT);
}

static void add_terminal_cells(Buf *out, Style style, const Cell *cells, const size_t *widths,
                               size_t last) {
    size_t column = 0;
    for (size_t i = 0; i < last; i++) {
        size_t width = text_width(shown(cells[i]));
        add_toned(out, style, cells[i].tone, shown(cells[i]));
        column += widths[i] + COLUMN_GAP;
        if (width > widths[i])
            end_line(out);
        buf_repeat(out, ' ', width > widths[i] ? column : widths[i] - width + COLUMN_GAP);
    }
    if (column + NARROWEST_LAST_COLUMN <= style.width ||
        text_width(shown(cells[last])) <= UNDER_INDENT * 3) {
        add_wrapped(out, style, cells[last], column);
        return;
    }
    end_line(out);
    add_under(out, style, cells[last]);
}

// A cell that is far too wide gets a line of its own, and so doesn't widen its column.
static void widen(size_t *widths, const Cell *cells, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t width = text_width(shown(cells[i]));
        if (width > widths[i] && width <= WIDEST_COLUMN)
            widths[i] = width;
    }
}

static void add_terminal_grid(Buf *out, Style style, const Grid *grid, const Cell *headers) {
    size_t last = grid->headers.count - 1;
    size_t *widths = NEW_ARRAY(size_t, last + 1);
    widen(widths, headers, last);
    EACH (row, grid->rows)
        if (row->kind == ROW_CELLS)
            widen(widths, row->cells, last);
    add_terminal_cells(out, style, headers, widths, last);
    EACH (row, grid->rows) {
        if (row->kind == ROW_CELLS)
            add_terminal_cells(out, style, row->cells, widths, last);
        else if (row->kind == ROW_HEADING)
            add_wrapped(out, style, row->cells[0], 0);
        else
            add_under(out, style, row->cells[0]);
    }
}

static void add_markdown_cells(Buf *out, const Cell *cells, size_t count) {
    for (size_t i = 0; i < count; i++) {
        buf_add(out, i ? " | " : "| ");
        add_markdown(out, cells[i]);
    }
}

static void add_markdown_grid(Buf *out, const Grid *grid, const Cell *headers) {
    add_markdown_cells(out, headers, grid->headers.count);
    buf_add(out, " |\n");
    for (size_t i = 0; i < grid->headers.count; i++)
        buf_add(out, i ? " | ---" : "| ---");
    EACH (row, grid->rows) {
        buf_add(out, row->kind == ROW_NOTE ? " " : " |\n"); // a note joins the last cell
        if (row->kind == ROW_NOTE)
            add_markdown(out, (Cell){str_format("(%s)", row->cells[0].text), TONE_PLAIN});
        else
            add_markdown_cells(out, row->cells, grid->headers.count);
    }
    buf_add(out, " |\n");
}

void page_gap(Buf *out) {
    if (out->length > 1 && out->bytes[out->length - 2] != '\n')
        buf_add_char(out, '\n');
}

void page_grid(Buf *out, Style style, const Grid *grid) {
    Cell *headers = NEW_ARRAY(Cell, grid->headers.count);
    for (size_t i = 0; i < grid->headers.count; i++)
        headers[i] = (Cell){grid->headers.items[i], style.is_markdown ? TONE_PLAIN : TONE_FAINT};
    page_gap(out);
    if (style.is_markdown)
        add_markdown_grid(out, grid, headers);
    else
        add_terminal_grid(out, style, grid, headers);
    page_gap(out);
}

static void add_block(Buf *out, Style style, const char *lead, Cell cell) {
    buf_add(out, lead);
    if (style.is_markdown) {
        add_markdown(out, cell);
        end_line(out);
    } else {
        add_wrapped(out, style, cell, strlen(lead));
    }
}

void page_title(Buf *out, Style style, const char *text) {
    page_gap(out);
    add_block(out, style, style.is_markdown ? "### " : "",
              (Cell){text, style.is_markdown ? TONE_PLAIN : TONE_STRONG});
}

void page_paragraph(Buf *out, Style style, Tone tone, const char *text) {
    if (style.is_markdown)
        page_gap(out);
    add_block(out, style, "", (Cell){text, tone});
}

void page_bullet(Buf *out, Style style, Tone tone, const char *text) {
    add_block(out, style, "- ", (Cell){text, tone});
}

static const char *with_tabs_kept(const char *line) {
    Strings pieces = str_split(line, '\t');
    EACH (piece, pieces)
        *piece = text_printable(*piece);
    return strings_join(pieces, "\t");
}

void page_listing(Buf *out, Style style, const char *kind, const char *text) {
    const char *fence = "```";
    while (str_contains(text, fence))
        fence = str_format("%s`", fence);
    page_gap(out);
    buf_add(out, style.is_markdown ? str_format("%s%s\n", fence, kind) : "");
    Strings lines = str_fields(str_replace(text, "\r\n", "\n"), "\n");
    EACH (line, lines) {
        Tone tone = **line == '+' ? TONE_GOOD : **line == '-' ? TONE_BAD : TONE_PLAIN;
        add_toned(out, style, str_eq(kind, "diff") ? tone : TONE_PLAIN, with_tabs_kept(*line));
        buf_add_char(out, '\n');
    }
    buf_add(out, style.is_markdown ? str_format("%s\n", fence) : "");
    page_gap(out);
}
