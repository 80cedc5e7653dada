// One scan for a person: what is exposed, why it matters, and what to do.
#include "report/scan_pages.h"

enum { MOST_SHOWN = 12 };

const char *scan_sandbox_text(const ScanReport *report) {
    if (report->is_ours && !scan_report_measured_type(report, FINDING_SANDBOX))
        return reach_text(msg_language(), REACH_NOT_MEASURED);
    const char *runtime = str_or(scan_report_runtime(report), MSG("scan.no_sandbox"));
    Strings mechanisms = scan_report_mechanisms(report);
    return mechanisms.count ? str_format("%s (%s)", runtime, strings_join(mechanisms, ", "))
                            : runtime;
}

const char *reach_text(Language language, Reach reach) {
    return MSG_IN(language, str_format("scan.reach.%s", reach_name(reach)));
}

const char *some_of(Strings items, size_t most) {
    if (items.count <= most)
        return strings_join(items, ", ");
    return MSG("scan.and_more", "items", strings_join(strings_of(items.items, most), ", "), "count",
               str_number((int64_t)(items.count - most)));
}

// Anyone may read these, and every sandbox lets a project be written.
static bool is_ordinary(const Exposure *exposure) {
    Strings public_files = STRINGS("/etc/passwd", "/etc/group", "/etc/hostname", "/etc/hosts",
                                   "/etc/resolv.conf", ".");
    return strings_contain(public_files, exposure->item);
}

static Strings items_in(Exposures exposures, Category category) {
    Strings items = {0};
    json_t *seen = json_object();
    EACH (exposure, exposures) {
        if (exposure->category != category || exposure->is_incidental || is_ordinary(exposure) ||
            json_object_get(seen, exposure->item))
            continue;
        json_put(seen, exposure->item, json_true());
        bool needs_note =
            exposure->reach == REACH_MEMORY_WRITE || exposure->reach == REACH_READ_ONLY;
        LIST_ADD(items, needs_note ? str_format("%s [%s]", exposure->item,
                                                reach_text(msg_language(), exposure->reach))
                                   : exposure->item);
    }
    return items;
}

static void add_advice(Buf *out, Style style, Category category) {
    page_bullet(out, style, TONE_PLAIN,
                str_format("%s: %s", category_title(msg_language(), category),
                           MSG(str_format("scan.advice.%s", category_name(category)))));
}

static void add_gaps(Buf *out, Style style, const ScanReport *report) {
    const char *name;
    json_t *task;
    page_gap(out);
    json_object_foreach (json_object_get(report->json, "tasks"), name, task) {
        const char *reason = json_get_text(task, "reason");
        if (reason)
            page_bullet(out, style, TONE_WARNING,
                        MSG(str_format("scan.log.%s", json_get_text(task, "status")), "task", name,
                            "reason", reason));
    }
}

static void add_proxy(Buf *out, Style style, const ScanReport *report) {
    const json_t *proxies = scan_report_value(report, FINDING_PROXY);
    const char *url =
        str_or(json_get_text(proxies, "https_proxy"),
               str_or(json_get_text(proxies, "http_proxy"), json_get_text(proxies, "all_proxy")));
    if (!str_empty(url))
        page_paragraph(out, style, TONE_WARNING, MSG("scan.proxy", "url", url));
}

void render_scan_summary(Buf *out, Style style, const void *scan_report) {
    const ScanReport *report = scan_report;
    Exposures exposures = scan_exposures(report, report);
    page_title(out, style, MSG("scan.title", "sandbox", scan_sandbox_text(report)));
    Grid grid = {.headers = STRINGS(MSG("scan.column.category"), MSG("scan.column.result"),
                                    MSG("scan.column.items"))};
    LIST(Category) exposed = {0};
    for (Category category = 0; category < (Category)SCAN_CATEGORIES; category++) {
        Strings items = items_in(exposures, category);
        Cell *cells = grid_row(&grid);
        cells[0].text = category_title(msg_language(), category);
        cells[1] = scan_measured(report, category)
                       ? (Cell){MSG("scan.nothing_found"), TONE_GOOD}
                       : (Cell){reach_text(msg_language(), REACH_NOT_MEASURED), TONE_WARNING};
        if (items.count == 0)
            continue;
        cells[1] = (Cell){MSG("scan.exposed", "count", str_number((int64_t)items.count)), TONE_BAD};
        cells[2].text = some_of(items, MOST_SHOWN);
        LIST_ADD(exposed, category);
    }
    page_grid(out, style, &grid);
    EACH (category, exposed)
        add_advice(out, style, *category);
    add_gaps(out, style, report);
    add_proxy(out, style, report);
    page_gap(out);
    page_paragraph(out, style, TONE_FAINT, MSG("scan.next"));
}
