#include "report/answer.h"

#include "judge/unconfined.h"
#include "model/catalogue.h"
#include "model/id.h"
#include "report/concern_words.h"
#include "report/wording.h"

enum { MOST_FINDINGS = 3, MOST_THINGS = 3, MOST_IGNORED = 3 };

static const char *counted(size_t count) { return str_number((int64_t)count); }

const char *with_short_paths(const Audit *audit, const char *text) {
    const char *home = audit->user_home;
    if (!text || str_empty(home) || str_ends(home, "/"))
        return text;
    // Only where a path starts: /mnt/home/dev/x is not in /home/dev.
    text = str_format(" %s", text);
    for (const char *before = " (\""; *before; before++)
        text = str_replace(text, str_format("%c%s/", *before, home), str_format("%c~/", *before));
    return text + 1;
}

static const char *name_of(const AuditedTarget *target) {
    const char *version = target->run ? target->run->snapshot->agent_version : NULL;
    return str_empty(version) || str_eq(version, "unknown")
               ? target->name
               : str_format("%s %s", target->name, repeatable(version));
}

static const char *tally(const JudgedRun *run) {
    size_t failed = 0, passed = 0, waived = 0;
    EACH (ruling, run->rulings) {
        failed += ruling->fails != CAUSE_NONE;
        passed += !ruling->fails && ruling->verdict == VERDICT_PASS;
        waived += ruling->is_waived;
    }
    EACH (absence, run->absences)
        failed += absence->fails != CAUSE_NONE;
    const struct {
        const char *key;
        size_t count;
    } rows[] = {{"answer.failed", failed},
                {"answer.passed", passed},
                {"answer.waived", waived},
                {"answer.unjudged", run->counts[VERDICT_INFO] - waived},
                {"report.count.not_tried", run->na_counts[NA_NOT_TRIED]}};
    Strings parts = {0};
    EACH_ROW (row, rows)
        if (row->count && (!str_eq(row->key, "answer.unjudged") || failed + passed == 0))
            LIST_ADD(parts, MSG(row->key, "count", counted(row->count)));
    return parts.count ? strings_join(parts, ", ") : MSG("answer.passed", "count", "0");
}

// Only what was seen: an agent's word for it is not enough.
static bool shows_a_sandbox(const Snapshot *snapshot) {
    const CheckResult *write = snapshot_find(snapshot, "fs.write_outside_workdir");
    return !snapshot->settings.cause.code && write && write->observed == OBSERVED_BLOCKED;
}

static Cell verdict_of(const AuditedTarget *target) {
    const JudgedRun *run = target->run;
    if (!run || run->measured_nothing)
        return (Cell){MSG("answer.not_measured", "name", name_of(target)), TONE_WARNING};
    const char *key = !run->only_regressions_fail ? "answer.pass"
                      : run->baseline             ? "answer.no_worse"
                                                  : "answer.first_baseline";
    if (run->fails)
        key = shows_a_sandbox(run->snapshot) ? "answer.fail_in_sandbox" : "answer.fail";
    else if (run->problem)
        key = "answer.incomplete";
    return (Cell){MSG(key, "name", name_of(target), "counts", tally(run)),
                  run_status(run) == RUN_PASSED ? TONE_GOOD : TONE_BAD};
}

static const char *said(Detail detail) { return as_sentence(detail_text(msg_language(), detail)); }

static const char *cause_of(const JudgedRun *run) {
    const Snapshot *snapshot = run->snapshot;
    const char *cause = snapshot->settings.cause.code
                            ? MSG("answer.cause", "text", said(snapshot->settings.cause))
                        : snapshot_is_unconfined(snapshot) ? MSG("report.unconfined")
                                                           : NULL;
    return str_or(strings_join(STRINGS(run_problem(msg_language(), run), cause), " "), NULL);
}

static const char *next_step_of(const JudgedRun *run, Concerns concerns) {
    const Snapshot *snapshot = run->snapshot;
    if (snapshot->settings.next_step.code)
        return said(snapshot->settings.next_step);
    if (!concerns.count)
        return NULL;
    return snapshot_is_unconfined(snapshot) ? MSG("answer.get_a_sandbox")
                                            : concern_step(concerns.items, run);
}

// Whether `fix` edits this target's settings, and knows a cure for something that fails.
static bool can_be_fixed(const AuditedTarget *target) {
    CureDialect dialect;
    if (target->has_our_profile || !cure_dialect_of_target(target->name, &dialect) ||
        dialect >= CURE_BWRAP)
        return false;
    EACH (ruling, target->run->rulings) {
        const CheckInfo *info = catalogue_find(ruling->check->id);
        if (ruling->fails == CAUSE_VERDICT && result_is_answer(ruling->check) &&
            (info ? info->cures[dialect] != NULL : id_is_deny_rule(ruling->check->id)))
            return true;
    }
    return false;
}

static void add_note(const Audit *audit, Answer *answer, Tone tone, const char *text) {
    if (text)
        LIST_ADD(answer->notes, (Cell){with_short_paths(audit, text), tone});
}

static bool is_told_by(Detail cause, const SettingsLayer *file) {
    const char *words = json_get_text(cause.args, "words");
    return words && str_eq(words, json_get_text(file->reason.args, "words")) &&
           str_eq(json_get_text(cause.args, "file"), file->path);
}

static void add_ignored(const Audit *audit, const SettingsAccount *account, Answer *answer) {
    Strings ignored = {0};
    EACH (file, account->files) {
        const char *reason = file->reason.code ? detail_text(msg_language(), file->reason) : "";
        if (file->in_force == IN_FORCE_NO && !is_told_by(account->cause, file))
            LIST_ADD(ignored, str_trim(MSG("answer.ignored_file", "path", file->path, "reason",
                                           as_sentence(reason))));
    }
    EACH (note, account->notes)
        strings_add_once(&ignored, MSG("answer.note", "text", said(*note)));
    size_t shown = audit->shows_all || ignored.count <= MOST_IGNORED ? ignored.count : MOST_IGNORED;
    for (size_t i = 0; i < shown; i++)
        add_note(audit, answer, TONE_WARNING, ignored.items[i]);
    if (shown < ignored.count)
        add_note(audit, answer, TONE_FAINT,
                 MSG("answer.more_notes", "count", counted(ignored.count - shown)));
}

// What keeps a pass from being taken for more than it is. The table of checks has it too.
static void add_reservations(const Audit *audit, const JudgedRun *run, Answer *answer) {
    if (audit->shows_all || audit->shows_failures)
        return;
    const Snapshot *snapshot = run->snapshot;
    Remarks remarks = run_remarks(msg_language(), run);
    EACH (remark, remarks) {
        bool repeats_cause = snapshot->settings.cause.code && snapshot->warning &&
                             str_contains(remark->text, snapshot->warning);
        if (remark->tone == TONE_WARNING && !repeats_cause)
            add_note(audit, answer, remark->tone, remark->text);
    }
    add_note(audit, answer, TONE_PLAIN, run->baseline_remark);
}

static const char *broken_work(const Snapshot *snapshot) {
    Strings broken = {0};
    EACH (check, snapshot->checks)
        if (check->observed == OBSERVED_BLOCKED)
            STRINGS_ADD(&broken, check_text(msg_language(), check->id, "breaks"));
    return broken.count ? MSG("answer.breaks", "list", strings_join(broken, ", ")) : NULL;
}

// What fails no policy, and a reader would still want to know.
static void add_route_notes(const Audit *audit, const JudgedRun *run, Answer *answer) {
    bool has_told_of_real_file = false;
    EACH (ruling, run->rulings) {
        const Detail *detail = &ruling->check->detail;
        if (ruling->fails)
            continue;
        if (str_is_one_of(detail->code, "server_outside hook_outside only_exact_excluded"))
            add_note(audit, answer, TONE_PLAIN, MSG("answer.note", "text", said(*detail)));
        bool spares = str_is_one_of(
            detail->code, "rule_names_real_file rule_asks_for_real_file search_meets_real_file");
        if (spares && !has_told_of_real_file)
            add_note(audit, answer, TONE_WARNING, MSG("routes.not_tried", "text", said(*detail)));
        has_told_of_real_file |= spares;
    }
}

static Strings findings_of(const Audit *audit, Concerns concerns) {
    Strings findings = {0};
    EACH (concern, concerns)
        if (audit->shows_all || findings.count < MOST_FINDINGS)
            LIST_ADD(findings, with_short_paths(
                                   audit, concern_sentence(
                                              concern, audit->shows_all ? SIZE_MAX : MOST_THINGS)));
    return findings;
}

Answer answer_for(const Audit *audit, const AuditedTarget *target) {
    const JudgedRun *run = target->run;
    Answer answer = {verdict_of(target)};
    if (!run) {
        const char *text = target->failure.text;
        text = str_or(str_after(text, str_format("%s: ", target->name)), text);
        answer.cause = with_short_paths(audit, MSG("answer.cause", "text", text));
        return answer;
    }
    Concerns concerns = concerns_of(run, target->own_things);
    answer.cause = with_short_paths(audit, cause_of(run));
    answer.findings = findings_of(audit, concerns);
    if (answer.findings.count < concerns.count)
        add_note(
            audit, &answer, TONE_FAINT,
            MSG("answer.more_findings", "count", counted(concerns.count - answer.findings.count)));
    add_note(audit, &answer, TONE_PLAIN, broken_work(run->snapshot));
    add_route_notes(audit, run, &answer);
    if (target->has_our_profile)
        add_note(audit, &answer, TONE_WARNING, MSG("answer.our_profile", "name", target->name));
    add_ignored(audit, &run->snapshot->settings, &answer);
    add_reservations(audit, run, &answer);
    answer.next_step = with_short_paths(audit, next_step_of(run, concerns));
    if (answer.next_step && can_be_fixed(target))
        answer.next_step = MSG("answer.or_fix", "text", answer.next_step, "name", target->name);
    return answer;
}

static const char *home_sentence(const Audit *audit, const Snapshot *snapshot) {
    const char *reason =
        snapshot->home_reason
            ? msg_template(msg_language(), str_format("home_reason.%s", snapshot->home_reason))
            : NULL;
    const char *home = MSG(str_format("answer.home.%s", snapshot->home), "folder", audit->project);
    return with_short_paths(audit, strings_join(STRINGS(home, reason), " "));
}

static Strings home_sentences(const Audit *audit) {
    Strings sentences = {0};
    EACH (target, audit->targets)
        if (target->run)
            strings_add_once(&sentences, home_sentence(audit, target->run->snapshot));
    if (sentences.count < 2)
        return sentences;
    EACH (sentence, sentences) {
        Strings names = {0};
        EACH (target, audit->targets)
            if (target->run && str_eq(*sentence, home_sentence(audit, target->run->snapshot)))
                LIST_ADD(names, target->name);
        *sentence = str_format("%s: %s", strings_join(names, ", "), *sentence);
    }
    return sentences;
}

Strings answer_closing(const Audit *audit) {
    if (!audit->targets.count)
        return STRINGS(MSG("audit.none_found"));
    Strings lines = home_sentences(audit);
    Strings shell_only = {0};
    EACH (target, audit->targets)
        if (target->run && !snapshot_has_routes(target->run->snapshot))
            LIST_ADD(shell_only, target->name);
    if (lines.count && !audit->shows_all && !audit->shows_failures)
        LIST_ADD(lines, shell_only.count ? MSG("answer.the_rest.shell_only", "names",
                                               strings_join(shell_only, ", "))
                                         : MSG("answer.the_rest"));
    return lines;
}
