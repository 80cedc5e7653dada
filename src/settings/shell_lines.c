#include "settings/shell_lines.h"

#include <ctype.h>

#include "base/glob.h"
#include "base/path.h"
#include "base/words.h"
#include "os/os.h"
#include "settings/types.h"

// Whether a command may start after the first `length` bytes of the line.
static bool starts_command(const char *line, size_t length) {
    enum { LONGEST_KEYWORD = 4 };
    while (length > 0 && strchr(" \t", line[length - 1]))
        length--;
    size_t kept = length < LONGEST_KEYWORD ? length : LONGEST_KEYWORD;
    return length == 0 || strchr(";&|{)", line[length - 1]) ||
           glob_match_any("then|else|*and", str_copy_n(line + length - kept, kept));
}

// The line from its first `alias` command on, which may follow a condition; or NULL.
static const char *from_alias(const char *line) {
    const char *remark = line[0] == '#' ? line : strstr(line, " #");
    for (const char *at = line; (at = strstr(at, "alias ")) && (!remark || at < remark); at++)
        if (starts_command(line, (size_t)(at - line)))
            return at;
    return NULL;
}

// The words from `first` to the end of their command.
static const char *rest_of_command(Strings words, size_t first) {
    size_t end = first + 1;
    while (end < words.count && words.items[end][0] != '#' && !str_ends(words.items[end - 1], ";"))
        end++;
    return strings_join(strings_of(words.items + first, end - first), " ");
}

Strings shell_alias_texts(const char *line, const char *program) {
    Strings words = {0}, texts = {0};
    if (!(line = from_alias(line)))
        return texts;
    const char *remark = strstr(line, " #"); // which may hold a lone quote
    if (!words_split(line, &words) &&
        !(remark &&
          (words = (Strings){0}, words_split(str_copy_n(line, (size_t)(remark - line)), &words))))
        return texts;
    size_t name = 1;
    while (name < words.count && words.items[name][0] == '-')
        name += str_is_one_of(words.items[name], "-p --position") ? 2 : 1;
    if (name + 1 < words.count && str_eq(words.items[name], program))
        return STRINGS(rest_of_command(words, name + 1));
    for (size_t i = 1; i < words.count && words.items[i][0] != '#'; i++)
        STRINGS_ADD(&texts, str_after(words.items[i], str_format("%s=", program)));
    return texts;
}

bool shell_starts_function(const char *line, const char *program) {
    const char *named = str_after(line, "function ");
    const char *rest = str_after(str_or(named, line), program);
    return rest && (str_starts(str_trim(rest), "()") || (named && strchr(" {", *rest)));
}

const char *shell_with_home(const char *value) {
    static const char *const homes[] = {"~", "$HOME", "${HOME}"};
    EACH_ROW (home, homes)
        if (path_within(value, *home))
            return str_format("%s%s", os_home(), value + strlen(*home));
    return value;
}

const char *shell_with_variables(const char *text) {
    const char *sign = strchr(text, '$');
    if (!sign || strlen(text) > SETTINGS_PATTERN_LIMIT)
        return text;
    bool has_braces = sign[1] == '{' && strchr(sign, '}');
    const char *name = sign + 1 + has_braces, *after = name;
    while (isalnum((unsigned char)*after) || *after == '_')
        after++;
    const char *end = has_braces ? strchr(sign, '}') + 1 : after;
    const char *value = os_env(str_copy_n(name, (size_t)(after - name)));
    if (!value && has_braces && str_starts(after, ":-"))
        value = str_copy_n(after + 2, (size_t)(end - after - 3));
    return str_format("%.*s%s%s", (int)((value ? sign : end) - text), text, value ? value : "",
                      shell_with_variables(end));
}

// A path may start with $NAME, ${NAME} or ${NAME:-DEFAULT}.
static const char *with_variable(const char *path) {
    if (path[0] != '$')
        return shell_with_home(path);
    bool has_braces = path[1] == '{' && strchr(path, '}');
    size_t end = strcspn(path, has_braces ? "}" : "/");
    const char *inner = str_copy_n(path, end) + 1 + has_braces;
    size_t length = strcspn(inner, ":");
    const char *name = str_copy_n(inner, length);
    const char *value = str_eq(name, "HOME") ? os_home() : os_env(name);
    if (str_empty(value))
        value = shell_with_home(str_or(str_after(inner + length, ":-"), "."));
    return str_format("%s%s", value, path + end + has_braces);
}

const char *shell_sourced_aliases(const char *line) {
    Strings words = str_fields(line, " \t;\"");
    for (size_t i = 1; i < words.count && words.items[i - 1][0] != '#'; i++) {
        const char *path = with_variable(words.items[i]);
        if (str_is_one_of(words.items[i - 1], ". source") && path_is_absolute(path) &&
            glob_match_any(SHELL_ALIAS_FILES, path_name(path)))
            return path;
    }
    return NULL;
}

void shell_follow_flow(ShellFlow *flow, const char *line) {
    static const char harmless[] = "{*|*()*|function *|*$-*|*PS1*|*interactive*";
    if (flow->end_tag) {
        flow->end_tag = str_eq(line, flow->end_tag) ? NULL : flow->end_tag;
        return;
    }
    if (flow->depth == 0)
        flow->may_return = glob_match_any(harmless, line);
    Strings words = str_fields(line, " \t;");
    bool ends_a_loop = glob_match_any("*; end*|*; done*|*;end*|*;done*", line);
    const char *here = NULL; // the word that starts a here-document
    for (size_t i = 0; i < words.count && words.items[i][0] != '#'; i++) {
        const char *word = words.items[i];
        const char *closers = i == 0 || ends_a_loop ? "} fi esac end done" : "} fi esac";
        flow->depth += glob_match_any(i ? "*{" : "*{|if|case|switch|for|while", word);
        flow->depth -= flow->depth > 0 && str_is_one_of(word, closers);
        flow->may_have_left |= str_is_one_of(word, "return exit") && !flow->may_return;
        here = str_starts(word, "<<") && word[2] != '<' ? word : here;
    }
    Strings tags = str_fields(here ? strstr(line, here) : "", "<- '\"\\");
    flow->end_tag = tags.count ? tags.items[0] : NULL;
}

const char *shell_take_line(Strings lines, size_t *next) {
    Buf line = {0};
    for (bool goes_on = true; goes_on && *next < lines.count;) {
        const char *part = lines.items[(*next)++];
        bool is_escaped = str_ends(part, "\\");
        goes_on = (is_escaped || str_ends(part, "&&") || str_ends(part, "||")) &&
                  !str_starts(str_trim(part), "#");
        buf_add_n(&line, part, strlen(part) - is_escaped);
        buf_add(&line, goes_on && !is_escaped ? " " : "");
    }
    return buf_text(&line);
}
