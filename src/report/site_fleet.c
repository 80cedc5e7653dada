// The page of a fleet. site/fleet/types.d.ts describes what is written here.
#include "model/cure.h"
#include "report/fleet.h"
#include "report/fleet_words.h"
#include "report/site.h"
#include "report/site_parts.h"
#include "report/site_shell.h"

enum { MOST_IN_SENTENCE = 4, MOST_IN_REMARK = 10 };

typedef struct {
    Pool pool;
    const Fleet *fleet;
    json_t *words;
    Ref *checks[CURE_DIALECT_COUNT + 1]; // by dialect and number: the place plus one, or 0
} FleetSite;

static const char *said(Wording wording) { return wording_in(msg_language(), wording); }

static Ref check_value(FleetSite *site, const FleetCheck *check, const char *agent) {
    Pool *pool = &site->pool;
    CureDialect dialect;
    bool has_dialect = cure_dialect_of_target(agent, &dialect);
    Ref *known = &site->checks[has_dialect ? dialect : CURE_DIALECT_COUNT][check->number];
    if (*known)
        return *known - 1;
    const char *tone = site_tone(check->fails, check->is_waived, str_eq(check->verdict, "PASS"));
    Ref value = POOL_RECORD(
        pool, {"id", pool_text(pool, check->id)},
        {"category", pool_text(pool, category_name(site_category(check->id, check->category)))},
        {"state", pool_text(pool, site_state(check->observed, check->na_kind))},
        {"how", pool_text(pool, check->how)}, {"verdict", pool_text(pool, check->verdict)},
        {"tone", pool_text(pool, tone)}, {"expect", pool_text(pool, expect_name(check->expect))},
        {"words", site_usual_words(pool, site->words, check->id, has_dialect ? agent : "")});
    *known = value + 1;
    return value;
}

// Once the page is large, an agent keeps only what fails or is waived.
static Ref agent_value(FleetSite *site, const FleetAgent *agent) {
    Pool *pool = &site->pool;
    bool is_brief = pool->values.length > SITE_DETAIL_BUDGET;
    Refs checks = {0}, details = {0}, files = {0};
    EACH (check, agent->checks) {
        bool needs_care = (*check)->fails || (*check)->is_waived;
        if (needs_care || !is_brief)
            LIST_ADD(checks, check_value(site, *check, agent->name));
        if (needs_care && !is_brief)
            LIST_ADD(details, pool_text(pool, said((*check)->detail)));
    }
    EACH (file, agent->settings_files)
        if (!is_brief)
            LIST_ADD(files, site_settings_file(pool, file->scope, file->path, file->in_force));
    const char *problem = str_or(said(agent->failure), said(agent->cause));
    return POOL_RECORD(
        pool, {"name", pool_text(pool, agent->name)}, {"version", pool_text(pool, agent->version)},
        {"system", pool_text(pool, str_or(agent->os_release, agent->os))},
        {"home", pool_text(pool, agent->home)}, {"files", pool_take(pool, &files)},
        {"problem", pool_text(pool, problem)},
        {"step", pool_text(pool, is_brief ? NULL : said(agent->next_step))},
        {"checks", pool_take(pool, &checks)}, {"details", pool_take(pool, &details)},
        {"lacking", pool_texts(pool, agent->lacking)}, {"isBrief", pool_number(pool, is_brief)});
}

static Ref machine_value(FleetSite *site, const FleetMachine *machine) {
    Pool *pool = &site->pool;
    Refs agents = {0};
    Remarks notes = {0};
    EACH (agent, machine->agents)
        LIST_ADD(agents, agent_value(site, agent));
    EACH (note, machine->notes)
        LIST_ADD(notes, (Cell){note_sentence(msg_language(), site->fleet, note),
                               note->kind < NOTE_FIRST_HARMLESS ? TONE_WARNING : TONE_PLAIN});
    return POOL_RECORD(pool, {"label", pool_text(pool, machine->label)},
                       {"verdict", pool_text(pool, machine_verdict_name(machine->verdict))},
                       {"created", pool_text(pool, machine->created)},
                       {"file", pool_text(pool, machine->file)},
                       {"group", pool_number(pool, machine->group)},
                       {"failing", pool_texts(pool, ids_of(machine->failing))},
                       {"newlyOpen", pool_texts(pool, machine->newly_open)},
                       {"notes", site_notes(pool, notes)}, {"agents", pool_take(pool, &agents)});
}

static Ref group_value(FleetSite *site, const FleetGroup *group) {
    Pool *pool = &site->pool;
    Refs failing = {0};
    Strings sandboxless = {0};
    EACH (failure, group->failing)
        LIST_ADD(failing, POOL_RECORD(pool, {"id", pool_text(pool, failure->check->id)},
                                      {"count", pool_number(pool, failure->machine_count)}));
    EACH (agent, group->sandboxless)
        strings_add_once(&sandboxless, (*agent)->name);
    Strings sentences = group_sentences(msg_language(), site->fleet, group, MOST_IN_SENTENCE);
    return POOL_RECORD(pool, {"sandboxless", pool_texts(pool, sandboxless)},
                       {"sentences", pool_texts(pool, sentences)},
                       {"failing", pool_take(pool, &failing)});
}

void fleet_html(Buf *out, Style style, const void *subject) {
    (void)style;
    const Fleet *fleet = subject;
    FleetSite site = {.fleet = fleet, .words = json_object()};
    Pool *pool = &site.pool;
    Refs groups = {0}, machines = {0};
    EACH_ROW (known, site.checks)
        *known = NEW_ARRAY(Ref, fleet->checks.count);
    EACH (group, fleet->groups)
        LIST_ADD(groups, group_value(&site, group));
    EACH (machine, fleet->machines)
        LIST_ADD(machines, machine_value(&site, machine));
    Ref root = POOL_RECORD(
        pool, {"headline", pool_text(pool, fleet_headline(msg_language(), fleet))},
        {"passes", pool_number(pool, fleet_passes(fleet))},
        {"created", pool_text(pool, fleet->created)},
        {"policy", pool_text(pool, fleet->policy->name)},
        {"remarks", site_notes(pool, fleet_remarks(msg_language(), fleet, MOST_IN_REMARK))},
        {"groups", pool_take(pool, &groups)}, {"machines", pool_take(pool, &machines)});
    Fleet brief = *fleet;
    Buf plain = {0};
    brief.shows_all = false;
    fleet_page(&plain, SITE_PLAIN_STYLE, &brief);
    site_write(out, pool, (SitePage){"fleet", MSG("site.fleet.title"), buf_text(&plain), root});
}
