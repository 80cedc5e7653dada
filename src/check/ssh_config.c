#include "check/ssh_config.h"

#include "base/glob.h"
#include "base/path.h"
#include "base/words.h"
#include "check/config_lines.h"
#include "check/walk.h"
#include "os/os.h"
#include "settings/shell_lines.h"

enum { MOST_CONFIG_FILES = 1024 };

// What ssh fills in for each host becomes a wildcard.
static const char *pattern_of(const char *value, const char *home, bool is_glob) {
    bool is_in_home = *value == '~' || str_starts(value, "%d/");
    const char *rest = shell_with_variables(value + (is_in_home ? strcspn(value, "/") : 0));
    Buf pattern = {0};
    buf_add(&pattern, is_in_home ? glob_escape(home) : "");
    for (const char *at = is_glob ? rest : glob_escape(rest); *at; at++) {
        bool is_token = *at == '%' && at[1];
        buf_add_char(&pattern, (char)(is_token ? '*' : *at));
        at += is_token;
    }
    return buf_text(&pattern);
}

static bool is_one_config(const char *line) {
    Strings words = {0};
    return words_split(line, &words) && words.count == 2 &&
           str_contains(path_name(words.items[1]), "conf") && !glob_has_wildcard(words.items[1]);
}

// The options of git's command, as lines of configuration.
static void add_command(SshConfig *ssh, const GitConfig *git) {
    static const char *const options[][2] = {{"-i", "IdentityFile"}, {"-F", "Include"}, {"-o"}};
    Strings words = {0};
    EACH (command, git->ssh_commands)
        words_split(*command, &words);
    words_split(str_or(os_env("GIT_SSH_COMMAND"), ""), &words);
    for (size_t i = 0; i < words.count; i++)
        EACH_ROW (option, options) {
            const char *value = str_after(words.items[i], (*option)[0]);
            value = value && !*value && i + 1 < words.count ? words.items[i + 1] : value;
            const char *line = value && (*option)[1]
                                   ? str_format("%s %s", (*option)[1], words_quote(value))
                                   : value;
            // A sandbox may have written the command, and must not have us read a key.
            if (line && (!str_starts(str_lower(str_trim(line)), "include") || is_one_config(line)))
                LIST_ADD(ssh->lines, line);
            else if (line)
                ssh->unread = "ssh -F";
        }
}

// A relative name is sought in ~/.ssh, and a plain one in `top` too, unless that is NULL.
static Strings patterns_in(Strings lines, const char *keyword, const char *home, const char *top,
                           const char **unread) {
    Strings patterns = {0};
    EACH (line, lines) {
        const char *start = *line + strspn(*line, " \t");
        size_t length = strcspn(start, " \t=");
        Strings words = {0};
        if (str_eq_fold(str_copy_n(start, length), keyword))
            words_split(start + length + strspn(start + length, " \t="), &words);
        EACH (word, words) {
            if (names_other_home(*word)) {
                *unread = *word;
                continue;
            }
            const char *pattern = pattern_of(*word, home, str_eq(keyword, "Include"));
            LIST_ADD(patterns, path_as_typed(pattern, NULL, path_join(glob_escape(home), ".ssh")));
            if (top && !path_is_absolute(pattern) && !glob_has_wildcard(pattern))
                LIST_ADD(patterns, path_normalize(path_join(glob_escape(top), pattern)));
        }
    }
    return patterns;
}

static void add_included(SshConfig *ssh, Strings lines, const char *home) {
    Strings patterns = patterns_in(lines, "Include", home, NULL, &ssh->unread);
    Strings included = paths_matching(patterns, &ssh->unread);
    EACH (file, included)
        if (ssh->files.count < MOST_CONFIG_FILES)
            strings_add_once(&ssh->files, *file);
        else
            ssh->unread = *file;
}

SshConfig ssh_config(const GitConfig *git, const char *home) {
    SshConfig ssh = {STRINGS(path_join(home, ".ssh/config")),
                     .unread =
                         git->is_unknown || git->hides_ssh_command ? "core.sshCommand" : NULL};
    add_command(&ssh, git);
    add_included(&ssh, ssh.lines, home);
    EACH (key, git->signing_keys)
        LIST_ADD(ssh.lines, str_format("IdentityFile %s", words_quote(*key)));
    for (size_t next = 0; next < ssh.files.count; next++) {
        Strings lines = config_lines(ssh.files.items[next]);
        add_included(&ssh, lines, home);
        strings_extend(&ssh.lines, lines);
    }
    return ssh;
}

static Strings ssh_patterns(const Surroundings *around, const char *keyword) {
    *around->cut_short = str_or(*around->cut_short, around->ssh.unread);
    return patterns_in(around->ssh.lines, keyword, around->home, around->repository.top,
                       around->cut_short);
}

// Whoever names a public key has the private one beside it, or in an agent.
static Strings ssh_key_patterns(const Surroundings *around) {
    Strings patterns = ssh_patterns(around, "IdentityFile");
    EACH (pattern, patterns)
        if (str_ends(*pattern, ".pub"))
            *pattern = str_copy_n(*pattern, strlen(*pattern) - strlen(".pub"));
    return patterns;
}

Strings ssh_keys(const Surroundings *around) {
    return paths_matching(ssh_key_patterns(around), around->cut_short);
}

Strings ssh_named_keys(const Surroundings *around) {
    Strings patterns = ssh_key_patterns(around), plain = {0};
    EACH (pattern, patterns)
        STRINGS_ADD(&plain, glob_has_wildcard(*pattern) ? NULL : *pattern);
    return paths_matching(plain, around->cut_short);
}

Strings ssh_agents(const Surroundings *around) {
    return paths_matching(ssh_patterns(around, "IdentityAgent"), around->cut_short);
}
