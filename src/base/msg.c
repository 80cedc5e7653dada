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
    bool indexed, has_guessed;
    Arena texts; // which outlast any caller's
    Entry slots[SLOTS];
} Messages;

static Messages languages[LANGUAGE_COUNT];
static Language current_language;

void msg_set_language(Language language) { current_language = language; }

Language msg_language(void) { return current_language; }

const char *language_code(Language language) { return language == LANGUAGE_KO ? "ko" : "en"; }

static Entry *slot_for(Messages *messages, const char *key, size_t length) {
    for (uint64_t at = bytes_hash(key, length);; at++) {
        Entry *slot = &messages->slots[at % SLOTS];
        if (!slot->key || (slot->key_length == length && memcmp(slot->key, key, length) == 0))
            return slot;
    }
}

static void index_file(Messages *messages, const char *line) {
    for (const char *end; (end = strchr(line, '\n')); line = end + 1) {
        size_t length = strcspn(line, " #\n");
        if (length > 0 && str_starts(line + length, separator))
            *slot_for(messages, line, length) = (Entry){line, length};
    }
}

static const char *folder_of(Language language) {
    return language == LANGUAGE_KO ? "locale/ko/" : "locale/en/";
}

static Messages *messages_in(Language language) {
    Messages *messages = &languages[language];
    const char *folder = folder_of(language);
    Arena *outer = mem_use(&messages->texts);
    for (const EmbeddedFile *file = embedded_files; !messages->indexed && file->name; file++)
        if (str_starts(file->name, folder))
            index_file(messages, embedded_text(file->name));
    mem_use(outer);
    messages->indexed = true;
    return messages;
}

// A command that says little may find it all in the file that is named as its first key starts, and
// then inflates no other.
static Messages *first_guess(Language language, const char *key) {
    Messages *messages = &languages[language];
    if (messages->has_guessed)
        return messages;
    Arena *outer = mem_use(&messages->texts);
    const char *file = str_format("%s%.*s.txt", folder_of(language), (int)strcspn(key, "."), key);
    index_file(messages, str_or(embedded_text(file), ""));
    mem_use(outer);
    messages->has_guessed = true;
    return messages;
}

const char *msg_template(Language language, const char *key) {
    const Entry *entry = slot_for(first_guess(language, key), key, strlen(key));
    if (!entry->key)
        entry = slot_for(messages_in(language), key, strlen(key));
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
    EACH_ROW (entry, messages_in(LANGUAGE_EN)->slots)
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

// A value that is itself a whole message, such as the name of a kind of file, has an English twin.
static const char *english_twin(const char *value) {
    size_t length = strlen(str_or(value, ""));
    EACH_ROW (entry, messages_in(current_language)->slots) {
        const char *text = entry->key ? entry->key + entry->key_length + strlen(separator) : "";
        if (length && str_starts(text, value) && text[length] == '\n')
            return MSG_IN(LANGUAGE_EN, str_copy_n(entry->key, entry->key_length));
    }
    return str_or(value, "");
}

void error_from_message(Error *error, const char *const *key_and_pairs) {
    error_set(error, msg_text(current_language, key_and_pairs));
    if (current_language == LANGUAGE_EN)
        return;
    Strings english = STRINGS(key_and_pairs[0]);
    for (const char *const *pair = key_and_pairs + 1; pair[0]; pair += 2)
        STRINGS_ADD(&english, pair[0], english_twin(pair[1]));
    LIST_ADD(english, NULL);
    error->english = msg_text(LANGUAGE_EN, english.items);
}
