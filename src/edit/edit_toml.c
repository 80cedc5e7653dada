// TOML can spell one table in three ways: under a header, by dotted keys, and inline. What is added
// to a table is spelled in its way, since the others would define it twice.
#include "edit/editors.h"
#include "edit/spelling.h"
#include "edit/splice.h"

static Strings keys_from(Strings keys, size_t first) {
    return strings_of(keys.items + first, keys.count - first);
}

static size_t shared_keys(Strings a, Strings b) {
    size_t count = 0;
    while (count < a.count && count < b.count && str_eq(a.items[count], b.items[count]))
        count++;
    return count;
}

static bool leads_to(Strings start, Strings keys) {
    return shared_keys(start, keys) == start.count;
}

static bool is_list_of_tables(const json_t *value) {
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!json_is_object(json_array_get(value, i)))
            return false;
    return json_array_size(value) > 0;
}

// Finding

typedef struct {
    const Span *holder; // a section, or an inline table
    bool is_inline;
    Strings rest;       // the keys that remain, from there
    const Span *member; // that has just those, or NULL
} Place;

static Place descend(Place place) {
    EACH (member, place.holder->members) {
        if (!leads_to(member->keys, place.rest))
            continue;
        if (member->keys.count < place.rest.count)
            return descend((Place){member, true, keys_from(place.rest, member->keys.count)});
        place.member = member;
    }
    return place;
}

// The deepest section above the keys is the one that holds them, or would.
static Place find_place(const Span *whole, Strings keys) {
    const Span *deepest = whole->members.items;
    EACH (section, whole->members)
        if (leads_to(section->keys, keys) && section->keys.count < keys.count &&
            section->keys.count > deepest->keys.count)
            deepest = section;
    return descend((Place){deepest, false, keys_from(keys, deepest->keys.count)});
}

// Removing

// A section's keys go before its header, so that no key ever falls to the section above.
static const char *without_last_line(Document document, const Span *whole, const Span *section) {
    return section->members.count ? splice_out(document, section, LIST_LAST(section->members))
                                  : splice_out(document, whole, section);
}

// NULL once nothing is left of them.
static const char *without_one_part(Document document, Strings keys) {
    Span whole = outline_of(document);
    Place place = find_place(&whole, keys);
    EACH (section, whole.members)
        if (leads_to(keys, section->keys))
            return without_last_line(document, &whole, section);
    EACH (member, place.holder->members)
        if (leads_to(place.rest, member->keys))
            return splice_out(document, place.holder, member);
    return NULL;
}

static Document without(Document document, Strings keys) {
    for (const char *text; (text = without_one_part(document, keys));)
        document.text = text;
    return document;
}

// The sections of one item: its own, and those of the tables in it.
static const Span *last_section_of_item(const Span *whole, Strings keys, size_t index) {
    const Span *last = NULL;
    size_t count = 0;
    EACH (section, whole->members) {
        count += leads_to(keys, section->keys) && section->keys.count == keys.count;
        if (count == index + 1 && leads_to(keys, section->keys))
            last = section;
    }
    return last;
}

static const char *without_item(Document document, Strings keys, size_t index) {
    for (bool is_done = false; !is_done;) {
        Span whole = outline_of(document);
        const Span *section = last_section_of_item(&whole, keys, index);
        if (!section)
            break;
        is_done = section->keys.count == keys.count && !section->members.count;
        document.text = without_last_line(document, &whole, section);
    }
    return document.text;
}

// Adding

static void spell_section(Buf *out, Document document, Strings keys, json_t *table, bool is_item) {
    const char *newline = document_newline(document), *key;
    Buf pairs = {0}, sections = {0};
    json_t *value;
    json_object_foreach (table, key, value) {
        Strings inner = keys_from(keys, 0);
        LIST_ADD(inner, key);
        if (json_is_object(value))
            spell_section(&sections, document, inner, value, false);
        else
            buf_format(&pairs, "%s%s", spell_member(document, STRINGS(key), value, ""), newline);
    }
    if (is_item || pairs.length || !sections.length)
        buf_format(out, is_item ? "%s[[%s]]%s" : "%s[%s]%s", newline, spell_keys(SYNTAX_TOML, keys),
                   newline);
    buf_format(out, "%s%s", buf_text(&pairs), buf_text(&sections));
}

static const char *with_section(Document document, Strings keys, json_t *table, bool is_item) {
    const char *text = document.text, *newline = document_newline(document);
    Buf added = {0};
    buf_add(&added, *text && !str_ends(text, "\n") ? newline : "");
    spell_section(&added, document, keys, table, is_item);
    return str_format("%s%s", text, buf_text(&added) + (*text ? 0 : strlen(newline)));
}

// Above the first header and its comments, but below a directive such as #:schema.
static const char *with_first_pair(Document document, const Span *whole, const char *pair) {
    const char *newline = document_newline(document), *text = document.text;
    bool has_header = whole->members.count > 1;
    const char *at = has_header ? whole->members.items[1].start : text + strlen(text);
    at -= has_header ? strlen(margin_at(document, at)) : 0;
    for (const char *line = at; has_header && line > text; at = line) {
        for (line--; line > text && line[-1] != '\n';)
            line--;
        if (line[strspn(line, " \t")] != '#' || str_starts(line, "#:"))
            break;
    }
    return splice(document, at, at,
                  str_format("%s%s%s%s", at > text && at[-1] != '\n' ? newline : "", pair, newline,
                             has_header ? newline : ""));
}

// The last one whose dotted key defines a table on the way; or else the last of all, or NULL.
static const Span *nearest_pair(Place place) {
    const Span *nearest = place.holder->members.count ? LIST_LAST(place.holder->members) : NULL;
    EACH (member, place.holder->members)
        if (shared_keys(member->keys, place.rest) > 0)
            nearest = member;
    return nearest;
}

static const char *with_pair(Document document, const Span *whole, Place place, json_t *value) {
    const Span *above = nearest_pair(place);
    if (!above && !place.holder->keys.count)
        return with_first_pair(document, whole, spell_member(document, place.rest, value, ""));
    above = above ? above : place.holder;
    const char *margin = margin_at(document, above->start);
    const char *at = above->end + strcspn(above->end, "\r\n");
    return splice(document, at, at,
                  str_format("%s%s%s", document_newline(document), margin,
                             spell_member(document, place.rest, value, margin)));
}

// A table that only deeper headers have named has no section yet, and may get one.
static bool needs_own_section(Place place) {
    EACH (member, place.holder->members)
        if (shared_keys(member->keys, place.rest) + 1 == place.rest.count)
            return false;
    return place.rest.count > 1;
}

static const char *with_new(Document document, Strings keys, json_t *value) {
    Span whole = outline_of(document);
    Place place = find_place(&whole, keys);
    if (place.is_inline)
        return splice_in(document, place.holder, place.rest, value);
    if (json_is_object(value))
        return with_section(document, keys, value, false);
    if (is_list_of_tables(value)) {
        for (size_t i = 0; i < json_array_size(value); i++)
            document.text = with_section(document, keys, json_array_get(value, i), true);
        return document.text;
    }
    if (!needs_own_section(place))
        return with_pair(document, &whole, place, value);
    return with_section(document, strings_of(keys.items, keys.count - 1),
                        json_pack("{sO}", *LIST_LAST(keys), value), false);
}

// A list of sections can hold only tables, and it is gone with its last one.
static const char *with_item(Document document, Strings keys, json_t *item) {
    Span whole = outline_of(document);
    if (!last_section_of_item(&whole, keys, 0))
        return with_new(document, keys, json_pack("[O]", item));
    return json_is_object(item) ? with_section(document, keys, item, true) : document.text;
}

const char *edit_toml(Document document, Difference difference) {
    Strings keys = difference.keys;
    Span whole = outline_of(document);
    Place place = find_place(&whole, keys);
    if (place.member)
        return edit_member(document, place.holder, place.member, difference);
    if (difference.kind == DIFFERENCE_REMOVE_ITEM)
        return without_item(document, keys, difference.index);
    if (difference.kind == DIFFERENCE_APPEND)
        return with_item(document, keys, difference.value);
    document = without(document, keys);
    return difference.kind == DIFFERENCE_SET ? with_new(document, keys, difference.value)
                                             : document.text;
}
