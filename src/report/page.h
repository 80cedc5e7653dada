// A report for people, written once and shown as a terminal's text or as Markdown. Every function
// here takes plain text and escapes it, so nothing from a sandbox can become markup or a control.
#pragma once

#include "base/str.h"

typedef struct {
    bool is_markdown;
    bool has_colour;
    size_t width; // of a line on a terminal
} Style;

typedef enum { TONE_PLAIN, TONE_STRONG, TONE_FAINT, TONE_GOOD, TONE_WARNING, TONE_BAD } Tone;

typedef struct {
    const char *text; // NULL is empty
    Tone tone;
} Cell;

typedef enum { ROW_CELLS, ROW_HEADING, ROW_NOTE } RowKind;
typedef struct {
    RowKind kind;
    Cell *cells;
} Row;

// On a terminal the last column wraps, and moves under its row when there is little room left.
typedef struct {
    Strings headers;
    LIST(Row) rows;
} Grid;

Cell *grid_row(Grid *grid);                      // a cell for each header, to fill in
void grid_heading(Grid *grid, const char *text); // over the rows that follow
void grid_note(Grid *grid, const char *text);    // under the last row

void page_grid(Buf *out, Style style, const Grid *grid);
void page_title(Buf *out, Style style, const char *text);
void page_paragraph(Buf *out, Style style, Tone tone, const char *text);
void page_bullet(Buf *out, Style style, Tone tone, const char *text);
// Lines that are to be copied, and so are never wrapped. `kind` is Markdown's name for them.
void page_listing(Buf *out, Style style, const char *kind, const char *text);
void page_gap(Buf *out); // one empty line, unless there is one

// Renders a command's result, whose type the format's table implies.
typedef void (*Render)(Buf *out, Style style, const void *subject);
typedef struct {
    const char *name;
    Render render;
} Format;
