// The ignore files that keep Gemini CLI's own tools from a project's files.
#include "base/path.h"
#include "settings/gemini.h"

// As git reads a line: with a slash before its end it starts from the project, and else anywhere.
static void add_line(Reader *reader, const char *file, int number, const char *line) {
    const char *excepted = str_after(line, "!"), *pattern = str_or(excepted, line);
    const char *slash = strchr(pattern, '/');
    Rule rule = {ACCESS_READ, excepted != NULL, .file = file, .line = number,
                 .quote = str_format("%s: %s", path_name(file), line)};
    rule.pattern = str_format(slash && slash[1] ? "./%s" : "./**/%s", pattern);
    reader_add_tool_rule(reader, (Node){0}, rule, ".");
}

void gemini_read_ignore_text(Reader *reader, const char *path, const char *text) {
    Strings lines = str_split(text, '\n');
    for (size_t i = 0; i < lines.count && i < SETTINGS_RULE_LIMIT; i++) {
        const char *line = str_trim(lines.items[i]);
        if (*line && *line != '#' && strlen(line) <= SETTINGS_PATTERN_LIMIT)
            add_line(reader, path, (int)i + 1, line);
    }
}

static void read_ignore_file(Reader *reader, const char *name) {
    const char *path = path_join(reader->settings->project, name);
    Input input;
    if (input_read_regular(path, &input, &(Error){0}))
        gemini_read_ignore_text(reader, path, input.text);
}

void gemini_read_ignore_files(Reader *reader) {
    const json_t *filtering = key_path_get(reader->settings->merged, "context.fileFiltering");
    Strings names = json_get_texts(filtering, "customIgnoreFilePaths");
    if (!json_is_false(json_object_get(filtering, "respectGeminiIgnore")))
        LIST_ADD(names, ".geminiignore");
    if (!json_is_false(json_object_get(filtering, "respectGitIgnore")))
        STRINGS_ADD(&names, ".gitignore", ".git/info/exclude");
    if (reader->settings->is_found)
        EACH (name, names)
            read_ignore_file(reader, *name);
}
