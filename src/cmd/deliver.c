#include "cmd/deliver.h"

#include "io/output.h"
#include "os/os.h"

enum { FILE_WIDTH = 100, WIDEST = 140 };

static const struct {
    const char *ending, *format;
} endings[] = {
    {".sarif", "sarif"}, {".sarif.json", "sarif"}, {".json", "json"}, {".md", "md"},
    {".xml", "junit"},   {".junit", "junit"},      {".html", "html"}, {".htm", "html"},
    {".tsv", "tsv"},     {".csv", "csv"},          {".txt", "table"},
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

bool is_standard_output(const char *path) {
    return str_eq(path, "-") || str_eq(path, "/dev/stdout");
}

Strings command_formats(const Command *command) {
    Options options = command_options(command);
    EACH (option, options)
        if (str_eq((*option)->name, "format"))
            return option_choices(*option);
    return (Strings){0};
}

Strings command_endings(const Command *command) {
    Strings names = command_formats(command), offered = {0};
    EACH (name, names)
        EACH_ROW (row, endings)
            if (str_eq(row->format, *name)) {
                LIST_ADD(offered, row->ending);
                break;
            }
    return offered;
}

static bool file_takes_format(const Args *args) {
    return args_values(args, "out").count == 1 && args_has(args, "format");
}

static const char *format_of_file(const Args *args, const char *path, const char *usual) {
    const char *named = file_takes_format(args) ? NULL : format_by_ending(path);
    return str_or(named, str_or(args_value(args, "format"), usual));
}

bool deliver_check_file(const Args *args, const char *path, Error *error) {
    Strings names = command_formats(args->command);
    const char *name = names.count ? format_of_file(args, path, names.items[0]) : NULL;
    return !name || strings_contain(names, name) ||
           FAIL(error, "deliver.no_such_format", "file", path, "format", name, "endings",
                strings_join(command_endings(args->command), ", "));
}

bool deliver_check(const Args *args, Error *error) {
    Strings paths = args_values(args, "out");
    EACH (path, paths)
        if (!deliver_check_file(args, *path, error))
            return false;
    return true;
}

bool deliver_file(const Args *args, const char *path, const Format *formats, const void *subject,
                  Error *error) {
    const Format *format = find_format(formats, format_of_file(args, path, formats->name));
    if (!format)
        return deliver_check_file(args, path, error);
    return output_file(is_standard_output(path) ? "-" : path,
                       rendered(format, file_style(format->name), subject), error);
}

bool deliver(const Args *args, const Format *formats, const void *subject, Error *error) {
    const Format *chosen = find_format(formats, str_or(args_value(args, "format"), formats->name));
    Strings paths = args_values(args, "out");
    error->is_in_reports = true;
    // A file that can't be written must not cost the others, or the report on standard output.
    bool all_written = true, is_shown = false;
    EACH (path, paths) {
        all_written &= deliver_file(args, *path, formats, subject, error);
        is_shown |= is_standard_output(*path);
    }
    if (is_shown)
        return all_written;
    const Format *shown = file_takes_format(args) ? formats : chosen;
    return output_standard(rendered(shown, standard_style(shown->name), subject), error) &&
           all_written;
}
