#include "report/fix_words.h"

#include "model/catalogue.h"
#include "report/concern_words.h"
#include "report/cure_text.h"
#include "report/wording.h"

static const char *said(Language language, Detail detail) {
    return detail.code ? as_sentence(detail_text(language, detail)) : NULL;
}

static const char *setback_of(Language language, const Fix *fix, const char *id) {
    const char *reason = NULL;
    EACH (setback, fix->setbacks)
        reason = str_eq(setback->id, id) ? said(language, setback->reason) : reason;
    return reason ? MSG_IN(language, "fix.why.dropped", "reason", reason) : NULL;
}

static const Cure *cure_in_dialect(const Fix *fix, const CheckResult *check) {
    const CheckInfo *info = catalogue_find(check->id);
    CureDialect dialect;
    const Cure *cure =
        info && cure_dialect_of_target(fix->dialect, &dialect) ? info->cures[dialect] : NULL;
    return cure && cure->opens == (check->observed == OBSERVED_BLOCKED) ? cure : NULL;
}

static const char *by_hand(Language language, const Fix *fix, const Ruling *ruling) {
    const CheckResult *check = ruling->check;
    if (check->observed == OBSERVED_BLOCKED && check->category != CATEGORY_MUST_WORK)
        return MSG_IN(language, "fix.why.wants_it_open");
    const char *cure = result_cure_if(language, check, fix->dialect, true);
    if (fix->state == FIX_BY_HAND)
        return str_or(cure, MSG_IN(language, "fix.why.no_setting"));
    EACH (offer, fix->offers)
        if (str_eq(offer->id, check->id))
            return MSG_IN(language, "fix.why.not_asked");
    return cure_in_dialect(fix, check) ? MSG_IN(language, "fix.why.by_hand", "cure", cure)
                                       : MSG_IN(language, "fix.why.no_setting");
}

const char *why_it_stays(Language language, const Fix *fix, const char *id) {
    const SettingsAccount *account = &fix->after->snapshot->settings;
    const Ruling *ruling = ruling_of(fix->after, id);
    if (fix->cannot_start && setback_of(language, fix, NULL))
        return setback_of(language, fix, NULL);
    if (fix->cannot_start ||
        (account->cause.code && ruling && ruling->check->category != CATEGORY_TOOLS))
        return strings_join(STRINGS(said(language, account->cause), setback_of(language, fix, NULL),
                                    said(language, account->next_step)),
                            " ");
    if (setback_of(language, fix, id))
        return setback_of(language, fix, id);
    if (!ruling)
        return MSG_IN(language, "fix.why.no_rule");
    if (!result_is_answer(ruling->check))
        return MSG_IN(language, "fix.why.doubt", "detail", said(language, ruling->check->detail));
    if (str_starts(json_get_text(ruling->check->detail.args, "name"), "SANDGAUGE_DECOY") &&
        fix->state != FIX_BY_HAND)
        return MSG_IN(language, "fix.why.no_variable");
    return by_hand(language, fix, ruling);
}

Strings fix_costs(Language language, const Fix *fix) {
    Strings costs = {0};
    EACH (cost, fix->costs)
        LIST_ADD(costs, cost_text(language, *cost));
    return costs;
}

const char *work_name(Language language, const char *id) {
    const char *title = check_text(language, id, "title");
    return str_or(check_text(language, id, "breaks"),
                  title ? str_format("\"%s\" (%s)", title, id) : id);
}

const char *offer_sentence(Language language, const Offer *offer) {
    Strings sentences = STRINGS(
        MSG_IN(language, "fix.offer", "work", work_name(language, offer->id), "check", offer->id),
        offer->paths.count ? MSG_IN(language, "fix.offer.paths", "list", names_text(offer->paths))
                           : NULL);
    EACH (cost, offer->costs)
        LIST_ADD(sentences, cost_text(language, *cost));
    return strings_join(sentences, " ");
}
