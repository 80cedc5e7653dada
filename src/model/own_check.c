#include "model/own_check.h"

#include "model/id.h"

Strings own_keys(void) {
    return STRINGS("read", "write", "host", "port", "socket", "variable", "command");
}

Strings own_kinds(void) {
    Strings kinds = own_keys();
    EACH (kind, kinds)
        *kind = str_format(OWN_PREFIX "%s", *kind);
    STRINGS_ADD(&kinds, TOOL_PREFIX OWN_PREFIX "read", TOOL_PREFIX OWN_PREFIX "write");
    return kinds;
}

Category own_category(Expect expect) {
    return expect == EXPECT_ALLOW ? CATEGORY_MUST_WORK : CATEGORY_RULES;
}
