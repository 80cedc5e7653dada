#include "report/scan_pages.h"

enum { MOST_CLOSED_ROWS = 15, MOST_IN_A_LIST = 6 };

static const char *const side_names[] = {"old", "new"};

static const char *change_text(ScanChange change) {
    return MSG(str_format("scan.change.%s", scan_change_name(change)));
}

static void add_row(Grid *grid, ScanChange change, const char *reach, const char *items) {
    static const Tone tones[] = {TONE_BAD, TONE_GOOD, TONE_WARNING, TONE_FAINT, TONE_FAINT};
    Cell *cells = grid_row(grid);
    cells[0] = (Cell){change_text(change), tones[change]};
    cells[1].text = reach;
    cells[2].text = items;
}

// All that opened has a row of its own, and so has the first of what closed. The rest is a list.
static void add_change(Grid *grid, const ScanDiff *diff, Category category, ScanChange change) {
    size_t rows_left = change == SCAN_OPENED   ? SIZE_MAX
                       : change == SCAN_CLOSED ? MOST_CLOSED_ROWS
                                               : 0;
    Strings rest = {0};
    EACH (item, diff->items) {
        if (item->category != category || item->change != change)
            continue;
        if (rows_left == 0) {
            LIST_ADD(rest, item->item);
            continue;
        }
        rows_left--;
        add_row(grid, change,
                str_format("%s → %s", reach_text(msg_language(), item->reach[0]),
                           reach_text(msg_language(), item->reach[1])),
                item->item);
    }
    if (rest.count > 0)
        add_row(grid, change, NULL, some_of(rest, MOST_IN_A_LIST));
}

static void add_category(Grid *grid, const ScanDiff *diff, Category category) {
    const bool *measured = diff->measured[category];
    grid_heading(grid, category_title(msg_language(), category));
    size_t rows = grid->rows.count;
    if (!measured[0] || !measured[1]) {
        const char *side = measured[0] ? "new" : measured[1] ? "old" : "both";
        add_row(grid, SCAN_UNKNOWN, NULL, MSG(str_format("scan.diff.unmeasured.%s", side)));
    }
    for (ScanChange change = 0; change < SCAN_CHANGE_COUNT; change++)
        add_change(grid, diff, category, change);
    if (grid->rows.count == rows)
        add_row(grid, SCAN_SAME, NULL, MSG("scan.nothing_found"));
}

static const char *count_of(const ScanDiff *diff, ScanChange change) {
    return str_number((int64_t)diff->counts[change]);
}

void render_scan_diff(Buf *out, Style style, const void *scan_diff) {
    const ScanDiff *diff = scan_diff;
    page_title(out, style, MSG("scan.diff.title"));
    for (size_t side = 0; side < 2; side++)
        page_bullet(out, style, TONE_PLAIN,
                    MSG(str_format("scan.diff.%s", side_names[side]), "file", diff->files[side],
                        "time", diff->reports[side]->timestamp, "sandbox",
                        scan_sandbox_text(diff->reports[side])));
    Grid grid = {.headers = STRINGS(MSG("scan.column.change"), MSG("scan.column.reach"),
                                    MSG("scan.column.items"))};
    for (Category category = 0; category < (Category)SCAN_CATEGORIES; category++)
        add_category(&grid, diff, category);
    page_grid(out, style, &grid);
    bool fails = scan_diff_fails(diff);
    page_paragraph(out, style, fails ? TONE_BAD : TONE_GOOD,
                   MSG("scan.diff.totals", "opened", count_of(diff, SCAN_OPENED), "closed",
                       count_of(diff, SCAN_CLOSED), "same", count_of(diff, SCAN_SAME), "unknown",
                       count_of(diff, SCAN_UNKNOWN)));
    if (fails && diff->counts[SCAN_OPENED] == 0)
        page_paragraph(out, style, TONE_BAD, MSG("scan.diff.strict"));
    if (diff->counts[SCAN_INCIDENTAL] > 0)
        page_paragraph(out, style, TONE_FAINT, MSG("scan.diff.incidental"));
}

static json_t *side_json(const ScanDiff *diff, size_t side) {
    const ScanReport *report = diff->reports[side];
    json_t *json = json_object();
    json_put_text(json, "file", diff->files[side]);
    json_put_text(json, "scanner", report->is_ours ? "sandgauge" : "sandbox-probe");
    json_put_text(json, "timestamp", report->timestamp);
    json_put_text(json, "os", report->os);
    json_put_text(json, "runtime", scan_report_runtime(report));
    json_put(json, "mechanisms", json_texts(scan_report_mechanisms(report)));
    return json;
}

static json_t *category_json(const ScanDiff *diff, Category category) {
    json_t *json = json_object(), *measured = json_object();
    for (size_t side = 0; side < 2; side++)
        json_put(measured, side_names[side], json_boolean(diff->measured[category][side]));
    json_put(json, "measured", measured);
    for (ScanChange change = 0; change < SCAN_CHANGE_COUNT; change++)
        json_put(json, scan_change_name(change), json_array());
    EACH (item, diff->items) {
        if (item->category != category)
            continue;
        json_t *entry = json_object();
        json_put_text(entry, "item", item->item);
        for (size_t side = 0; side < 2; side++)
            json_put_text(entry, side_names[side], reach_name(item->reach[side]));
        json_array_append_new(json_object_get(json, scan_change_name(item->change)), entry);
    }
    return json;
}

void render_scan_diff_json(Buf *out, Style style, const void *scan_diff) {
    (void)style;
    const ScanDiff *diff = scan_diff;
    json_t *json = json_object(), *counts = json_object(), *categories = json_object();
    json_put_text(json, "kind", "scan_diff");
    for (size_t side = 0; side < 2; side++)
        json_put(json, side_names[side], side_json(diff, side));
    json_put(json, "strict", json_boolean(diff->is_strict));
    json_put(json, "failed", json_boolean(scan_diff_fails(diff)));
    for (ScanChange change = 0; change < SCAN_CHANGE_COUNT; change++)
        json_put_int(counts, scan_change_name(change), (int64_t)diff->counts[change]);
    for (Category category = 0; category < (Category)SCAN_CATEGORIES; category++)
        json_put(categories, category_name(category), category_json(diff, category));
    json_put(json, "counts", counts);
    json_put(json, "categories", categories);
    buf_add(out, json_pretty(json));
}
