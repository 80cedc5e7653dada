// What stands in a report's place when the command did not finish. The subject is the cause.
#include "base/json.h"
#include "judge/verdict.h"
#include "report/formats.h"
#include "report/tsv.h"
#include "report/xml_text.h"
#include "store/snapshot_file.h"

void failure_page(Buf *out, Style style, const void *cause) {
    page_title(out, style, MSG("failure.title"));
    page_paragraph(out, style, TONE_BAD, MSG("report.unfinished", "cause", cause));
    page_paragraph(out, style, TONE_PLAIN, MSG("failure.means"));
}

void failure_json(Buf *out, Style style, const void *cause) {
    (void)style;
    buf_add(out,
            json_pretty(json_pack("{si ss so}", "schema", SNAPSHOT_SCHEMA, "status",
                                  run_status_name(RUN_INCOMPLETE), "error", json_text(cause))));
}

void failure_csv(Buf *out, Style style, const void *cause) {
    (void)style;
    csv_line(out, STRINGS("verdict", "why"));
    csv_line(out, STRINGS("INCOMPLETE", cause));
}

void failure_html(Buf *out, Style style, const void *cause) {
    (void)style;
    const char *title = xml_text(MSG("failure.title"));
    buf_format(out,
               "<!doctype html>\n<html lang=\"%s\">\n<meta charset=\"utf-8\">\n<title>%s</title>\n"
               "<h1>%s</h1>\n<p>%s</p>\n<p>%s</p>\n</html>\n",
               language_code(msg_language()), title, title,
               xml_text(MSG("report.unfinished", "cause", cause)), xml_text(MSG("failure.means")));
}
