// The search for an alias through the start-up files of each shell.
#include "settings/alias.h"

#include "base/glob.h"
#include "base/path.h"
#include "base/words.h"
#include "io/input.h"
#include "os/os.h"
#include "settings/definitions.h"
#include "settings/shell_lines.h"

// Each shell's files, in the order in which it reads them. Of a folder's, only those that are named
// for their aliases are ours to read. A loop may take in .aliases, and ZDOTDIR need not be
// exported.
static const char *const shells[][2] = {
    {"bash", ".profile .bash_profile .aliases .bashrc .bash_aliases .bashrc.d/"},
    {"zsh", ".zshenv .zprofile .oh-my-zsh/custom/ .aliases .zsh_aliases .config/zsh/.zshrc .zshrc"},
    {"fish", "fish/conf.d/ fish/config.fish"},
};

typedef struct {
    const char *program, *known;
    Alias alias;
    bool sets_zdotdir;
} Search;

// Without the semicolon that ends its command.
static const char *up_to_end(const char *word) {
    return str_ends(word, ";") ? str_copy_n(word, strlen(word) - 1) : word;
}

static void take_alias(Search *search, const char *text, const char *place, bool is_sure) {
    Alias *alias = &search->alias, *earlier = alias->place ? NEW(Alias) : NULL;
    if (earlier)
        *earlier = *alias;
    *alias = (Alias){place, .function_place = alias->function_place, .earlier = earlier};
    Strings words = {0};
    if (words_split(up_to_end(text), &words))
        alias_sort_words(words, search->known, alias);
    alias->is_sure =
        is_sure || (earlier && earlier->is_sure && alias_has_options_of(alias, earlier));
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
    ShellFlow flow = {0};
    bool is_after_test = false;
    for (size_t next = 0; next < lines.count;) {
        const char *place = str_format("%s:%s", path, str_number((int64_t)next + 1));
        // To one who types the name, fish's abbreviation is an alias.
        const char *written = shell_take_line(lines, &next);
        const char *whole = str_replace(written, "abbr ", "alias ");
        const char *line = str_trim(whole), *test = str_copy_n(line, strcspn(line, "]&;"));
        bool always_runs =
            is_read && !flow.depth && !flow.end_tag && !flow.may_have_left && *whole == *line;
        bool is_test = always_runs && glob_match("* -[efrs] *alias*", test);
        shell_follow_flow(&flow, line);
        take_unalias(search, line);
        search->sets_zdotdir |= line[0] != '#' && str_ends(path, ".zshenv") &&
                                glob_match_any("ZDOTDIR=*|*[ {]ZDOTDIR[:=]*", line);
        Strings texts = shell_alias_texts(line, search->program);
        EACH (text, texts)
            take_alias(search, *text, place, always_runs && str_starts(line, "alias "));
        if (shell_starts_function(line, search->program))
            search->alias.function_place = place;
        const char *sourced = follows && glob_match_any(SHELL_ALIAS_FILES, line)
                                  ? shell_sourced_aliases(written)
                                  : NULL;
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
            strings_extend(&paths, definitions_in(path_normalize(path), SHELL_ALIAS_FILES, 0));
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
