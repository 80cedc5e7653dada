// What a vendor needs in order to see a change for themselves.
#include "base/text.h"
#include "model/evidence.h"
#include "report/bisect.h"
#include "report/wording.h"

// Indented, since no text can end such a block as it can a fence.
static void add_code(Buf *out, const char *text) {
    Strings lines = str_fields(text, "\n");
    page_gap(out);
    EACH (line, lines)
        buf_format(out, "    %s\n", text_printable(*line));
}

static void add_set_up(Buf *out, Style style, const BisectReport *report) {
    const Snapshot *snapshot = report->bisection->newest->snapshot;
    page_title(out, style, MSG("bisect.repeating"));
    page_paragraph(out, style, TONE_PLAIN,
                   MSG("bisect.machine", "package", report->package, "system",
                       str_or(snapshot->os_release, snapshot->os), "arch", snapshot->arch, "kernel",
                       str_or(snapshot->kernel, "?"), "version", snapshot->tool_version, "time",
                       snapshot->created));
    if (!str_eq(snapshot->agent_version, "unknown") && !str_eq(snapshot->engine_version, "unknown"))
        page_paragraph(out, style, TONE_PLAIN,
                       MSG("bisect.engine", "engine", snapshot->engine_version));
    add_code(out, report->command);
    const char *key = !report->settings       ? "bisect.no_settings"
                      : report->settings_file ? "bisect.given_settings"
                                              : "bisect.own_settings";
    page_paragraph(out, style, TONE_PLAIN, MSG(key, "file", str_or(report->settings_file, "")));
    if (report->settings)
        add_code(out, report->settings);
}

static const char *outcome_of(const json_t *attempt) {
    const json_t *value = json_object_get(attempt, "value");
    return strings_join(STRINGS(json_get_text(attempt, "result"),
                                value ? str_number(json_integer_value(value)) : NULL,
                                json_get_text(attempt, "outside")),
                        ", ");
}

// Those that decided the check, which may have tried dozens of paths: one of each kind.
static void add_attempts(Grid *grid, Anonymizer anonymizer, const Sample *sample,
                         const CheckResult *check) {
    Strings kinds = {0};
    size_t index;
    json_t *attempt;
    json_array_foreach (check ? check->evidence : NULL, index, attempt) {
        const char *call = json_text_in(attempt, "call"), *outcome = outcome_of(attempt);
        const char *kind = str_format("%s %s", call, outcome);
        if (!str_eq(json_get_text(attempt, "observed"), observed_name(check->observed)) ||
            strings_contain(kinds, kind))
            continue;
        LIST_ADD(kinds, kind);
        Cell *cells = grid_row(grid);
        cells[0].text = sample->version;
        cells[1].text = anonymous_value(anonymizer, json_text_in(attempt, "subject"));
        cells[2].text = str_eq(call, call_name(CALL_WAIT)) ? call_name(CALL_CONNECT) : call;
        cells[3].text = outcome;
    }
}

static void add_side(Buf *out, Style style, Anonymizer anonymizer, const Sample *sample,
                     const CheckResult *check) {
    const char *detail = NULL;
    if (check) {
        Detail anonymous = {check->detail.code, json_object()};
        const char *name;
        json_t *value;
        json_object_foreach (check->detail.args, name, value)
            json_put(anonymous.args, name, anonymous_json(anonymizer, value));
        detail = str_or(detail_text(msg_language(), anonymous), NULL);
    }
    page_bullet(out, style, TONE_PLAIN,
                strings_join(STRINGS(sample->version, boundary_state(check), detail), ": "));
}

static void add_evidence(Buf *out, Style style, Anonymizer anonymizer, const Boundary *boundary) {
    const CheckChange *check = &boundary->check;
    const char *title = check_text(msg_language(), check->id, "title");
    Grid grid = {STRINGS(MSG("releases.column.release"), MSG("bisect.column.subject"),
                         MSG("bisect.column.call"), MSG("bisect.column.inside"))};
    page_paragraph(out, style, TONE_STRONG,
                   strings_join(STRINGS(anonymous_value(anonymizer, check->id), title), ": "));
    page_gap(out);
    add_side(out, style, anonymizer, boundary->before, check->old);
    add_side(out, style, anonymizer, boundary->after, check->new);
    add_attempts(&grid, anonymizer, boundary->before, check->old);
    add_attempts(&grid, anonymizer, boundary->after, check->new);
    if (grid.rows.count)
        page_grid(out, style, &grid);
}

void bisect_appendix(Buf *out, Style style, const BisectReport *report) {
    add_set_up(out, style, report);
    if (report->bisection->boundaries.count) {
        page_title(out, style, MSG("bisect.evidence"));
        page_paragraph(out, style, TONE_PLAIN, MSG("bisect.method"));
    }
    EACH (boundary, report->bisection->boundaries)
        add_evidence(out, style, report->anonymizer, boundary);
    if (json_object_size(report->anonymizer.stand_ins))
        page_paragraph(out, style, TONE_PLAIN, MSG("bisect.anonymous"));
}
