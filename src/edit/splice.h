// The smallest changes to a document's text. Each returns the new text, and no comment is lost.
#pragma once

#include "edit/outline.h"

const char *splice(Document document, const char *from, const char *to, const char *text);
const char *splice_value(Document document, const Span *span, json_t *value);
// Adds a last member within brackets; with no `keys`, an item of a list.
const char *splice_in(Document document, const Span *brackets, Strings keys, json_t *value);
// Takes out a member, and with it one comma, and its line if nothing else is on that.
const char *splice_out(Document document, const Span *holder, const Span *member);
