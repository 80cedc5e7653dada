// An audit as one page with no script: each answer, with its checks folded away under it.
#include "report/answer.h"
#include "report/audit.h"
#include "report/xml_text.h"

enum { DETAILS_WIDTH = 130 };

static const char head[] =
    "<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\""
    " content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<style>\n"
    ":root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }\n"
    "body { max-width: 66rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }\n"
    "section { border-left: 5px solid; margin: 1.5rem 0; padding: .1rem 1rem .6rem;"
    " background: #8881 }\n"
    ".passed { border-color: #2a9d57 } .failed { border-color: #d64545 }"
    " .incomplete { border-color: #d99a1b }\n"
    "h2 { font-size: 1.15rem } summary { cursor: pointer }"
    " pre { overflow-x: auto; font-size: .8rem }\n"
    "</style>\n";

static void add_element(Buf *out, const char *name, const char *text) {
    if (text)
        buf_format(out, "<%s>%s</%s>\n", name, xml_text(text), name);
}

static void add_details(Buf *out, const Audit *audit, const JudgedRun *run) {
    JudgedRun whole = *run;
    Buf text = {0};
    whole.shows_all = true;
    whole.shows_only_failures = false;
    audit_details(&text, (Style){.width = DETAILS_WIDTH}, audit, &whole);
    buf_add(out, "<details>\n");
    add_element(out, "summary", MSG("answer.every_check"));
    buf_add(out, "<pre>");
    Strings lines = str_split(buf_text(&text), '\n');
    EACH (line, lines)
        buf_line(out, xml_text(*line));
    buf_add(out, "</pre>\n</details>\n");
}

static void add_target(Buf *out, const Audit *audit, const AuditedTarget *target) {
    Answer answer = answer_for(audit, target);
    buf_format(out, "<section class=\"%s\">\n", run_status_name(audited_status(target)));
    add_element(out, "h2", answer.verdict.text);
    add_element(out, "p", answer.cause);
    buf_add(out, "<ul>\n");
    EACH (finding, answer.findings)
        add_element(out, "li", *finding);
    buf_add(out, "</ul>\n");
    EACH (note, answer.notes)
        add_element(out, "p", note->text);
    if (answer.next_step)
        buf_format(out, "<p><b>%s</b></p>\n", xml_text(answer.next_step));
    if (target->run)
        add_details(out, audit, target->run);
    buf_add(out, "</section>\n");
}

void audit_html(Buf *out, Style style, const void *subject) {
    (void)style;
    const Audit *audit = subject;
    const char *title = MSG("answer.title", "label", audit->label);
    buf_format(out, "<!doctype html>\n<html lang=\"%s\">\n%s", language_code(msg_language()), head);
    add_element(out, "title", title);
    add_element(out, "h1", title);
    EACH (target, audit->targets)
        add_target(out, audit, target);
    Strings closing = answer_closing(audit);
    EACH (line, closing)
        add_element(out, "p", *line);
    buf_add(out, "</html>\n");
}
