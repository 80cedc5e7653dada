// A fleet's table of formats, and the two that have a row for each machine: CSV and JUnit.
#include "report/findings.h"
#include "report/fleet.h"
#include "report/fleet_words.h"
#include "report/site.h"
#include "report/tsv.h"

enum { MOST_IDS = 10, MOST_LABELS = 20 };

static const char *agents_of(const FleetMachine *machine) {
    Strings names = {0};
    EACH (agent, machine->agents)
        LIST_ADD(names, strings_join(STRINGS(agent->name, agent->version), " "));
    return strings_join(names, "; ");
}

static const char *machine_line(const Fleet *fleet, const FleetMachine *machine) {
    const FleetAgent *agent = machine->agents.count ? machine->agents.items : &(FleetAgent){0};
    Buf line = {0};
    csv_line(&line, STRINGS(machine->label, machine_verdict_name(machine->verdict),
                            machine->group ? str_number((int64_t)machine->group) : "",
                            str_or(machine->created, ""), str_or(machine->file, ""),
                            str_or(agent->os_release, str_or(agent->os, "")), agents_of(machine),
                            strings_join(ids_of(machine->failing), " "),
                            strings_join(machine->newly_open, " "),
                            strings_join(machine_sentences(LANGUAGE_EN, fleet, machine, 3), " ")));
    return buf_text(&line);
}

static void fleet_csv(Buf *out, Style style, const void *subject) {
    (void)style;
    const Fleet *fleet = subject;
    csv_line(out, STRINGS("label", "verdict", "group", "created", "report", "system", "agents",
                          "failing", "newly_open", "why"));
    EACH (machine, fleet->machines) {
        Arena scratch = {0}, *lasting = mem_use(&scratch);
        const char *line = machine_line(fleet, machine);
        mem_use(lasting);
        buf_add(out, line);
        mem_free(&scratch);
    }
    EACH (file, fleet->damaged)
        csv_line(out,
                 STRINGS("", "DAMAGED", "", "", file->file, "", "", "", "", file->cause.english));
}

static FindingRow machine_row(const Fleet *fleet, const FleetMachine *machine) {
    static const Standing standings[MACHINE_VERDICT_COUNT] = {STANDING_PASSED, STANDING_FAILED,
                                                              STANDING_BROKEN, STANDING_BROKEN};
    const char *mark = machine_verdict_name(machine->verdict);
    Arena scratch = {0}, *lasting = mem_use(&scratch);
    const char *why = strings_join(machine_sentences(LANGUAGE_EN, fleet, machine, MOST_IDS), " ");
    mem_use(lasting);
    FindingRow row = {machine->label, .class_name = "machines",
                      .standing = standings[machine->verdict], .mark = mark,
                      .message = str_copy(str_or(why, mark))};
    mem_free(&scratch);
    return row;
}

static void fleet_junit(Buf *out, Style style, const void *subject) {
    (void)style;
    const Fleet *fleet = subject;
    Findings findings = {"fleet", fleet->created, STRINGS(fleet_headline(LANGUAGE_EN, fleet))};
    strings_extend(&findings.remarks, remark_texts(fleet_remarks(LANGUAGE_EN, fleet, MOST_LABELS)));
    EACH (machine, fleet->machines)
        LIST_ADD(findings.rows, machine_row(fleet, machine));
    EACH (file, fleet->damaged)
        LIST_ADD(findings.rows,
                 (FindingRow){file->file, .class_name = "files", .standing = STANDING_BROKEN,
                              .mark = "DAMAGED", .message = file->cause.english});
    write_junit(out, findings);
}

const Format fleet_formats[] = {
    {"table", fleet_page},
    {"md", fleet_page},
    {"json", fleet_json},
    {"csv", fleet_csv},
    {"junit", fleet_junit},
    {"html", fleet_html},
    {0},
};
