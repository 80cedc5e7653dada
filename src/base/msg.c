#include "base/msg.h"

#include "base/embedded.h"

// A language is the files of one folder, with a `key = text` line for each message. A line that is
// indented by four spaces continues the one above, and {name} is a placeholder.
typedef struct {
    const char *key; // in the embedded file, so it ends at a space
    size_t key_length;
} Entry;

enum { SLOTS = 4096 };
static const char separator[] = " = ";
static const char continuation[] = "\n    ";

typedef struct {
    bool indexed;
    Entry slots[SLOTS];
} Catalogue;

static Catalogue catalogues[LANGUAGE_COUNT];
static Language current_language;

void msg_set_language(Language language) { current_language = language; }

Language msg_language(void) { return current_language; }

const char *language_code(Language language) { return language == LANGUAGE_KO ? "ko" : "en"; }

static Entry *slot_for(Catalogue *catalogue, const char *key, size_t length) {
    for (uint64_t at = bytes_hash(key, length);; at++) {
        Entry *slot = &catalogue->slots[at % SLOTS];
        if (!slot->key || (slot->key_length == length && memcmp(slot->key, key, length) == 0))
            return slot;
    }
}

static void index_file(Catalogue *catalogue, const char *line) {
    for (const char *end; (end = strchr(line, '\n')); line = end + 1) {
        size_t length = strcspn(line, " #\n");
        if (length > 0 && str_starts(line + length, separator))
            *slot_for(catalogue, line, length) = (Entry){line, length};
    }
}

static Catalogue *catalogue_for(Language language) {
    Catalogue *catalogue = &catalogues[language];
    const char *folder = language == LANGUAGE_KO ? "locale/ko/" : "locale/en/";
    for (const EmbeddedFile *file = embedded_files; !catalogue->indexed && file->name; file++)
        if (str_starts(file->name, folder))
            index_file(catalogue, file->text);
    catalogue->indexed = true;
    return catalogue;
}

const char *msg_template(Language language, const char *key) {
    const Entry *entry = slot_for(catalogue_for(language), key, strlen(key));
    if (!entry->key)
        return NULL;
    const char *start = entry->key + entry->key_length + strlen(separator);
    const char *end = start + strcspn(start, "\n");
    while (str_starts(end, continuation))
        end += 1 + strcspn(end + 1, "\n");
    return str_replace(str_copy_n(start, (size_t)(end - start)), continuation, "\n");
}

Strings msg_keys(const char *prefix) {
    Strings keys = {0};
    EACH_ROW (entry, catalogue_for(LANGUAGE_EN)->slots)
        if (str_starts(entry->key, prefix))
            LIST_ADD(keys, str_copy_n(entry->key, entry->key_length));
    strings_sort(&keys);
    return keys;
}

// The pair that `text` starts with, as {name}.
static const char *const *placeholder_at(const char *text, const char *const *pairs) {
    for (; *text == '{' && pairs[0]; pairs += 2)
        if (str_starts(str_after(text + 1, pairs[0]), "}"))
            return pairs;
    return NULL;
}

const char *msg_fill(const char *template, const char *const *pairs) {
    Buf text = {0};
    while (*template) {
        const char *const *pair = placeholder_at(template, pairs);
        size_t length = pair ? strlen(pair[0]) + 2 : 1 + strcspn(template + 1, "{");
        if (pair)
            buf_add(&text, str_or(pair[1], ""));
        else
            buf_add_n(&text, template, length);
        template += length;
    }
    return buf_text(&text);
}

const char *msg_text(Language language, const char *const *key_and_pairs) {
    const char *template = msg_template(language, key_and_pairs[0]);
    return msg_fill(template ? template : key_and_pairs[0], key_and_pairs + 1);
}
