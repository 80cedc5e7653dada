#include "report/tsv.h"

#include "base/text.h"

// A spreadsheet runs a field that starts like a formula, and one that starts with a quote swallows
// the tabs and lines after it. It takes an apostrophe to mean text. Some also split at , and ;
static void add_field(Buf *out, const char *field) {
    bool is_at_start = true;
    for (const char *at = text_printable(field); *at; at++) {
        if (is_at_start && strchr("=+-@\"", *at))
            buf_add_char(out, '\'');
        is_at_start = *at == ',' || *at == ';' || (is_at_start && *at == ' ');
        buf_add_char(out, *at);
    }
}

void tsv_line(Buf *out, Strings fields) {
    EACH (field, fields) {
        add_field(out, *field);
        buf_add_char(out, field == LIST_LAST(fields) ? '\n' : '\t');
    }
}

void csv_line(Buf *out, Strings fields) {
    EACH (field, fields) {
        Buf text = {0};
        add_field(&text, *field);
        if (strpbrk(buf_text(&text), ",;\""))
            buf_format(out, "\"%s\"", str_replace(buf_text(&text), "\"", "\"\""));
        else
            buf_add(out, buf_text(&text));
        buf_add_char(out, field == LIST_LAST(fields) ? '\n' : ',');
    }
}
