// The page of an audit, and of a run as an audit of one target. See site/report/types.d.ts.
#include "judge/concern.h"
#include "report/answer.h"
#include "report/audit.h"
#include "report/concern_words.h"
#include "report/formats.h"
#include "report/home_note.h"
#include "report/site.h"
#include "report/site_parts.h"
#include "report/site_rulings.h"
#include "report/site_shell.h"

enum { MOST_THINGS = 3 };

static Ref findings_value(Pool *pool, const Audit *audit, const AuditedTarget *target) {
    Concerns concerns = target->run ? concerns_of(target->run, target->own_things) : (Concerns){0};
    Refs items = {0};
    EACH (concern, concerns) {
        const char *text = with_short_paths(audit, concern_sentence(concern, MOST_THINGS));
        const char *id = concern->lead ? concern->lead->check->id : NULL;
        LIST_ADD(items, POOL_RECORD(pool, {"text", pool_text(pool, text)},
                                    {"check", pool_text(pool, id)}));
    }
    return pool_take(pool, &items);
}

static Ref facts_value(Pool *pool, const Snapshot *snapshot) {
    const char *const facts[][2] = {{"agent_version", snapshot->agent_version},
                                    {"engine_version", snapshot->engine_version},
                                    {"command", snapshot->command},
                                    {"os_release", snapshot->os_release},
                                    {"kernel", snapshot->kernel},
                                    {"arch", snapshot->arch},
                                    {"mechanisms", strings_join(snapshot->mechanisms, ", ")}};
    Refs items = {0};
    EACH_ROW (fact, facts)
        if (!str_empty((*fact)[1]) && !str_is_one_of((*fact)[1], "unknown none"))
            LIST_ADD(items, POOL_RECORD(pool, {"name", pool_text(pool, (*fact)[0])},
                                        {"value", pool_text(pool, (*fact)[1])}));
    return pool_take(pool, &items);
}

static Ref files_value(Pool *pool, const Audit *audit, const SettingsAccount *account) {
    Refs items = {0};
    EACH (file, account->files)
        LIST_ADD(items, site_settings_file(pool, file->scope, with_short_paths(audit, file->path),
                                           file->in_force));
    return pool_take(pool, &items);
}

// Warnings stand with the verdict, unless its cause has said them. The rest stands under the
// checks.
static Remarks sort_remarks(const Audit *audit, const JudgedRun *run, Answer *answer) {
    Remarks all = run_remarks(msg_language(), run), rest = {0};
    const char *warning = run->snapshot->settings.cause.code ? run->snapshot->warning : NULL;
    LIST_ADD(all, (Cell){run->baseline_remark});
    EACH (remark, all) {
        Cell note = {with_short_paths(audit, remark->text), remark->tone};
        if (!note.text || str_contains(answer->cause, note.text))
            continue;
        bool is_told = warning && str_contains(remark->text, warning);
        if (note.tone == TONE_BAD && run_status(run) == RUN_PASSED)
            note.tone = TONE_WARNING;
        Remarks *place = note.tone >= TONE_WARNING && !is_told ? &answer->notes : &rest;
        LIST_ADD(*place, note);
    }
    return rest;
}

// A pass with a waiver or a warning must not look like a clean one.
static const char *tone_of(RunStatus status, const Answer *answer) {
    bool has_warning = answer->cause != NULL;
    EACH (note, answer->notes)
        has_warning |= note->tone >= TONE_WARNING;
    return site_tone(status != RUN_PASSED, has_warning, true);
}

static Ref target_value(Pool *pool, const Audit *audit, const AuditedTarget *target) {
    static const Snapshot nothing;
    const JudgedRun *run = target->run;
    const Snapshot *snapshot = run ? run->snapshot : &nothing;
    Answer answer = answer_for(audit, target);
    Remarks remarks = run ? sort_remarks(audit, run, &answer) : (Remarks){0};
    RunStatus status = audited_status(target);
    return POOL_RECORD(
        pool, {"name", pool_text(pool, target->name)},
        {"status", pool_text(pool, run_status_name(status))},
        {"tone", pool_text(pool, tone_of(status, &answer))},
        {"headline", pool_text(pool, answer.verdict.text)},
        {"cause", pool_text(pool, answer.cause)}, {"findings", findings_value(pool, audit, target)},
        {"step", pool_text(pool, answer.next_step)},
        {"diff", pool_lines(pool, run ? run->first_step_diff : NULL)},
        {"warnings", site_notes(pool, answer.notes)}, {"remarks", site_notes(pool, remarks)},
        {"files", files_value(pool, audit, &snapshot->settings)},
        {"facts", facts_value(pool, snapshot)},
        {"sections", run ? site_sections(pool, run) : pool_lines(pool, NULL)});
}

static void write_page(Buf *out, Audit audit, const char *title, Strings closing,
                       const char *plain) {
    Pool pool = {0};
    Refs targets = {0};
    const char *policy = NULL;
    audit.shows_all = true;
    EACH (target, audit.targets) {
        LIST_ADD(targets, target_value(&pool, &audit, target));
        policy = target->run ? target->run->policy->name : policy;
    }
    Ref root = POOL_RECORD(
        &pool, {"title", pool_text(&pool, title)}, {"os", pool_text(&pool, audit.os)},
        {"created", pool_text(&pool, audit.created)}, {"policy", pool_text(&pool, policy)},
        {"targets", pool_take(&pool, &targets)}, {"closing", pool_texts(&pool, closing)});
    site_write(out, &pool, (SitePage){"report", title, plain, root});
}

void audit_html(Buf *out, Style style, const void *subject) {
    (void)style;
    Audit audit = *(const Audit *)subject;
    Buf plain = {0};
    audit_page(&plain, SITE_PLAIN_STYLE, &audit);
    audit.shows_all = true;
    write_page(out, audit, MSG("site.audit_title", "label", audit.label), answer_closing(&audit),
               buf_text(&plain));
}

void run_html(Buf *out, Style style, const void *judged_run) {
    (void)style;
    const JudgedRun *run = judged_run;
    const Snapshot *snapshot = run->snapshot;
    Audit audit = {.os = snapshot->os, .created = snapshot->created};
    Buf plain = {0};
    LIST_ADD(audit.targets, (AuditedTarget){str_or(snapshot->target, "?"), run,
                                            .own_things = all_things_reached(snapshot)});
    run_page(&plain, SITE_PLAIN_STYLE, run);
    write_page(out, audit, MSG("site.run_title", "target", audit.targets.items->name),
               STRINGS(home_note(msg_language(), snapshot)), buf_text(&plain));
}
