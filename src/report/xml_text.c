#include "report/xml_text.h"

#include "base/text.h"

// XML 1.0 has no way to hold most controls, U+FFFE or U+FFFF, so they are spelled out.
const char *xml_text(const char *text) {
    static const char *const escapes[][2] = {{"&", "&amp;"},
                                             {"<", "&lt;"},
                                             {">", "&gt;"},
                                             {"\"", "&quot;"},
                                             {"\xEF\xBF\xBE", "\\ufffe"},
                                             {"\xEF\xBF\xBF", "\\uffff"}};
    text = text_printable(text);
    EACH_ROW (escape, escapes)
        text = str_replace(text, (*escape)[0], (*escape)[1]);
    return text;
}
