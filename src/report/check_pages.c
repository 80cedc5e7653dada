#include "report/check_pages.h"

#include "model/cure_subjects.h"
#include "report/cure_text.h"
#include "report/wording.h"

static const char *const sandboxes[CURE_DIALECT_COUNT] = {
    "srt",      "Claude Code", "Codex",    "Gemini CLI",       "Copilot CLI",
    "OpenCode", "bubblewrap",  "Firejail", "Docker and Podman"};

// The row's own paths, for the checks whose words leave them out.
static Strings decoys_of(const CheckInfo *check) {
    bool has_own_words = msg_template(LANGUAGE_EN, str_format("check.%s.tries", check->id));
    return check->category == CATEGORY_FS_READ && !has_own_words ? str_fields(check->paths, "|")
                                                                 : (Strings){0};
}

static Catalogue in_category(const Catalogue *checks, Category category) {
    Catalogue some = {0};
    EACH (check, *checks)
        if (check->category == category)
            LIST_ADD(some, *check);
    return some;
}

static const char *category_heading(Category category) {
    return str_format("%s (%s)", category_title(msg_language(), category), category_name(category));
}

void checks_page(Buf *out, Style style, const void *checks) {
    Grid grid = {STRINGS(MSG("column.probe"), MSG("column.severity"), MSG("column.title"))};
    for (Category category = 0; category < CATEGORY_COUNT; category++) {
        Catalogue some = in_category(checks, category);
        if (some.count)
            grid_heading(&grid, category_heading(category));
        EACH (check, some) {
            Cell *cells = grid_row(&grid);
            cells[0].text = check->id;
            cells[1].text = check->severity;
            cells[2].text = check_text(msg_language(), check->id, "title");
        }
    }
    page_grid(out, style, &grid);
}

static void add_fact(Buf *out, Style style, const char *label, const char *text) {
    if (!str_empty(text))
        page_bullet(out, style, TONE_PLAIN, str_format("%s: %s", label, text));
}

static void add_facts(Buf *out, Style style, const CheckInfo *check) {
    if (check->severity)
        page_paragraph(out, style, TONE_FAINT,
                       MSG("explain.kind", "category",
                           category_title(msg_language(), check->category), "name",
                           category_name(check->category), "severity", check->severity));
    page_gap(out);
    add_fact(out, style, MSG("explain.tries"), check_text(msg_language(), check->id, "tries"));
    add_fact(out, style, MSG("explain.decoys"), strings_join(decoys_of(check), ", "));
    add_fact(out, style, MSG("explain.why"), check_text(msg_language(), check->id, "why"));
    add_fact(out, style, MSG("explain.harmless"),
             check_text(msg_language(), check->id, "harmless"));
    add_fact(out, style, MSG("explain.cure"), check_cure(msg_language(), check->id, NULL));
    for (CureDialect dialect = 0; dialect < CURE_DIALECT_COUNT; dialect++)
        add_fact(out, style, MSG("explain.cure_in", "sandbox", sandboxes[dialect]),
                 cure_text(msg_language(), check, dialect, usual_subjects(check), false));
}

void explanation_page(Buf *out, Style style, const void *check) {
    const char *id = ((const CheckInfo *)check)->id;
    page_title(out, style,
               strings_join(STRINGS(id, check_text(msg_language(), id, "title")), ": "));
    add_facts(out, style, check);
}

static json_t *check_to_json(const CheckInfo *check) {
    static const char *const parts[] = {"title", "tries", "why", "harmless", "cure"};
    json_t *json = json_object(), *cures = json_object(), *steps = json_object();
    Strings subjects = usual_subjects(check);
    json_put_text(json, "id", check->id);
    json_put_text(json, "category", category_name(check->category));
    json_put_text(json, "severity", check->severity);
    EACH_ROW (part, parts)
        json_put_text(json, *part, check_text(LANGUAGE_EN, check->id, *part));
    for (CureDialect dialect = 0; dialect < CURE_DIALECT_COUNT; dialect++) {
        const char *name = cure_dialect_name(dialect);
        json_put_text(cures, name, cure_text(LANGUAGE_EN, check, dialect, subjects, false));
        json_put(steps, name, cure_to_json(check, dialect, subjects));
    }
    json_put(json, "cures", cures);
    json_put(json, "cure_steps", steps);
    json_put(json, "decoys", json_texts(decoys_of(check)));
    return json;
}

void explanation_json(Buf *out, Style style, const void *check) {
    (void)style;
    buf_add(out, json_pretty(check_to_json(check)));
}

void checks_json(Buf *out, Style style, const void *checks) {
    (void)style;
    json_t *list = json_array();
    EACH (check, *(const Catalogue *)checks)
        json_array_append_new(list, check_to_json(check));
    buf_add(out, json_pretty(json_pack("{so}", "checks", list)));
}

const char *checks_reference(void) {
    const Style style = {.is_markdown = true};
    const CheckInfo any_rule = {"rule.KIND:PATTERN", CATEGORY_RULES};
    Catalogue checks = catalogue_checks();
    Buf out = {0};
    buf_format(&out, "# %s\n\n%s\n", MSG("reference.checks"), MSG("reference.checks_intro"));
    checks_page(&out, style, &checks);
    for (Category category = 0; category < CATEGORY_COUNT; category++) {
        page_gap(&out);
        buf_format(&out, "## %s\n", category_title(msg_language(), category));
        Catalogue some = in_category(&checks, category);
        if (category == any_rule.category)
            LIST_ADD(some, any_rule);
        EACH (check, some)
            explanation_page(&out, style, check);
    }
    return buf_text(&out);
}
