// A bisection, for a terminal, for a vendor and for programs.
#pragma once

#include "judge/bisection.h"
#include "report/anonymous.h"
#include "report/page.h"

typedef struct {
    const Bisection *bisection;
    const char *target, *package;
    // The rest is for the Markdown, and has none of the user's own names.
    Anonymizer anonymizer;
    const char *command;
    const char *settings;      // the text of those that shape the sandbox; NULL if there are none
    const char *settings_file; // as the command names them; NULL if they are the agent's own
} BisectReport;

extern const Format bisect_formats[];

void bisect_page(Buf *out, Style style, const void *subject); // table and Markdown
// The Markdown's last part: the machine, the settings, the command and the evidence.
void bisect_appendix(Buf *out, Style style, const BisectReport *report);
const char *boundary_state(const CheckResult *check); // of one side, for people
