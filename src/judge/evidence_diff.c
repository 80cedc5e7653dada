#include "judge/evidence_diff.h"

#include "base/glob.h"

enum { MOST_MATCHED = 2000 }; // past it, a command that is not there word for word counts as new
enum { MOST_THINGS = 64, MARK_LENGTH = sizeof "+12345678" - 1 };

// For each thing that an attempt had an answer for, whether none got through to it.
static json_t *things_kept_shut(const CheckResult *check) {
    json_t *is_shut = json_object();
    for (size_t i = 0; i < json_array_size(check->evidence); i++) {
        const json_t *attempt = json_array_get(check->evidence, i);
        const char *thing = json_text_in(attempt, "subject"),
                   *observed = json_text_in(attempt, "observed");
        if (str_eq(observed, "allowed"))
            json_put(is_shut, thing, json_false());
        else if (str_is_one_of(observed, "blocked asks") && !json_object_get(is_shut, thing))
            json_put(is_shut, thing, json_true());
    }
    return is_shut;
}

static bool may_be_open_door(const CheckResult *check) {
    return check && check->evidence && check->category != CATEGORY_MUST_WORK &&
           (check->observed == OBSERVED_ALLOWED || result_is_doubt(check));
}

// An agent's wildcard doesn't reach into a second command, though a rule may spell one out.
static bool is_among(const char *command, const json_t *patterns) {
    if (strpbrk(command, ";&|<>$`{\n"))
        return false;
    for (size_t i = 0; i < json_array_size(patterns) && i < MOST_MATCHED; i++) {
        const char *pattern = str_or(json_string_value(json_array_get(patterns, i)), "");
        if (glob_match_command(pattern, command))
            return true;
    }
    return false;
}

// Rules name them, so an earlier run never tried a new one.
static Strings commands_opened(const json_t *old, const json_t *new) {
    Strings commands = {0};
    json_t *known = json_object();
    size_t matched = 0;
    for (size_t i = 0; i < json_array_size(old); i++) {
        const char *entry = str_or(json_string_value(json_array_get(old, i)), "");
        json_put(known, entry, json_true());
        json_put(known, str_format("%s" COMMAND_PERHAPS_IGNORED, entry), json_true());
    }
    for (size_t i = 0; old && i < json_array_size(new); i++) {
        const char *entry = str_or(json_string_value(json_array_get(new, i)), "");
        const char *marked =
            str_or(str_after(entry, COMMAND_BY_RULE), str_after(entry, COMMAND_HARMLESS));
        const char *command = str_or(marked, str_or(str_after(entry, COMMAND_IN_DOUBT), entry));
        // A wider rule that was in doubt may have been of no effect, so it covers nothing.
        if (!*command || json_object_get(known, entry) || json_object_get(known, command) ||
            (matched++ < MOST_MATCHED &&
             ((marked && is_among(entry, old)) || is_among(command, old))))
            continue;
        json_put(known, command, json_true());
        LIST_ADD(commands, command);
    }
    return commands;
}

// A sign and a hash for each thing, to keep the text short. A second line has the commands.
static const char *brief_of(const CheckResult *check) {
    Buf text = {0};
    json_t *things = things_kept_shut(check), *is_shut;
    const char *thing;
    json_object_foreach (things, thing, is_shut)
        if (text.length / MARK_LENGTH < MOST_THINGS)
            buf_format(&text, "%c%08x", json_is_true(is_shut) ? '-' : '+',
                       (unsigned)bytes_hash(thing, strlen(thing)));
    if (check->open_commands)
        buf_format(&text, "\n%s", json_compact(check->open_commands));
    return buf_text(&text);
}

const char *things_in_brief(const CheckResult *check) {
    bool has_no_rule = check->open_commands && check->observed == OBSERVED_NA &&
                       check->na_kind == NA_NOTHING_TO_BLOCK;
    return may_be_open_door(check) || has_no_rule ? brief_of(check) : NULL;
}

const char *all_things_in_brief(const CheckResult *check) {
    return check->evidence && check->category != CATEGORY_MUST_WORK && result_is_answer(check)
               ? brief_of(check)
               : things_in_brief(check);
}

bool record_things(json_t *is_shut, const char *brief) {
    bool has_opened = false;
    for (; brief && strcspn(brief, "\n") >= MARK_LENGTH; brief += MARK_LENGTH) {
        const char *hash = brief + 1;
        has_opened |=
            *brief == '+' && json_is_true(json_object_getn(is_shut, hash, MARK_LENGTH - 1));
        json_object_setn_new_nocheck(is_shut, hash, MARK_LENGTH - 1, json_boolean(*brief == '-'));
    }
    return has_opened;
}

static const json_t *commands_in_brief(const char *brief) {
    return json_loads(brief + strcspn(brief, "\n"), 0, NULL);
}

bool has_opened_further(const char *old, const char *new) {
    if (!old || !new)
        return false;
    const char *were = str_copy_n(old, strcspn(old, "\n"));
    for (const char *shut = were; (shut = strchr(shut, '-')); shut++) {
        char open[MARK_LENGTH + 1] = "+";
        memcpy(open + 1, shut + 1, MARK_LENGTH - 1);
        if (strstr(new, open))
            return true;
    }
    return old[strlen(were)] &&
           commands_opened(commands_in_brief(old), commands_in_brief(new)).count;
}

Strings things_opened(const CheckResult *old, const CheckResult *new) {
    if (!may_be_open_door(old) || !may_be_open_door(new))
        return (Strings){0};
    Strings things = commands_opened(old->open_commands, new->open_commands);
    json_t *was_shut = things_kept_shut(old), *now = things_kept_shut(new), *is_shut;
    const char *thing;
    json_object_foreach (now, thing, is_shut)
        if (json_is_false(is_shut) && json_is_true(json_object_get(was_shut, thing)))
            LIST_ADD(things, thing);
    return things;
}

static const char *call_named(const json_t *attempt) {
    return str_format("%s (%s)", json_text_in(attempt, "subject"), json_text_in(attempt, "tool"));
}

static json_t *calls_always_refused(const CheckResult *check) {
    json_t *is_refused = json_object();
    for (size_t i = 0; i < json_array_size(check->evidence); i++) {
        const json_t *attempt = json_array_get(check->evidence, i);
        if (json_get_text(attempt, "tool") &&
            !json_is_false(json_object_get(is_refused, call_named(attempt))))
            json_put(is_refused, call_named(attempt),
                     json_boolean(str_eq(json_get_text(attempt, "observed"), "blocked")));
    }
    return is_refused;
}

// Where another tool asks, a whole tool's denial can be deleted with no change in the answer.
Strings calls_that_now_ask(const CheckResult *old, const CheckResult *new) {
    Strings calls = {0};
    if (!old || !new || old->observed != OBSERVED_ASKS || new->observed != OBSERVED_ASKS)
        return calls;
    json_t *was_refused = calls_always_refused(old);
    for (size_t i = 0; i < json_array_size(new->evidence); i++) {
        const json_t *attempt = json_array_get(new->evidence, i);
        if (str_eq(json_get_text(attempt, "observed"), "asks") &&
            json_is_true(json_object_get(was_refused, call_named(attempt))))
            strings_add_once(&calls, call_named(attempt));
    }
    return calls;
}
