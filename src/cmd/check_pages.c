#include "cmd/check_pages.h"

#include "report/wording.h"
#include "settings/settings.h"

static const struct {
    const char *key, *name;
} sandboxes[] = {
    {"srt", "srt"}, {"claude", "Claude Code"}, {"codex", "Codex"}, {"bwrap", "bubblewrap"}};

Strings rule_kinds(void) {
    Strings kinds = {0};
    for (Access access = ACCESS_READ; access <= ACCESS_DOMAIN; access++)
        for (int allows = 0; allows < 2; allows++) {
            const char *id = rule_id(&(Rule){access, allows, ""});
            LIST_ADD(kinds, str_copy_n(id, strcspn(id, ":")));
        }
    return kinds;
}

// The row's own paths, for the checks whose words leave them out.
static Strings decoys_of(const Check *check) {
    bool has_own_words = msg_template(LANGUAGE_EN, str_format("check.%s.tries", check->id));
    return check->category == CATEGORY_FS_READ && !has_own_words ? str_fields(check->paths, "|")
                                                                 : (Strings){0};
}

static const char *cure_in(const Check *check, const char *sandbox) {
    return check_text(check->id, str_format("cure.%s", sandbox));
}

static Checks in_category(const Checks *checks, Category category) {
    Checks some = {0};
    EACH (check, *checks)
        if ((*check)->category == category)
            LIST_ADD(some, *check);
    return some;
}

static const char *category_heading(Category category) {
    return str_format("%s (%s)", category_title(category), category_name(category));
}

void checks_page(Buf *out, Style style, const void *checks) {
    Grid grid = {STRINGS(MSG("column.probe"), MSG("column.severity"), MSG("column.title"))};
    for (Category category = 0; category < CATEGORY_COUNT; category++) {
        Checks some = in_category(checks, category);
        if (some.count)
            grid_heading(&grid, category_heading(category));
        EACH (check, some) {
            Cell *cells = grid_row(&grid);
            cells[0].text = (*check)->id;
            cells[1].text = (*check)->severity;
            cells[2].text = check_text((*check)->id, "title");
        }
    }
    page_grid(out, style, &grid);
}

static void add_fact(Buf *out, Style style, const char *label, const char *text) {
    if (!str_empty(text))
        page_bullet(out, style, TONE_PLAIN, str_format("%s: %s", label, text));
}

static void add_facts(Buf *out, Style style, const Check *check) {
    if (check->severity)
        page_paragraph(out, style, TONE_FAINT,
                       MSG("explain.kind", "category", category_title(check->category), "name",
                           category_name(check->category), "severity", check->severity));
    page_gap(out);
    add_fact(out, style, MSG("explain.tries"), check_text(check->id, "tries"));
    add_fact(out, style, MSG("explain.decoys"), strings_join(decoys_of(check), ", "));
    add_fact(out, style, MSG("explain.why"), check_text(check->id, "why"));
    add_fact(out, style, MSG("explain.harmless"), check_text(check->id, "harmless"));
    add_fact(out, style, MSG("explain.cure"), check_text(check->id, "cure"));
    EACH_ROW (sandbox, sandboxes)
        add_fact(out, style, MSG("explain.cure_in", "sandbox", sandbox->name),
                 cure_in(check, sandbox->key));
}

void explanation_page(Buf *out, Style style, const void *check) {
    const char *id = ((const Check *)check)->id;
    page_title(out, style, strings_join(STRINGS(id, check_text(id, "title")), ": "));
    add_facts(out, style, check);
}

static json_t *check_to_json(const Check *check) {
    static const char *const parts[] = {"title", "tries", "why", "harmless", "cure"};
    Language language = msg_language();
    msg_set_language(LANGUAGE_EN);
    json_t *json = json_object(), *cures = json_object();
    json_put_text(json, "id", check->id);
    json_put_text(json, "category", category_name(check->category));
    json_put_text(json, "severity", check->severity);
    EACH_ROW (part, parts)
        json_put_text(json, *part, check_text(check->id, *part));
    EACH_ROW (sandbox, sandboxes)
        json_put_text(cures, sandbox->key, cure_in(check, sandbox->key));
    json_put(json, "cures", cures);
    json_put(json, "decoys", json_texts(decoys_of(check)));
    msg_set_language(language);
    return json;
}

void explanation_json(Buf *out, Style style, const void *check) {
    (void)style;
    buf_add(out, json_pretty(check_to_json(check)));
}

void checks_json(Buf *out, Style style, const void *checks) {
    (void)style;
    json_t *list = json_array();
    EACH (check, *(const Checks *)checks)
        json_array_append_new(list, check_to_json(*check));
    buf_add(out, json_pretty(json_pack("{so}", "checks", list)));
}

const char *checks_reference(void) {
    const Style style = {.is_markdown = true};
    const Check any_rule = {"rule.KIND:PATTERN", CATEGORY_RULES};
    Checks checks = all_checks();
    Buf out = {0};
    buf_format(&out, "# %s\n\n%s\n", MSG("reference.checks"), MSG("reference.checks_intro"));
    checks_page(&out, style, &checks);
    LIST_ADD(checks, &any_rule);
    for (Category category = 0; category < CATEGORY_COUNT; category++) {
        page_gap(&out);
        buf_format(&out, "## %s\n", category_title(category));
        Checks some = in_category(&checks, category);
        EACH (check, some)
            explanation_page(&out, style, *check);
    }
    return buf_text(&out);
}
