#include "settings/alias.h"

#include "base/glob.h"
#include "base/path.h"
#include "base/words.h"
#include "io/input.h"
#include "os/os.h"
#include "settings/definitions.h"

// Each shell's files, in the order in which it reads them. Of a folder's, only those that are named
// for their aliases are ours to read. A loop may take in .aliases, and ZDOTDIR need not be
// exported.
static const char *const shells[][2] = {
    {"bash", ".profile .bash_profile .aliases .bashrc .bash_aliases .bashrc.d/"},
    {"zsh", ".zshenv .zprofile .oh-my-zsh/custom/ .aliases .zsh_aliases .config/zsh/.zshrc .zshrc"},
    {"fish", "fish/conf.d/ fish/config.fish"},
};
static const char alias_files[] = "*alias*|*abbr*";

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

// The words from `first` to the end of their command.
static const char *rest_of_command(Strings words, size_t first) {
    size_t end = first + 1;
    while (end < words.count && words.items[end][0] != '#' && !str_ends(words.items[end - 1], ";"))
        end++;
    return strings_join(strings_of(words.items + first, end - first), " ");
}

// What each `alias NAME=TEXT`, or fish's `alias NAME TEXT...`, makes of the program.
static Strings alias_texts(const char *line, const char *program) {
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

// A path may start with $NAME, ${NAME} or ${NAME:-DEFAULT}.
static const char *with_variable(const char *path) {
    if (path[0] != '$')
        return with_home(path);
    bool has_braces = path[1] == '{' && strchr(path, '}');
    size_t end = strcspn(path, has_braces ? "}" : "/");
    const char *inner = str_copy_n(path, end) + 1 + has_braces;
    size_t length = strcspn(inner, ":");
    const char *name = str_copy_n(inner, length);
    const char *value = str_eq(name, "HOME") ? os_home() : os_env(name);
    if (str_empty(value))
        value = with_home(str_or(str_after(inner + length, ":-"), "."));
    return str_format("%s%s", value, path + end + has_braces);
}

// Only a file that is named for its aliases: the others that a shell takes in may hold secrets.
static const char *sourced_aliases(const char *line) {
    Strings words = str_fields(line, " \t;\"");
    for (size_t i = 1; i < words.count && words.items[i - 1][0] != '#'; i++) {
        const char *path = with_variable(words.items[i]);
        if (str_is_one_of(words.items[i - 1], ". source") && path_is_absolute(path) &&
            glob_match_any(alias_files, path_name(path)))
            return path;
    }
    return NULL;
}

// What else the shell would put in a value is unknown to us.
static void add_with_value(Alias *alias, const char *name, const char *value) {
    if (strpbrk(with_home(value), "$`"))
        LIST_ADD(alias->left_out, name);
    else
        STRINGS_ADD(&alias->options, name, with_home(value));
}

// As in `codex $FLAGS`. A path is no option, and nor is the value of a model or a prompt.
static bool may_hold_options(const char *before, const char *start) {
    return glob_match_any(strchr(start, '/') ? "$(*|`*" : "$*|`*", start) &&
           !str_is_one_of(start, "$@ $* $argv") &&
           !glob_match_any("-m|--*model|--*prompt*|--mcp-config|--effort|--name", before);
}

// Only names are kept of what is left out, since a value may be a secret.
static void sort_words(Strings words, const char *known, Alias *alias) {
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

typedef struct {
    const char *program, *known;
    Alias alias;
    bool sets_zdotdir;
} Search;

static bool have_same_options(const Alias *one, const Alias *other) {
    return str_eq(strings_join(one->options, " "), strings_join(other->options, " "));
}

static void take_alias(Search *search, const char *text, const char *place, bool is_sure) {
    Alias *alias = &search->alias, *earlier = alias->place ? NEW(Alias) : NULL;
    if (earlier)
        *earlier = *alias;
    *alias = (Alias){place, .function_place = alias->function_place, .earlier = earlier};
    Strings words = {0};
    if (words_split(up_to_end(text), &words))
        sort_words(words, search->known, alias);
    alias->is_sure = is_sure || (earlier && earlier->is_sure && have_same_options(alias, earlier));
}

// What may keep a file's next line from running.
typedef struct {
    int depth;           // of blocks, such as an `if` or a function
    const char *opener;  // the first line of the outermost
    const char *end_tag; // of a here-document, or NULL
    bool may_have_left;
} Flow;

// A `return` is harmless in a function, or where it turns away a shell that is not interactive.
static void follow_flow(Flow *flow, const char *line) {
    static const char harmless[] = "{*|*()*|function *|*$-*|*PS1*|*interactive*";
    if (flow->end_tag) {
        flow->end_tag = str_eq(line, flow->end_tag) ? NULL : flow->end_tag;
        return;
    }
    flow->opener = flow->depth ? flow->opener : line;
    Strings words = str_fields(line, " \t;");
    for (size_t i = 0; i < words.count && words.items[i][0] != '#'; i++) {
        const char *word = words.items[i];
        flow->depth += glob_match_any(i ? "*{" : "*{|if|case|switch|for|while", word);
        bool is_command = i == 0 || glob_match_any("*; end*|*; done*|*;end*|*;done*", line);
        flow->depth -=
            flow->depth > 0 && str_is_one_of(word, is_command ? "} fi esac end done" : "} fi esac");
        flow->may_have_left |=
            str_is_one_of(word, "return exit") && !glob_match_any(harmless, flow->opener);
        if (str_starts(word, "<<") && word[2] != '<') {
            Strings tags = str_fields(strstr(line, word), "<- '\"\\");
            flow->end_tag = tags.count ? tags.items[0] : NULL;
        }
    }
}

// The next line, with those that continue it.
static const char *take_line(Strings lines, size_t *next) {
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

static void take_unalias(Search *search, const char *line) {
    const char *names = line[0] == '#' ? NULL : strstr(line, "unalias ");
    names = glob_match_any("*alias -e *|*alias --erase *", line) ? line : names;
    if (str_contains(names, " -a") || str_contains(names, search->program))
        search->alias.is_sure = false;
}

// `is_read` if the user's shell always reads the file. A test that a file of aliases is there is no
// condition for reading it.
static void find_in_file(Search *search, const char *path, bool follows, bool is_read) {
    Input input;
    if (!input_read_regular(path, &input, &(Error){0}))
        return;
    Strings lines = str_split(input.text, '\n');
    Flow flow = {0};
    bool is_after_test = false;
    for (size_t next = 0; next < lines.count;) {
        const char *place = str_format("%s:%s", path, str_number((int64_t)next + 1));
        // To one who types the name, fish's abbreviation is an alias.
        const char *written = take_line(lines, &next);
        const char *whole = str_replace(written, "abbr ", "alias ");
        const char *line = str_trim(whole), *test = str_copy_n(line, strcspn(line, "]&;"));
        bool always_runs =
            is_read && !flow.depth && !flow.end_tag && !flow.may_have_left && *whole == *line;
        bool is_test = always_runs && glob_match("* -[efrs] *alias*", test);
        follow_flow(&flow, line);
        take_unalias(search, line);
        search->sets_zdotdir |= line[0] != '#' && str_ends(path, ".zshenv") &&
                                glob_match_any("ZDOTDIR=*|*[ {]ZDOTDIR[:=]*", line);
        Strings texts = alias_texts(line, search->program);
        EACH (text, texts)
            take_alias(search, *text, place, always_runs && str_starts(line, "alias "));
        if (starts_function(line, search->program))
            search->alias.function_place = place;
        const char *sourced =
            follows && glob_match_any(alias_files, line) ? sourced_aliases(written) : NULL;
        if (sourced)
            find_in_file(search, sourced, false,
                         is_test || ((always_runs || is_after_test) &&
                                     glob_match_any(". *|source *", line)));
        is_after_test = is_test;
    }
}

static const char *config_folder(void) {
    const char *moved = os_env("XDG_CONFIG_HOME");
    return str_empty(moved) ? path_join(os_home(), ".config") : moved;
}

static Strings files_of(const char *const shell[2]) {
    Strings names = str_fields(shell[1], " "), paths = {0};
    const char *moved = str_eq(shell[0], "zsh") ? os_env("ZDOTDIR") : NULL;
    EACH (name, names) {
        const char *path = path_join(str_eq(shell[0], "fish") ? config_folder() : os_home(), *name);
        if (str_ends(*name, "/"))
            strings_extend(&paths, definitions_in(path_normalize(path), alias_files, 0));
        else
            STRINGS_ADD(&paths, path, str_empty(moved) ? NULL : path_join(moved, *name));
    }
    return paths;
}

// Where .zshenv sets a ZDOTDIR that we are not handed, any .zshrc may be a stale one.
static bool is_zshrc_in_use(const Search *search, const char *path) {
    const char *folder = str_or(os_env("ZDOTDIR"), search->sets_zdotdir ? NULL : os_home());
    return folder && str_eq(path, path_join(folder, ".zshrc"));
}

// Only a login shell reads a profile, and none reads a file of aliases unless it is told to.
static void find_in_shell(Search *search, const char *const shell[2], bool is_own) {
    Strings paths = files_of(shell);
    EACH (path, paths)
        find_in_file(search, *path, true,
                     is_own && !glob_match_any("*profile|*alias*|*abbr*", path_name(*path)) &&
                         (!str_ends(*path, ".zshrc") || is_zshrc_in_use(search, *path)));
    if (str_eq(shell[0], "fish")) // where `alias --save` writes
        find_in_file(search,
                     str_format("%s/fish/functions/%s.fish", config_folder(), search->program),
                     false, false);
}

// Another shell's alias counts only if the user's own shell has none.
Alias alias_find(const char *program, const char *known) {
    Search own = {program, str_or(known, "")}, others = own;
    const char *own_shell = path_name(str_or(os_env("SHELL"), ""));
    if (os_home())
        EACH_ROW (shell, shells) {
            bool is_own =
                str_eq((*shell)[0], own_shell) || !str_is_one_of(own_shell, "bash zsh fish");
            find_in_shell(is_own ? &own : &others, *shell, is_own);
        }
    Alias alias = own.alias.place ? own.alias : others.alias;
    alias.function_place = str_or(own.alias.function_place, others.alias.function_place);
    return alias;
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
        if (other->options.count > 0 && !have_same_options(alias, other))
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
