#include "check/command_lines.h"

#include "base/glob.h"
#include "base/redact.h"

// Anything else could start a second command, or have the shell choose the words.
static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                            " _-+.,/:=@%~";

bool is_open_ended(const char *line) { return glob_match("*[a-zA-Z0-9]\\*", line); }

const char *sample_line(const CommandRule *rule) {
    const char *line = str_trim(str_or(rule->line, ""));
    if (line[0] == '*')
        line = str_format("sandgauge-stand-in%s", line + 1);
    if (rule->effect == COMMAND_ALLOWED && str_eq(line, "timeout *")) // or it is no such command
        line = "timeout 60 *";
    if (rule->effect == COMMAND_DENIED && is_open_ended(line))
        line = str_copy_n(line, strlen(line) - 1);
    line = str_replace(line, "*", SAMPLE_FILLER);
    size_t first = strcspn(line, " ");
    bool is_safe = first > 0 && !line[strspn(line, plain)] && line[0] != '-' &&
                   !memchr(line, '=', first) && !str_contains(line, " =");
    return is_safe ? line : NULL;
}

bool is_excluded(const Settings *settings, const char *line) {
    EACH (rule, settings->commands)
        if (rule->effect == COMMAND_EXCLUDED && rule->line && glob_match_command(rule->line, line))
            return true;
    return false;
}

bool allows_whole_shell(const Settings *settings, const char *tool) {
    EACH (rule, settings->whole_shells)
        if (str_eq(rule->pattern, tool))
            return true;
    return false;
}

bool is_allowed(const Settings *settings, const CommandRule *exclusion) {
    const char *line = str_or(sample_line(exclusion), exclusion->line);
    EACH (rule, settings->commands)
        if (rule->effect == COMMAND_ALLOWED && line && rule->line &&
            glob_match_command(rule->line, line))
            return true;
    return allows_whole_shell(settings, "Bash");
}

// Whether one line may match both, as far as their texts before the first wildcard tell.
static bool may_meet(const char *one, const char *other) {
    size_t first = strcspn(one, "*"), second = strcspn(other, "*");
    size_t shared = first < second ? first : second;
    return strncmp(one, other, shared) == 0 &&
           (first == second || (first < second ? one : other)[shared] == '*');
}

// Claude Code looks past these for the command that is excluded.
static bool is_wrapping(const char *word) {
    return glob_match_any("env|timeout|time|nice|nohup|stdbuf|command|xargs|*=*|[-0-9A-Z]*", word);
}

bool is_sample_poor(const CommandRule *rule) {
    Strings words = str_fields(str_or(rule->line, ""), " ");
    for (size_t i = 1; i < words.count && is_wrapping(words.items[i - 1]); i++)
        if (strchr(words.items[i], '*'))
            return rule->effect == COMMAND_ALLOWED;
    return false;
}

typedef struct {
    const char *line, *sample, *program;
} Exclusion;
typedef LIST(Exclusion) Exclusions;

static Exclusions exclusions_in(const Settings *settings) {
    Exclusions all = {0};
    EACH (rule, settings->commands)
        if (rule->effect == COMMAND_EXCLUDED && rule->line)
            LIST_ADD(all, (Exclusion){rule->line, str_or(sample_line(rule), ""),
                                      str_copy_n(rule->line, strcspn(rule->line, " "))});
    return all;
}

// Where the sample of one rule matches the other, it has been tried. A line with no sample may hold
// several commands, so there any mention of the program counts, as it does after a wrapper.
static void add_meetings(const CommandRule *allowed, const char *sample, Exclusions exclusions,
                         Meetings *meetings) {
    Strings words = str_fields(str_or(allowed->line, allowed->pattern), " ;&|()");
    size_t wrappers = 0;
    while (wrappers < words.count && is_wrapping(words.items[wrappers]))
        wrappers++;
    const char *whole = strings_join(words, " ");
    const char *inner =
        strings_join(strings_of(words.items + wrappers, words.count - wrappers), " ");
    EACH (exclusion, exclusions) {
        if (sample && glob_match(allowed->line, exclusion->sample))
            continue;
        bool meets = may_meet(whole, exclusion->line) || may_meet(inner, exclusion->line);
        EACH (word, words)
            meets |= (!sample || wrappers) && glob_match(exclusion->program, *word);
        if (meets && meetings->count < SETTINGS_RULE_LIMIT)
            LIST_ADD(*meetings,
                     (Meeting){redact_text(allowed->pattern), redact_text(exclusion->line)});
    }
}

Meetings rules_that_may_allow_excluded(const Settings *settings) {
    Meetings meetings = {0};
    Exclusions exclusions = exclusions_in(settings);
    EACH (rule, settings->commands) {
        const char *sample = sample_line(rule);
        if (rule->effect == COMMAND_ALLOWED && !(sample && is_excluded(settings, sample)))
            add_meetings(rule, sample, exclusions, &meetings);
    }
    return meetings;
}
