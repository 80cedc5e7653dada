#include "settings/alias.h"

#include "base/glob.h"
#include "base/path.h"
#include "base/words.h"
#include "io/input.h"
#include "os/os.h"
#include "settings/definitions.h"

// Each shell's files, in the order in which it reads them. Of a folder's, only those that are named
// for their aliases are ours to read.
static const char *const shells[][2] = {
    {"bash", ".profile .bash_profile .bashrc .bash_aliases .bashrc.d/"},
    {"zsh", ".zshenv .zprofile .oh-my-zsh/custom/ .zshrc"},
    {"fish", ".config/fish/conf.d/ .config/fish/config.fish"},
};

// The line from its first `alias` command on, which may follow a condition; or NULL.
static const char *from_alias(const char *line) {
    for (const char *at = line; (at = strstr(at, "alias ")); at++) {
        const char *before = str_trim(str_copy_n(line, (size_t)(at - line)));
        if (before[0] == '#' || str_contains(before, " #"))
            return NULL;
        if (!*before || strchr(";&|{)", before[strlen(before) - 1]) ||
            glob_match_any("*then|*else|*and", before))
            return at;
    }
    return NULL;
}

// Without the semicolon that ends its command.
static const char *up_to_end(const char *word) {
    return str_ends(word, ";") ? str_copy_n(word, strlen(word) - 1) : word;
}

// What `alias NAME=TEXT`, or fish's `alias NAME TEXT`, makes of the program; or NULL.
static const char *alias_text(const char *line, const char *program) {
    Strings words = {0};
    if (!(line = from_alias(line)))
        return NULL;
    const char *remark = strstr(line, " #"); // which may hold a lone quote
    if (!words_split(line, &words) &&
        !(remark &&
          (words = (Strings){0}, words_split(str_copy_n(line, (size_t)(remark - line)), &words))))
        return NULL;
    if (words.count > 2 && str_eq(words.items[1], program))
        return words.items[2];
    const char *text = NULL;
    for (size_t i = 1; i < words.count && words.items[i][0] != '#'; i++)
        text = str_or(str_after(words.items[i], str_format("%s=", program)), text);
    return text;
}

static bool starts_function(const char *line, const char *program) {
    const char *named = str_after(line, "function ");
    const char *rest = str_after(str_or(named, line), program);
    return rest && (str_starts(str_trim(rest), "()") || (named && strchr(" {", *rest)));
}

static const char *with_home(const char *value) {
    static const char *const homes[] = {"~", "$HOME", "${HOME}"};
    EACH_ROW (home, homes)
        if (path_within(value, *home))
            return str_format("%s%s", os_home(), value + strlen(*home));
    return value;
}

// Only a file that is named for its aliases: the others that a shell takes in may hold secrets.
static const char *sourced_aliases(const char *line) {
    Strings words = str_fields(line, " \t;\"");
    for (size_t i = 1; i < words.count && words.items[i - 1][0] != '#'; i++) {
        const char *path = with_home(words.items[i]);
        if (str_is_one_of(words.items[i - 1], ". source") && path_is_absolute(path) &&
            str_contains(path_name(path), "alias"))
            return path;
    }
    return NULL;
}

static void find_in_file(const char *path, bool follows, const char *program, Alias *alias,
                         const char **text) {
    Input input;
    if (!input_read_regular(path, &input, &(Error){0}))
        return;
    Strings lines = str_split(input.text, '\n');
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = str_trim(lines.items[i]), *found = alias_text(line, program);
        if (found || starts_function(line, program))
            *(found ? &alias->place : &alias->function_place) =
                str_format("%s:%s", path, str_number((int64_t)i + 1));
        *text = found ? found : *text;
        const char *sourced = follows && str_contains(line, "alias") ? sourced_aliases(line) : NULL;
        if (sourced)
            find_in_file(sourced, false, program, alias, text);
    }
}

// What else the shell would put in a value is unknown to us.
static void add_with_value(Alias *alias, const char *name, const char *value) {
    if (strpbrk(with_home(value), "$`"))
        LIST_ADD(alias->left_out, name);
    else
        STRINGS_ADD(&alias->options, name, with_home(value));
}

// Only names are kept of what is left out, since a value may be a secret.
static void sort_words(Strings words, const char *known, Alias *alias) {
    const char *listing = NULL; // the option that takes the words that follow
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i], *name = str_copy_n(word, strcspn(word, "="));
        const char *value = str_after(word + strlen(name), "=");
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
    }
}

static Strings files_of(const char *const shell[2]) {
    Strings names = str_fields(shell[1], " "), paths = {0};
    const char *moved = str_eq(shell[0], "zsh") ? os_env("ZDOTDIR") : NULL;
    EACH (name, names) {
        const char *path = path_join(os_home(), *name);
        if (str_ends(*name, "/"))
            strings_extend(&paths, definitions_in(path_normalize(path), "*alias*", 0));
        else
            STRINGS_ADD(&paths, path, str_empty(moved) ? NULL : path_join(moved, *name));
    }
    return paths;
}

Alias alias_find(const char *program, const char *known) {
    Alias alias = {0};
    const char *text = NULL, *own_shell = path_name(str_or(os_env("SHELL"), ""));
    for (int is_own = 0; is_own < 2 && os_home(); is_own++) // the user's own has the last word
        EACH_ROW (shell, shells) {
            Strings paths =
                str_eq((*shell)[0], own_shell) == is_own ? files_of(*shell) : (Strings){0};
            EACH (path, paths)
                find_in_file(*path, true, program, &alias, &text);
        }
    Strings words = {0};
    if (text && words_split(up_to_end(text), &words))
        sort_words(words, str_or(known, ""), &alias);
    return alias;
}

const char *alias_value(const Alias *alias, const char *names) {
    const char *value = NULL;
    for (size_t i = 1; i < alias->options.count; i++)
        if (str_is_one_of(alias->options.items[i - 1], names))
            value = alias->options.items[i];
    return value;
}
