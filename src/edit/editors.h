// An editor for each syntax. It returns the text with the one difference made.
#pragma once

#include "edit/difference.h"
#include "edit/outline.h"

const char *edit_json(Document document, Difference difference);
const char *edit_toml(Document document, Difference difference);

// What both do to the member that has the difference's keys. A missing one changes nothing.
const char *edit_member(Document document, const Span *holder, const Span *member,
                        Difference difference);
