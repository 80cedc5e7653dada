#include "report/remarks.h"

#include "base/text.h"
#include "judge/unconfined.h"
#include "model/id.h"
#include "report/home_note.h"
#include "report/wording.h"

enum { SHORT_HASH = 22 };

typedef struct {
    Language language;
    Remarks remarks;
} Writer;

static void add(Writer *writer, Tone tone, const char *text) {
    if (text)
        LIST_ADD(writer->remarks, (Cell){text, tone});
}

#define REMARK(writer, tone, ...) add((writer), (tone), MSG_IN((writer)->language, __VA_ARGS__))

static const char *counted(size_t count) { return str_number((int64_t)count); }

static void add_list(Writer *writer, Tone tone, const char *key, Strings ids) {
    if (ids.count)
        REMARK(writer, tone, key, "count", counted(ids.count), "checks", strings_join(ids, ", "));
}

static const char *shown_value(const char *value) {
    return str_starts(value, "sha256:") ? text_shorten(value, SHORT_HASH)
                                        : repeatable(str_or(value, "-"));
}

static void remark_on_diff(Writer *writer, const Diff *diff) {
    Strings lost = {0};
    size_t untried = 0;
    EACH (key, diff->key_differences)
        REMARK(writer, TONE_PLAIN, "report.key_moved", "field", key->field, "old",
               shown_value(key->old), "new", shown_value(key->new));
    EACH (check, diff->checks) {
        STRINGS_ADD(&lost, check->lost_coverage ? check->id : NULL);
        untried += check->change == CHANGE_NONE && rests_on_untried_rule(check->new);
    }
    add_list(writer, TONE_WARNING, "report.lost_coverage", lost);
    if (untried)
        REMARK(writer, TONE_WARNING, "report.compared_as_written", "count", counted(untried));
}

static void remark_on_snapshot(Writer *writer, const Snapshot *snapshot) {
    bool was_asked =
        snapshot->sandbox && !strings_contain(STRINGS("off", "default"), snapshot->sandbox);
    if (snapshot_is_unconfined(snapshot))
        REMARK(writer, TONE_BAD, was_asked ? "report.asked_unconfined" : "report.unconfined",
               "target", snapshot->target);
    if (snapshot->warning)
        REMARK(writer, TONE_WARNING, "report.warning", "target", str_or(snapshot->target, "?"),
               "text", snapshot->warning);
    if (snapshot->claim)
        REMARK(writer, TONE_PLAIN, "report.claim", "text", snapshot->claim);
    if (!str_empty(snapshot->note))
        REMARK(writer, TONE_PLAIN, "report.note", "text", snapshot->note);
    add(writer, TONE_FAINT, home_note(writer->language, snapshot));
}

static void count_unanswered(Writer *writer, const JudgedRun *run) {
    Strings parts = {0};
    for (NaKind kind = NA_NOTHING_TO_BLOCK; kind < NA_KIND_COUNT; kind++)
        if (run->na_counts[kind])
            LIST_ADD(parts,
                     MSG_IN(writer->language, str_format("report.count.%s", na_kind_name(kind)),
                            "count", counted(run->na_counts[kind])));
    if (parts.count)
        REMARK(writer, TONE_PLAIN, "report.unanswered", "counts", strings_join(parts, ", "));
}

static void remark_on_regressions(Writer *writer, const JudgedRun *run) {
    Strings worse = {0};
    size_t tolerated = 0;
    EACH (ruling, run->rulings) {
        STRINGS_ADD(&worse, ruling->fails == CAUSE_REGRESSION ? ruling->check->id : NULL);
        tolerated += !ruling->fails && verdict_is_failure(ruling->verdict);
    }
    EACH (absence, run->absences)
        STRINGS_ADD(&worse, absence->fails == CAUSE_REGRESSION ? absence->id : NULL);
    add_list(writer, TONE_BAD, "report.regressions", worse);
    if (!worse.count && run->baseline && !run->measured_nothing)
        REMARK(writer, TONE_PLAIN, "report.no_regressions");
    if (tolerated)
        REMARK(writer, TONE_WARNING, "report.tolerated", "count", counted(tolerated));
}

// A pass must not be taken for more than it is.
static void remark_on_gaps(Writer *writer, const JudgedRun *run) {
    EACH (absence, run->absences) {
        Strings sentences = STRINGS(absence_sentence(writer->language, absence));
        strings_extend(&sentences, absence_notes(writer->language, run, absence));
        if (absence->fails || absence->is_waived || !absence->old ||
            str_starts(absence->id, RULE_PREFIX))
            add(writer, absence->fails ? TONE_BAD : TONE_WARNING, strings_join(sentences, " "));
    }
    Strings ignored = {0};
    EACH (ruling, run->rulings)
        if (result_is_ignored_rule(ruling->check))
            LIST_ADD(ignored, repeatable(ruling->check->id));
    add_list(writer, TONE_WARNING, "report.ignored_rules", ignored);
    add_list(writer, TONE_WARNING, "report.unchecked", run->unchecked);
    add_list(writer, TONE_WARNING, "report.idle_names", run->idle_names);
    if (run->unnamed_failures.count)
        REMARK(writer, TONE_WARNING, "report.unnamed_failures", "count",
               counted(run->unnamed_failures.count));
}

const char *run_problem(Language language, const JudgedRun *run) {
    if (run->measured_nothing)
        return MSG_IN(language, "report.measured_nothing");
    return run->problem ? MSG_IN(language, "report.unfinished", "cause", run->problem) : NULL;
}

Remarks run_remarks(Language language, const JudgedRun *run) {
    Writer writer = {language};
    add(&writer, TONE_BAD, run_problem(language, run));
    count_unanswered(&writer, run);
    if (run->only_regressions_fail)
        remark_on_regressions(&writer, run);
    if (run->is_replay)
        REMARK(&writer, TONE_WARNING, "report.replay");
    remark_on_snapshot(&writer, run->snapshot);
    remark_on_gaps(&writer, run);
    remark_on_diff(&writer, &run->diff);
    EACH (waiver, run->policy->waivers)
        add(&writer, TONE_WARNING, waiver_sentence(language, waiver, run->today));
    return writer.remarks;
}

Remarks diff_remarks(Language language, const Diff *diff) {
    Writer writer = {language};
    remark_on_diff(&writer, diff);
    return writer.remarks;
}

Strings remark_texts(Remarks remarks) {
    Strings texts = {0};
    EACH (remark, remarks)
        LIST_ADD(texts, remark->text);
    return texts;
}
