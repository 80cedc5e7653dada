#pragma once

// Any bytes as the text of an element or of a quoted attribute, in XML or in HTML.
const char *xml_text(const char *text);
