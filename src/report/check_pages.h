// The catalogue in words: for `checks`, `explain` and docs/checks.md.
#pragma once

#include "model/catalogue.h"
#include "report/page.h"

// `checks` is a Catalogue.
void checks_page(Buf *out, Style style, const void *checks);
void checks_json(Buf *out, Style style, const void *checks);
// `check` is a CheckInfo, which may be made up for a rule, with no severity.
void explanation_page(Buf *out, Style style, const void *check);
void explanation_json(Buf *out, Style style, const void *check);
const char *checks_reference(void); // Markdown
