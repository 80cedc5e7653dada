#include "edit/editors.h"
#include "edit/splice.h"

const char *edit_member(Document document, const Span *holder, const Span *member,
                        Difference difference) {
    if (!member)
        return document.text;
    if (difference.kind == DIFFERENCE_SET)
        return splice_value(document, member, difference.value);
    if (difference.kind == DIFFERENCE_REMOVE)
        return splice_out(document, holder, member);
    if (difference.kind == DIFFERENCE_APPEND)
        return splice_in(document, member, (Strings){0}, difference.value);
    return difference.index < member->members.count
               ? splice_out(document, member, &member->members.items[difference.index])
               : document.text;
}

// Of a repeated key, the last counts.
static const Span *member_named(const Span *holder, const char *key) {
    const Span *found = NULL;
    EACH (member, holder->members)
        if (strings_contain(member->keys, key))
            found = member;
    return found;
}

const char *edit_json(Document document, Difference difference) {
    const Span whole = outline_of(document), *holder = NULL, *member = &whole;
    EACH (key, difference.keys) {
        holder = member;
        member = holder ? member_named(holder, *key) : NULL;
    }
    if (holder && !member && difference.kind == DIFFERENCE_SET)
        return splice_in(document, holder, STRINGS(*LIST_LAST(difference.keys)), difference.value);
    Document edited = {edit_member(document, holder, member, difference), SYNTAX_JSON};
    // A repeated key would bring its earlier value back.
    return member && difference.kind == DIFFERENCE_REMOVE ? edit_json(edited, difference)
                                                          : edited.text;
}
