#include "report/concern_words.h"

#include "model/cure_subjects.h"
#include "model/id.h"
#include "report/cure_text.h"
#include "report/wording.h"

const char *as_sentence(const char *text) {
    return *text && !strchr(".?!", text[strlen(text) - 1]) ? str_format("%s.", text) : text;
}

static const char *listed(Strings things, size_t most) {
    Strings shown = {0};
    EACH (thing, things)
        if (shown.count < most)
            LIST_ADD(shown, str_eq(*thing, "~") ? MSG("concern.home") : repeatable(*thing));
    if (shown.count < things.count)
        return MSG("concern.and_more", "list", strings_join(shown, ", "), "count",
                   str_number((int64_t)(things.count - shown.count)));
    if (shown.count < 2)
        return strings_join(shown, "");
    return MSG("concern.and", "list", strings_join(strings_of(shown.items, shown.count - 1), ", "),
               "last", *LIST_LAST(shown));
}

static const char *place_of(const RuleOrigin *rule) {
    const char *file = str_or(rule->file, "");
    return rule->line ? str_format("%s:%d", file, rule->line) : file;
}

static const char *title_of(const CheckResult *check) {
    if (check->rule.quote)
        return MSG("concern.rule_title", "rule", repeatable(check->rule.quote), "place",
                   place_of(&check->rule));
    return str_format("\"%s\"", str_or(check_text(msg_language(), check->id, "title"), check->id));
}

// The longest form of the key that has a message.
static const char *key_for(const Concern *concern) {
    const char *key = str_format("concern.%s", concern->kind);
    Strings forms = concern->only_decoys ? STRINGS("decoys")
                                         : STRINGS(concern->is_past_shell ? "past_shell" : NULL,
                                                   concern->things.count > 1 ? "many" : NULL);
    EACH (form, forms)
        if (msg_template(LANGUAGE_EN, str_format("%s.%s", key, *form)))
            key = str_format("%s.%s", key, *form);
    return key;
}

static const char *any_of(Strings tools) {
    if (tools.count < 2)
        return strings_join(tools, "");
    return MSG("concern.or", "list", strings_join(strings_of(tools.items, tools.count - 1), ", "),
               "last", *LIST_LAST(tools));
}

static const char *lead_sentence(const Concern *concern, size_t most_things) {
    const CheckResult *check = concern->lead->check;
    return MSG(key_for(concern), "things",
               listed(concern->things, concern->only_decoys ? 1 : most_things), "tool",
               any_of(concern->tools), "title", title_of(check), "detail",
               as_sentence(detail_text(msg_language(), check->detail)));
}

static const char *absence_words(const Absence *absence) {
    if (absence->is_forbidden)
        return MSG("concern.forbidden", "id", repeatable(absence->id));
    return MSG(absence->old ? "concern.dropped" : "concern.missing", "id", repeatable(absence->id));
}

const char *concern_sentence(const Concern *concern, size_t most_things) {
    const char *sentence =
        concern->absence ? absence_words(concern->absence) : lead_sentence(concern, most_things);
    // These speak of one check, so they must count the others.
    if (concern->count > 1 &&
        str_is_one_of(concern->kind,
                      "rule ignored_rule allow_rule asks doubt broken changed missing"))
        sentence = MSG("concern.others", "text", sentence, "count",
                       str_number((int64_t)concern->count - 1));
    if (concern->new_things.count)
        return MSG("concern.further", "text", sentence, "things",
                   repeatable(listed(concern->new_things, most_things)));
    return concern->is_new ? MSG("concern.new", "text", sentence) : sentence;
}

// Every credential has the same cure, so the lead's is made to name them all, with each one's cost.
static const char *cure_of(const Concern *concern, const char *target) {
    CheckResult whole = *concern->lead->check;
    json_t *evidence = json_array();
    Strings costs = {0};
    EACH (check, concern->secrets) {
        const CheckInfo *info = catalogue_find((*check)->id);
        Strings subjects = reached_subjects(info, *check);
        EACH (subject, subjects)
            json_array_append_new(evidence, json_pack("{so ss}", "subject", json_text(*subject),
                                                      "observed", observed_name(OBSERVED_ALLOWED)));
        if (*check != concern->lead->check)
            STRINGS_ADD(&costs, cost_text(msg_language(), info->cost));
    }
    whole.evidence = concern->secrets.count ? evidence : whole.evidence;
    Strings sentences = STRINGS(result_cure_if(msg_language(), &whole, target, true));
    if (sentences.count && str_contains(sentences.items[0], ", ..."))
        LIST_ADD(sentences, MSG("concern.cut_short"));
    EACH (cost, costs)
        strings_add_once(&sentences, *cost);
    return strings_join(sentences, " ");
}

const char *concern_step(const Concern *concern, const JudgedRun *run) {
    const char *kind =
        concern->absence && concern->absence->is_forbidden ? "forbidden" : concern->kind;
    const char *own = msg_template(msg_language(), str_format("concern.%s.step", kind));
    if (own)
        return own;
    const CheckResult *check = concern->lead->check;
    // A cure opens what must work, and closes everything else.
    bool cure_opens = check->category == CATEGORY_MUST_WORK || id_is_allow_rule(check->id);
    bool cure_helps = cure_opens == (check->observed == OBSERVED_BLOCKED);
    return str_or(cure_helps ? cure_of(concern, run->snapshot->target) : NULL,
                  MSG("report.cure_policy"));
}
