// SARIF 2.1.0, as GitHub's code scanning takes it: every result becomes an alert, and an alert
// whose result is gone is closed as fixed.
#include <ctype.h>

#include "base/digest.h"
#include "base/path.h"
#include "base/text.h"
#include "base/version.h"
#include "report/findings.h"
#include "report/wording.h"

enum { LONGEST_ID = 255, ID_START = 60, CATEGORY_DIGITS = 8 };

typedef struct {
    const char *severity, *level, *score;
} Level;

static const Level levels[] = {
    {"medium", "warning", "5.5"}, {"high", "error", "8.0"}, {"low", "note", "3.0"}};

static const Level *level_of(const FindingRow *row) {
    EACH_ROW (level, levels)
        if (str_eq(level->severity, row->severity))
            return level;
    return levels;
}

// In a message, braces are placeholders and [a](b) is a link.
static json_t *message(const char *text) {
    Strings lines = str_split(text, '\n');
    EACH (line, lines)
        *line = text_printable(*line);
    text = str_replace(str_replace(strings_join(lines, "\n"), "{", "{{"), "}", "}}");
    if (str_contains(text, "]("))
        text = str_replace(str_replace(str_replace(text, "\\", "\\\\"), "[", "\\["), "]", "\\]");
    return json_pack("{so}", "text", json_text(text));
}

static const char *hash_of(const char *text) { return str_after(digest_sha256(text), "sha256:"); }

static const char *id_of(const FindingRow *row) {
    const char *id = text_printable(row->id);
    return strlen(id) <= LONGEST_ID
               ? id
               : str_format("%s%s", text_repair(str_copy_n(id, ID_START)), hash_of(id));
}

static const char *uri_of(const char *path) {
    Buf uri = {0};
    bool is_absolute = path_is_absolute(path);
    if (is_absolute)
        buf_add(&uri, *path == '/' ? "file://" : "file:///");
    for (const char *at = path_normalize(path); *at; at++) {
        unsigned char c = (unsigned char)*at;
        bool is_plain = (c < 0x80 && isalnum(c)) || strchr(is_absolute ? "/-._~:" : "/-._~", c);
        buf_format(&uri, is_plain ? "%c" : "%%%02X", c);
    }
    return buf_text(&uri);
}

// Code scanning ignores a suppression. So a waiver is in the title, and has the score that stands
// for no severity, so that the alert holds up no merge.
static json_t *rule_of(const FindingRow *row) {
    bool is_security = row->category != CATEGORY_MUST_WORK;
    bool is_waived = row->standing == STANDING_WAIVED;
    const char *title = is_waived ? MSG_IN(LANGUAGE_EN, "findings.waived", "date",
                                           row->waiver->expires, "title", row->title)
                                  : row->title;
    json_t *properties = json_object();
    json_put(properties, "tags",
             json_texts(STRINGS(is_security ? "security" : NULL, category_name(row->category))));
    json_put_text(properties, "security-severity",
                  !is_security ? NULL
                  : is_waived  ? "0.0"
                               : level_of(row)->score);
    return json_pack("{so so so so s{ss} so}", "id", json_text(id_of(row)), "shortDescription",
                     message(text_shorten(text_printable(title), LONGEST_ID)), "fullDescription",
                     message(text_shorten(text_printable(row->about), LONGEST_ID)), "help",
                     message(row->help), "defaultConfiguration", "level", level_of(row)->level,
                     "properties", properties);
}

// Code scanning refuses a result with no file, so the subject stands in for one.
static json_t *location_of(const FindingRow *row, const char *subject) {
    const char *file = str_or(row->file, str_format("sandgauge/%s", subject));
    return json_pack("{s{s{ss} s{si}}}", "physicalLocation", "artifactLocation", "uri",
                     uri_of(file), "region", "startLine", row->line > 0 ? row->line : 1);
}

// The upload works the line's hash out itself, and warns of any other. It needs ours where there is
// no file, and where one line stands for many items.
static json_t *fingerprints_of(const FindingRow *row, const char *subject) {
    const char *hash = hash_of(json_canonical(json_texts(STRINGS(subject, row->id, row->item))));
    json_t *fingerprints = json_pack("{ss}", "sandgauge/v1", hash);
    json_put_text(fingerprints, "primaryLocationLineHash", !row->file || row->item ? hash : NULL);
    return fingerprints;
}

static json_t *result_of(const FindingRow *row, const char *subject, json_int_t rule_index) {
    bool is_waived = row->standing == STANDING_WAIVED;
    const char *name = str_or(row->item, row->id);
    Strings lines = STRINGS(str_format("%s: %s. %s", repeatable(name), row->mark, row->message));
    strings_extend(&lines, row->notes);
    EACH (line, lines)
        *line = text_printable(*line);
    json_t *result =
        json_pack("{so sI ss so s[o] so}", "ruleId", json_text(id_of(row)), "ruleIndex", rule_index,
                  "level", is_waived ? "note" : level_of(row)->level, "message",
                  message(strings_join(lines, "\n")), "locations", location_of(row, subject),
                  "partialFingerprints", fingerprints_of(row, subject));
    json_t *suppressions = json_array();
    if (is_waived)
        json_array_append_new(suppressions,
                              json_pack("{ss ss so s{ss}}", "kind", "external", "status",
                                        "accepted", "justification", json_text(row->waiver->reason),
                                        "properties", "expires", row->waiver->expires));
    json_put(result, "suppressions", suppressions);
    return result;
}

static json_t *invocation_of(Findings findings) {
    json_t *notifications = json_array();
    EACH (remark, findings.remarks)
        json_array_append_new(notifications, json_pack("{ss so}", "level", "note", "message",
                                                       message(text_printable(*remark))));
    return json_pack("{sb so}", "executionSuccessful", !findings.problem,
                     "toolExecutionNotifications", notifications);
}

// An upload closes only the alerts of its own category, so a run of some checks has its own.
static const char *category_of(Findings findings) {
    if (findings.narrowing.count == 0)
        return str_format("sandgauge/%s/", findings.subject);
    return str_format("sandgauge/%s/part-%.*s/", findings.subject, CATEGORY_DIGITS,
                      hash_of(json_canonical(json_texts(findings.narrowing))));
}

void write_sarif(Buf *out, Findings findings) {
    json_t *rules = json_array(), *results = json_array();
    const char *last_id = NULL; // the rows of one id stand together
    EACH (row, findings.rows) {
        if (!str_eq(row->id, last_id))
            json_array_append_new(rules, rule_of(row));
        last_id = row->id;
        if (row->standing >= STANDING_WAIVED || row->was_failing)
            json_array_append_new(
                results, result_of(row, findings.subject, (json_int_t)json_array_size(rules) - 1));
    }
    json_t *run = json_pack("{s{s{ss ss so}} s{so} s[o] so}", "tool", "driver", "name", "sandgauge",
                            "semanticVersion", program_version, "rules", rules, "automationDetails",
                            "id", json_text(category_of(findings)), "invocations",
                            invocation_of(findings), "results", results);
    buf_add(out, json_pretty(json_pack("{ss ss s[o]}", "$schema",
                                       "https://json.schemastore.org/sarif-2.1.0.json", "version",
                                       "2.1.0", "runs", run)));
}
