// Which of an alias's words are passed on, and how far its options can be relied on.
#include "base/glob.h"
#include "settings/alias.h"
#include "settings/shell_lines.h"

// What else the shell would put in a value is unknown to us. So are the folders that it would make
// of a pattern, while a rule's pattern is the agent's to read.
static void add_with_value(Alias *alias, const char *name, const char *value) {
    if (strpbrk(shell_with_home(value), str_contains(name, "-dir") ? "$`*?[{" : "$`"))
        LIST_ADD(alias->left_out, name);
    else
        STRINGS_ADD(&alias->options, name, shell_with_home(value));
}

// As in `codex $FLAGS`. A path is no option, and nor is the value of a model or a prompt.
static bool may_hold_options(const char *before, const char *start) {
    return glob_match_any(strchr(start, '/') ? "$(*|`*" : "$*|`*", start) &&
           !str_is_one_of(start, "$@ $* $argv") &&
           !glob_match_any("-m|--*model|--*prompt*|--mcp-config|--effort|--name", before);
}

void alias_sort_words(Strings words, const char *known, Alias *alias) {
    const char *listing = NULL; // the option that takes the words that follow
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i], *name = str_copy_n(word, strcspn(word, "="));
        const char *value = str_after(word + strlen(name), "=");
        const char *start = str_copy_n(word, strcspn(word, " "));
        if (word[0] == '-')
            listing = str_is_one_of(str_format("%s=...", name), known) ? name : NULL;
        const char *listed = word[0] == '-' ? value : word;
        if (listing && !listed)
            continue;
        if (listing)
            add_with_value(alias, listing, listed);
        else if (str_is_one_of(word, known) && !value)
            LIST_ADD(alias->options, word);
        else if (str_is_one_of(str_format("%s=", name), known) && (value || i + 1 < words.count))
            add_with_value(alias, name, value ? value : words.items[++i]);
        else if (word[0] == '-' || value)
            LIST_ADD(alias->left_out, name);
        else if (i > 0 && may_hold_options(words.items[i - 1], start))
            LIST_ADD(alias->left_out, start);
    }
}

bool alias_has_options_of(const Alias *one, const Alias *other) {
    return str_eq(strings_join(one->options, " "), strings_join(other->options, " "));
}

static bool only_loosens(Strings options) {
    static const char loose[] =
        "--dangerously-*|--yolo|-y|--allow*|--add-dir|--include-directories";
    for (size_t i = 0; i < options.count; i++)
        if (options.items[i][0] == '-' && !glob_match_any(loose, options.items[i]) &&
            !(i + 1 < options.count &&
              str_is_one_of(options.items[i + 1], "danger-full-access bypassPermissions yolo")))
            return false;
    return true;
}

const char *alias_in_doubt(const Alias *alias) {
    for (const Alias *other = alias->earlier; other; other = other->earlier)
        if (other->options.count > 0 && !alias_has_options_of(alias, other))
            return other->place;
    return alias->is_sure || only_loosens(alias->options) ? NULL : alias->place;
}

const char *alias_value(const Alias *alias, const char *names) {
    const char *value = NULL;
    for (size_t i = 1; i < alias->options.count; i++)
        if (str_is_one_of(alias->options.items[i - 1], names))
            value = alias->options.items[i];
    return value;
}
