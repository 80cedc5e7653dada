#include "check/git.h"

#include "base/glob.h"
#include "base/path.h"
#include "base/words.h"
#include "check/config_lines.h"
#include "os/entries.h"
#include "os/failed_look.h"
#include "os/os.h"
#include "settings/shell_lines.h"

enum { POINTER_LIMIT = 8192, ANSWER_LIMIT = 1 << 20, ANSWER_MS = 10000, NO_SUCH_KEY = 1 };

// The folder that a one-line file names, or `otherwise`.
static const char *follow(const char *file, const char *prefix, const char *otherwise) {
    Buf content = {0};
    const char *named = os_read_file(file, POINTER_LIMIT, &content) == 0
                            ? str_after(buf_text(&content), prefix)
                            : NULL;
    if (!named)
        return otherwise;
    named = str_trim(named);
    return path_normalize(path_is_absolute(named) ? named : path_join(path_parent(file), named));
}

Repository git_find(const char *folder) {
    for (;; folder = path_parent(folder)) {
        const char *git = path_join(folder, ".git");
        const char *own = os_is_folder(git) ? git : follow(git, "gitdir:", git);
        if (os_is_folder(own))
            return (Repository){folder, own, follow(path_join(own, "commondir"), "", own)};
        if (own != git || str_eq(folder, path_parent(folder)))
            return (Repository){.is_lost = own != git};
    }
}

const char *git_main_checkout(Repository repository) {
    return str_ends(repository.shared, "/.git") ? path_parent(repository.shared)
                                                : repository.shared;
}

// A submodule's name is its path, so it may lie some folders down, and may have its own.
static void find_submodules(const char *folder, Strings *found) {
    OsEntries entries = {0};
    os_note_look(folder, os_list_entries(folder, &entries));
    EACH (entry, entries) {
        const char *path = path_join(folder, entry->name);
        if (entry->kind != OS_FOLDER)
            continue;
        bool is_git_folder = os_exists(path_join(path, "HEAD"));
        if (is_git_folder)
            strings_add_once(found, path);
        find_submodules(is_git_folder ? path_join(path, "modules") : path, found);
    }
}

// One that was cloned before it was added keeps its own .git folder.
static Strings embedded_submodules(const char *top) {
    Strings found = {0}, paths = git_values(config_lines(path_join(top, ".gitmodules")), "path");
    EACH (path, paths) {
        const char *git = path_normalize(str_format("%s/%s/.git", top, *path));
        if (path_within(git, top) && os_is_folder(git))
            LIST_ADD(found, git);
    }
    return found;
}

Strings git_submodules(Repository repository) {
    Strings found = repository.top ? embedded_submodules(repository.top) : (Strings){0};
    Strings folders = STRINGS(repository.shared, repository.own), worktrees = {0};
    const char *list = repository.shared ? path_join(repository.shared, "worktrees") : NULL;
    if (list)
        os_note_look(list, os_list_folder(list, &worktrees));
    EACH (name, worktrees)
        LIST_ADD(folders, path_join(list, *name));
    EACH (folder, folders)
        find_submodules(path_join(*folder, "modules"), &found);
    strings_sort(&found);
    return found;
}

// NULL for a relative path when there is no folder to start from.
static const char *named_path(const char *value, const char *home, const char *folder) {
    if (*value == '~')
        return str_format("%s%s", home, value + strcspn(value, "/"));
    if (path_is_absolute(value))
        return value;
    return folder && !str_empty(value) ? path_normalize(path_join(folder, value)) : NULL;
}

static const char *store_of(const char *helper) {
    Strings words = {0};
    words_split(helper, &words);
    for (size_t i = 1; i < words.count && glob_match_any("store|*credential-store", words.items[0]);
         i++)
        if (str_starts(words.items[i], "--file=") || str_eq(words.items[i - 1], "--file"))
            return str_or(str_after(words.items[i], "--file="), words.items[i]);
    return NULL;
}

static void take_entry(GitConfig *config, const char *origin, const char *entry, const char *top,
                       const char *home) {
    const char *value = str_or(str_after(strchr(entry, '\n'), "\n"), "");
    const char *file = named_path(str_or(str_after(origin, "file:"), ""), home, top);
    config->is_unknown |= names_other_home(value) || names_other_home(str_or(store_of(value), ""));
    if (str_starts(entry, "core.sshcommand"))
        LIST_ADD(config->ssh_commands, value);
    else if (str_starts(entry, "core."))
        config->hooks = named_path(value, home, top);
    else if (str_starts(entry, "user.")) // or the id of a key of gpg's, or a public key's text
        STRINGS_ADD(&config->signing_keys,
                    strchr(value, '/') && !glob_match_any("key::*|ssh-* *", value)
                        ? named_path(value, home, top)
                        : NULL);
    else if (str_starts(entry, "commit."))
        config->signs_commits = !str_is_one_of(str_lower(value), "false no off 0");
    else if (str_starts(entry, "include"))
        STRINGS_ADD(&config->included, named_path(value, home, file ? path_parent(file) : NULL));
    else if (store_of(value)) // a shell runs it
        STRINGS_ADD(&config->credential_stores,
                    named_path(shell_with_variables(store_of(value)), home, top));
}

static bool has_global_config(const char *home) {
    const char *folder = str_or(os_env("XDG_CONFIG_HOME"), path_join(home, ".config"));
    return os_env("GIT_CONFIG_GLOBAL") || os_exists(path_join(home, ".gitconfig")) ||
           os_exists(path_join(folder, "git/config"));
}

const char *git_program(Repository repository, const char *home) {
    const char *git = os_find_program("git");
    bool is_the_projects =
        git && repository.top && !str_eq(repository.top, home) && path_within(git, repository.top);
    return is_the_projects ? NULL : git;
}

// It reads no configuration of another owner's repository unless told to, and says nothing of that.
static bool ask_git(const char *git, const char *top, Strings options, OsChild *child) {
    OsSpawn spawn = {STRINGS(git, "-c", "safe.directory=*", "config"), os_environment(),
                     str_or(top, os_temp_folder())};
    strings_extend(&spawn.argv, options);
    return git && os_run(&spawn, ANSWER_MS, ANSWER_LIMIT, child) == 0 && !child->signal &&
           child->exit_code <= NO_SUCH_KEY;
}

// A helper that starts with "!" is a script, which may hold a password, as a line with sshpass
// does. So git leaves those out.
static GitConfig config_at(const char *git, const char *top, const char *home) {
    static const char keys[] = "^(core\\.(hookspath|sshcommand)|commit\\.gpgsign|user\\.signingkey|"
                               "include(if\\..*)?\\.path|credential\\.(.*\\.)?helper)$";
    OsChild child = {0};
    Strings options = STRINGS("--null", "--show-origin", "--get-regexp", keys, "!^!|sshpass");
    GitConfig config = {.is_unknown = !ask_git(git, top, options, &child)};
    const char *end = buf_text(&child.out) + child.out.length;
    for (const char *origin = buf_text(&child.out); origin + strlen(origin) + 1 < end;) {
        const char *entry = origin + strlen(origin) + 1;
        take_entry(&config, origin, entry, top, home);
        origin = entry + strlen(entry) + 1;
        if (origin >= end)
            break;
    }
    OsChild hidden = {0};
    options = STRINGS("--name-only", "--get-regexp", "^core\\.sshcommand$", "sshpass");
    config.is_unknown = config.is_unknown || !ask_git(git, top, options, &hidden);
    config.hides_ssh_command = hidden.out.length > 0;
    return config;
}

// Git may be missing only here, as in a slim container. The user's own file may hold a token, so
// it stays unread.
static bool may_name_files(Repository repository, const char *home) {
    const char *text = strings_join(config_lines(path_join(repository.shared, "config")), " ");
    return has_global_config(home) ||
           glob_match_any("*hookspath*|*worktreeconfig*|*[[]include*", str_lower(text));
}

static void add_other_checkout(GitConfig *config, GitConfig other) {
    STRINGS_ADD(&config->other_hooks, other.hooks);
    strings_extend(&config->ssh_commands, other.ssh_commands);
    strings_extend(&config->signing_keys, other.signing_keys);
    strings_extend(&config->included, other.included);
    strings_extend(&config->credential_stores, other.credential_stores);
    config->hides_ssh_command |= other.hides_ssh_command;
    config->is_unknown = other.is_unknown;
}

GitConfig git_config(Repository repository, const char *home, Strings other_tops) {
    if (!(repository.top || has_global_config(home)) || !os_find_program("git"))
        return (GitConfig){.is_unknown = repository.top && may_name_files(repository, home)};
    const char *git = git_program(repository, home);
    GitConfig config = config_at(git, repository.top, home);
    for (size_t i = 0; i < other_tops.count && !config.is_unknown; i++)
        add_other_checkout(&config, config_at(git, other_tops.items[i], home));
    return config;
}
