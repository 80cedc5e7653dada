#include "cmd/deliver.h"

#include "io/output.h"
#include "os/os.h"

enum { FILE_WIDTH = 100, WIDEST = 140 };

static const struct {
    const char *ending, *format;
} endings[] = {
    {".sarif", "sarif"}, {".sarif.json", "sarif"}, {".json", "json"}, {".md", "md"},
    {".xml", "junit"},   {".junit", "junit"},      {".html", "html"}, {".htm", "html"},
    {".tsv", "tsv"},     {".txt", "table"},
};

static Style file_style(const char *format) {
    return (Style){str_eq(format, "md"), false, FILE_WIDTH};
}

Style standard_style(const char *format) {
    Style style = file_style(format);
    size_t width = (size_t)os_terminal_width(1);
    if (width > 0) {
        style.width = width < WIDEST ? width : WIDEST;
        style.has_colour = str_empty(os_env("NO_COLOR")) && !str_eq(os_env("TERM"), "dumb");
    }
    return style;
}

static const Format *find_format(const Format *formats, const char *name) {
    for (; formats->name; formats++)
        if (str_eq(formats->name, name))
            return formats;
    return NULL;
}

static const char *format_by_ending(const char *path) {
    EACH_ROW (row, endings)
        if (str_ends(str_lower(path), row->ending))
            return row->format;
    return NULL;
}

static const char *rendered(const Format *format, Style style, const void *subject) {
    Buf text = {0};
    format->render(&text, style, subject);
    return buf_text(&text);
}

static bool is_standard_output(const char *path) {
    return str_eq(path, "-") || str_eq(path, "/dev/stdout");
}

static bool write_file(const char *path, const Format *format, const void *subject, Error *error) {
    if (!format)
        return FAIL(error, "output.no_such_format", "file", path, "format", format_by_ending(path));
    return output_file(is_standard_output(path) ? "-" : path,
                       rendered(format, file_style(format->name), subject), error);
}

bool deliver(const Args *args, const Format *formats, const void *subject, Error *error) {
    const Format *chosen = find_format(formats, str_or(args_value(args, "format"), formats->name));
    Strings paths = args_values(args, "out");
    bool file_takes_format = paths.count == 1 && args_has(args, "format");
    // A file that can't be written must not cost the others, or the report on standard output.
    bool all_written = true, is_shown = false;
    EACH (path, paths) {
        const char *named = file_takes_format ? NULL : format_by_ending(*path);
        all_written &=
            write_file(*path, named ? find_format(formats, named) : chosen, subject, error);
        is_shown |= is_standard_output(*path);
    }
    if (is_shown)
        return all_written;
    const Format *shown = file_takes_format ? formats : chosen;
    return output_standard(rendered(shown, standard_style(shown->name), subject), error) &&
           all_written;
}
