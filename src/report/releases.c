#include "report/releases.h"

static bool is_too_old(const ReleasesReport *report, const Release *release) {
    return report->oldest && release_compare(release->version, report->oldest) < 0;
}

static Strings tags_of(const ReleaseList *list, const Release *release) {
    Strings tags = {0};
    const char *tag;
    json_t *version;
    json_object_foreach (list->tags, tag, version)
        STRINGS_ADD(&tags, str_eq(json_string_value(version), release->version) ? tag : NULL);
    return tags;
}

static void releases_page(Buf *out, Style style, const void *subject) {
    const ReleasesReport *report = subject;
    Grid grid = {STRINGS(MSG("releases.column.release"), MSG("releases.column.published"),
                         MSG("releases.column.cached"), MSG("releases.column.notes"))};
    EACH (release, report->shown) {
        Strings notes = tags_of(report->list, release);
        STRINGS_ADD(&notes, is_too_old(report, release) ? MSG("releases.too_old") : NULL);
        Cell *cells = grid_row(&grid);
        cells[0].text = release->version;
        cells[1].text = release->day;
        cells[2] = strings_contain(report->cached, release->version)
                       ? (Cell){MSG("releases.yes"), TONE_GOOD}
                       : (Cell){MSG("releases.no"), TONE_FAINT};
        cells[3].text = strings_join(notes, ", ");
    }
    page_grid(out, style, &grid);
    page_paragraph(out, style, TONE_PLAIN,
                   MSG("releases.summary", "package", report->package, "time", report->list->listed,
                       "count", str_number((int64_t)report->cached.count), "folder",
                       report->folder));
}

static void releases_json(Buf *out, Style style, const void *subject) {
    (void)style;
    const ReleasesReport *report = subject;
    json_t *json = json_pack("{si}", "schema", 1), *releases = json_array();
    EACH (release, report->shown)
        json_array_append(releases, json_pack("{ss ss? so sb sb}", "version", release->version,
                                              "published", release->day, "tags",
                                              json_texts(tags_of(report->list, release)), "cached",
                                              strings_contain(report->cached, release->version),
                                              "too_old", is_too_old(report, release)));
    json_put_text(json, "target", report->target);
    json_put_text(json, "package", report->package);
    json_put_text(json, "listed", report->list->listed);
    json_put_text(json, "cache", report->folder);
    json_put(json, "releases", releases);
    buf_add(out, json_pretty(json));
}

const Format releases_formats[] = {
    {"table", releases_page}, {"md", releases_page}, {"json", releases_json}, {0}};
