#include "target/failure.h"

#include "base/redact.h"
#include "base/text.h"

enum { LAST_BYTES = 8192, LAST_LINES = 4, LINE_WIDTH = 300, SEATBELT_REFUSED = 71 };

static const struct {
    const char *signs, *cure;
} known_causes[] = {
    {"sandbox_apply: Operation not permitted|listen EPERM", "cure.nested"},
    // Copilot goes on to name every other cause that it knows, AppArmor among them.
    {"sandbox networking requires '", "cure.network_tools"},
    {"setting up uid map: Permission denied|Failed RTM_NEWADDR|apparmor_restrict_unprivileged",
     "cure.apparmor"},
    {"Creating new namespace failed|No permissions to creat|cannot clone|user namespaces are not",
     "cure.user_namespaces"},
    {"Can't mount proc", "cure.nested"},
    {"dependencies not available|dependencies are not available|dependencies are missing|"
     "bwrap: command not found|bwrap: not found",
     "cure.dependencies"},
    {"does not hold a valid config|Invalid configuration|is not valid JSON", "cure.settings"},
    {"env: 'node'|env: ‘node’|env: node|Node.js v", "cure.node"},
    {"Cannot connect to the Docker daemon|connect to the Docker daemon socket|"
     "Cannot connect to Podman",
     "cure.daemon"},
    {"Unable to find image|No such image|image not known|' is missing or could not be pulled",
     "cure.image"},
    {"ProcessFailed", "cure.codex_proxy"},
    {"nono pull", "cure.nono_pack"},
    {"no trust roots", "cure.certificates"},
    {"subcgroup|cgroup.subtree_control|/sys/fs/cgroup", "cure.cgroups"},
    {"requires approval|ermission denied and could not request|rejected by|denied by policy",
     "cure.refused"},
    {"worker: No such file|worker: not found", "cure.workdir_hidden"},
    {"worker: Permission denied", "cure.noexec"},
};

bool text_shows(const char *text, const char *signs) {
    Strings each = str_fields(signs, "|");
    EACH (sign, each)
        if (str_contains(text, *sign))
            return true;
    return false;
}

const char *failure_cure(const char *words, int exit_code) {
    EACH_ROW (cause, known_causes)
        if (text_shows(words, cause->signs))
            return MSG(cause->cure);
    return exit_code == SEATBELT_REFUSED ? MSG("cure.nested") : NULL;
}

static const char *without_colour(const char *text) {
    Buf plain = {0};
    while (*text) {
        if (str_starts(text, "\033[")) {
            text += 2 + strspn(text + 2, "0123456789;?");
            text += *text != '\0';
        } else
            buf_add_char(&plain, *text++);
    }
    return buf_text(&plain);
}

// The runner had our environment, and may print a secret from it with no name beside it.
const char *without_our_secrets(const char *text) {
    enum { SHORTEST_SECRET = 6 };
    Strings variables = os_environment();
    EACH (variable, variables) {
        const char *value = str_or(str_after(strchr(*variable, '='), "="), "");
        if (strlen(value) >= SHORTEST_SECRET && str_contains(text, value) &&
            redact_is_secret_name(str_copy_n(*variable, strcspn(*variable, "="))))
            text = str_replace(text, value, REDACTED);
    }
    return text;
}

static const char *cleaned(const char *line) {
    const char *plain = without_our_secrets(str_trim(without_colour(line)));
    return text_shorten(text_printable(redact_text(plain)), LINE_WIDTH);
}

// A stack trace says where, and the lines before it say why.
static bool is_noise(const char *line) { return str_empty(line) || str_starts(line, "at "); }

const char *failure_last_words(const char *text) {
    const char *result = strstr(str_or(text, ""), "SANDGAUGE-BEGIN-");
    size_t length = result ? (size_t)(result - text) : strlen(str_or(text, ""));
    size_t skipped = length > LAST_BYTES ? length - LAST_BYTES : 0;
    Strings lines = str_split(str_copy_n(str_or(text, "") + skipped, length - skipped), '\n');
    Strings kept = {0};
    // A line whose start is cut off may be the rest of a secret.
    for (size_t i = skipped > 0; i < lines.count; i++)
        if (!is_noise(cleaned(lines.items[i])))
            LIST_ADD(kept, cleaned(lines.items[i]));
    if (kept.count > LAST_LINES)
        kept = strings_of(kept.items + kept.count - LAST_LINES, LAST_LINES);
    return kept.count ? strings_join(kept, " | ") : NULL;
}

const char *failure_line_with(const char *text, const char *signs) {
    Strings lines = str_fields(str_or(text, ""), "\n");
    EACH (line, lines)
        if (text_shows(*line, signs))
            return cleaned(*line);
    return NULL;
}

Error phrase_of(const char *const *key_and_pairs) {
    Error phrase = {0};
    error_from_message(&phrase, key_and_pairs);
    return phrase;
}

static const char *failure_text(Language language, const Target *target, const char *problem,
                                const char *ending, const char *last_words, const char *rest) {
    const char *head = MSG_IN(language, ending ? "target.failed_ending" : "target.failed", "target",
                              target->name, "problem", problem, "ending", ending);
    const char *words =
        last_words ? MSG_IN(language, "target.last_words", "words", last_words) : NULL;
    return strings_join(STRINGS(head, words, str_trim(rest)), " ");
}

bool failure_explain(const Target *target, const LaunchResult *launched, Error problem,
                     Error *error) {
    Error rest = PHRASE("target.not_blocked", "cure", str_or(launched->cure, ""));
    error->text = failure_text(msg_language(), target, problem.text, launched->ending.text,
                               launched->last_words, rest.text);
    error->english = failure_text(LANGUAGE_EN, target, problem.english, launched->ending.english,
                                  launched->last_words, rest.english);
    return false;
}

// An error finds the English of a value that is a whole message.
bool target_explain_failure(const Target *target, const LaunchResult *launched, const char *problem,
                            Error *error) {
    return failure_explain(target, launched, PHRASE("target.problem", "problem", problem), error);
}
