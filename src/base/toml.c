#include "base/toml.h"

#include "base/text.h"
#include "base/toml_reader.h"

// How a table or an array came to be, which decides what may still be added to it. One that was
// written as a value has no mark, and is closed.
typedef enum {
    MADE_ON_THE_WAY = TOML_NOT_FINITE + 1, // `a` of [a.b]
    MADE_BY_HEADER,
    MADE_BY_DOTTED_KEY,
    MADE_AS_TABLE_ARRAY,
} Origin;

// A name that is, or is about to be, in a table.
typedef struct {
    json_t *table;
    const json_t *name;
    const char *at;
    int depth;
} Slot;

static void skip_spaces(TomlReader *reader) { reader->at += strspn(reader->at, " \t"); }

static void skip_to_line_end(TomlReader *reader) {
    skip_spaces(reader);
    if (*reader->at == '#')
        reader->at += strcspn(reader->at, "\r\n");
}

static void skip_blank_lines(TomlReader *reader) {
    do
        skip_to_line_end(reader);
    while (toml_take_newline(reader));
}

static json_t *slot_get(const Slot *slot) {
    return json_object_getn(slot->table, json_string_value(slot->name),
                            json_string_length(slot->name));
}

static json_t *slot_set(TomlReader *reader, const Slot *slot, json_t *value) {
    const char *name = json_string_value(slot->name);
    json_object_setn_nocheck(slot->table, name, json_string_length(slot->name), value);
    positions_put_key(&reader->positions, slot->table, name, slot->at);
    return value;
}

static json_t *marked(TomlReader *reader, json_t *value, Origin origin) {
    positions_mark(&reader->positions, value, (int)origin);
    return value;
}

static Origin origin_of(const TomlReader *reader, const json_t *value) {
    return (Origin)positions_mark_of(&reader->positions, value);
}

static json_t *read_name(TomlReader *reader) {
    const char *start = reader->at;
    if (*start == '"' || *start == '\'')
        return toml_read_string(reader, false);
    reader->at += strspn(start, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-");
    if (reader->at == start)
        return toml_fail(reader, start, "key");
    return json_stringn_nocheck(start, (size_t)(reader->at - start));
}

// The table that a name before a dot stands for.
static json_t *enter(TomlReader *reader, const Slot *slot, bool in_header) {
    json_t *found = slot_get(slot);
    if (!found)
        found = slot_set(reader, slot, marked(reader, json_object(), MADE_ON_THE_WAY));
    Origin origin = origin_of(reader, found);
    if (in_header && origin == MADE_AS_TABLE_ARRAY)
        return json_array_get(found, json_array_size(found) - 1);
    if (in_header && origin >= MADE_ON_THE_WAY)
        return found;
    if (origin == MADE_ON_THE_WAY || origin == MADE_BY_DOTTED_KEY)
        return marked(reader, found, MADE_BY_DOTTED_KEY);
    return toml_fail(reader, slot->at, "closed");
}

// Reads a dotted key from `slot->table` on, and leaves the slot at its last name.
static bool read_key(TomlReader *reader, Slot *slot, bool in_header) {
    while (slot->table) {
        skip_spaces(reader);
        slot->at = reader->at;
        slot->name = ++slot->depth > TOML_DEPTH_LIMIT ? toml_fail(reader, slot->at, "deep")
                                                      : read_name(reader);
        if (!slot->name)
            return false;
        skip_spaces(reader);
        if (!toml_take(reader, "."))
            return true;
        slot->table = enter(reader, slot, in_header);
    }
    return false;
}

static json_t *read_value(TomlReader *reader, int depth);

static json_t *read_pair(TomlReader *reader, json_t *table, int depth) {
    Slot slot = {.table = table, .depth = depth};
    if (!read_key(reader, &slot, false))
        return NULL;
    if (!toml_take(reader, "="))
        return toml_fail(reader, reader->at, "equals");
    if (slot_get(&slot))
        return toml_fail(reader, slot.at, "twice");
    skip_spaces(reader);
    positions_put_value(&reader->positions, slot.table, json_string_value(slot.name), reader->at);
    json_t *value = read_value(reader, slot.depth);
    return value ? slot_set(reader, &slot, value) : NULL;
}

static json_t *read_array(TomlReader *reader, int depth) {
    json_t *array = json_array();
    for (skip_blank_lines(reader); !toml_take(reader, "]"); skip_blank_lines(reader)) {
        positions_put_item(&reader->positions, array, json_array_size(array), reader->at);
        json_t *item = read_value(reader, depth + 1);
        if (!item)
            return NULL;
        json_array_append(array, item);
        skip_blank_lines(reader);
        if (!toml_take(reader, ",") && *reader->at != ']')
            return toml_fail(reader, reader->at, "array");
    }
    return array;
}

static json_t *read_inline_table(TomlReader *reader, int depth) {
    json_t *table = json_object();
    for (skip_blank_lines(reader); !toml_take(reader, "}"); skip_blank_lines(reader)) {
        if (!read_pair(reader, table, depth))
            return NULL;
        skip_blank_lines(reader);
        if (!toml_take(reader, ",") && *reader->at != '}')
            return toml_fail(reader, reader->at, "inline_table");
    }
    return table;
}

static json_t *read_value(TomlReader *reader, int depth) {
    if (depth > TOML_DEPTH_LIMIT)
        return toml_fail(reader, reader->at, "deep");
    if (*reader->at == '"' || *reader->at == '\'')
        return toml_read_string(reader, true);
    if (toml_take(reader, "["))
        return read_array(reader, depth);
    if (toml_take(reader, "{"))
        return read_inline_table(reader, depth);
    return toml_read_bare_value(reader);
}

static json_t *define_table(TomlReader *reader, const Slot *slot) {
    json_t *found = slot_get(slot);
    if (found && origin_of(reader, found) != MADE_ON_THE_WAY)
        return toml_fail(reader, slot->at, "twice");
    return marked(reader, slot_set(reader, slot, found ? found : json_object()), MADE_BY_HEADER);
}

static json_t *append_table(TomlReader *reader, const Slot *slot) {
    json_t *array = slot_get(slot);
    if (!array)
        array = slot_set(reader, slot, marked(reader, json_array(), MADE_AS_TABLE_ARRAY));
    if (origin_of(reader, array) != MADE_AS_TABLE_ARRAY)
        return toml_fail(reader, slot->at, "twice");
    json_t *table = json_object();
    positions_put_item(&reader->positions, array, json_array_size(array), slot->at);
    json_array_append(array, table);
    return table;
}

// After its first bracket. Returns the table that the lines below it fill.
static json_t *read_header(TomlReader *reader, json_t *root, int *depth) {
    bool is_array = toml_take(reader, "[");
    Slot slot = {.table = root};
    if (!read_key(reader, &slot, true))
        return NULL;
    if (!toml_take(reader, is_array ? "]]" : "]"))
        return toml_fail(reader, reader->at, "header");
    *depth = slot.depth;
    return is_array ? append_table(reader, &slot) : define_table(reader, &slot);
}

static json_t *read_document(TomlReader *reader) {
    json_t *root = json_object(), *table = root;
    int depth = 0;
    for (skip_blank_lines(reader); *reader->at; skip_blank_lines(reader)) {
        if (toml_take(reader, "["))
            table = read_header(reader, root, &depth);
        else if (!read_pair(reader, table, depth))
            return NULL;
        if (!table)
            return NULL;
        skip_to_line_end(reader);
        if (*reader->at && !toml_take_newline(reader))
            return toml_fail(reader, reader->at, "line_end");
    }
    return root;
}

// These are wrong wherever they stand, so one pass spares every other function the care.
static const char *forbidden_character(const char *text, size_t length) {
    for (const char *next = text; next < text + length;) {
        const char *at = next;
        int32_t character = utf8_next(&next);
        bool is_space = *at == '\t' || *at == '\n' || (*at == '\r' && at[1] == '\n');
        if ((character < ' ' && !is_space) || character == 0x7F)
            return at;
    }
    return NULL;
}

json_t *toml_parse(const char *text, size_t length, const char *file, Positions *positions,
                   Error *error) {
    if (length > TOML_SIZE_LIMIT) {
        FAIL(error, "input.too_large", "file", file, "limit", str_number(TOML_SIZE_LIMIT >> 20));
        return NULL;
    }
    char *copy = mem_alloc(length + 1);
    memcpy(copy, text, length);
    TomlReader reader = {copy, file, positions_start(copy, length), error};
    const char *forbidden = forbidden_character(copy, length);
    json_t *root = forbidden ? toml_fail(&reader, forbidden, "character") : read_document(&reader);
    if (positions)
        *positions = reader.positions;
    return root;
}

TomlKind toml_kind(const Positions *positions, const json_t *value) {
    return json_is_string(value) ? (TomlKind)positions_mark_of(positions, value) : TOML_ORDINARY;
}

const char *toml_quote(const char *text) {
    Buf quoted = {0};
    buf_add_char(&quoted, '"');
    for (const char *at = text_repair(text); *at;) {
        int32_t character = utf8_next(&at);
        if (character == '"' || character == '\\')
            buf_add_char(&quoted, '\\');
        if (text_is_hidden(character))
            buf_format(&quoted, character > 0xFFFF ? "\\U%08X" : "\\u%04X", (unsigned)character);
        else
            utf8_add(&quoted, character);
    }
    buf_add_char(&quoted, '"');
    return buf_text(&quoted);
}
