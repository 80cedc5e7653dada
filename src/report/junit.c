// JUnit's XML: one suite, with a test case for each row. Checks are not timed, but some readers
// need a time.
#include "report/findings.h"
#include "report/xml_text.h"

static const char *const elements[STANDING_COUNT] = {[STANDING_SKIPPED] = "skipped",
                                                     [STANDING_WAIVED] = "skipped",
                                                     [STANDING_FAILED] = "failure",
                                                     [STANDING_BROKEN] = "error"};

static const char *xml_lines(Strings lines) {
    Buf text = {0};
    EACH (line, lines)
        buf_line(&text, xml_text(*line));
    return buf_text(&text);
}

static void add_case(Buf *out, const FindingRow *row, const char *subject) {
    const char *element = elements[row->standing];
    Strings lines = STRINGS(row->title, row->message);
    strings_extend(&lines, row->notes);
    const char *message = row->standing == STANDING_WAIVED
                              ? strings_join(strings_of(lines.items + 1, lines.count - 1), " ")
                              : row->message;
    buf_format(out, "    <testcase classname=\"%s.%s\" name=\"%s\" time=\"0\">\n", subject,
               str_or(row->class_name, category_name(row->category)),
               xml_text(str_or(row->item, row->id)));
    if (row->standing >= STANDING_FAILED)
        buf_format(out, "      <%s type=\"%s\" message=\"%s\">%s</%s>\n", element, row->mark,
                   xml_text(message), xml_lines(lines), element);
    else if (element)
        buf_format(out, "      <skipped message=\"%s\"/>\n", xml_text(message));
    else
        buf_format(out, "      <system-out>%s</system-out>\n", xml_text(message));
    buf_add(out, "    </testcase>\n");
}

void write_junit(Buf *out, Findings findings) {
    size_t counts[STANDING_COUNT] = {0};
    EACH (row, findings.rows)
        counts[row->standing]++;
    const char *subject = xml_text(findings.subject),
               *totals = str_format("tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"0\"",
                                    findings.rows.count, counts[STANDING_FAILED],
                                    counts[STANDING_BROKEN]);
    buf_format(out,
               "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"sandgauge\" %s>\n"
               "  <testsuite name=\"%s\" %s skipped=\"%zu\"",
               totals, subject, totals, counts[STANDING_SKIPPED] + counts[STANDING_WAIVED]);
    if (!str_empty(findings.created))
        buf_format(out, " timestamp=\"%s\"", xml_text(findings.created));
    buf_add(out, ">\n");
    EACH (row, findings.rows)
        add_case(out, row, subject);
    buf_format(out, "    <system-out>%s</system-out>\n  </testsuite>\n</testsuites>\n",
               xml_lines(findings.remarks));
}
