#include "report/anonymous.h"

#include <ctype.h>

#include "base/redact.h"
#include "model/catalogue.h"
#include "os/os.h"

enum { LONGEST_PLAIN_NUMBER = 5, MOST_ERRNO = 140 };

// What settings and evidence often hold, and no message does.
static const char usual_words[] =
    "Read Edit Write Bash WebFetch domain acceptEdits bypassPermissions dontAsk read-only "
    "workspace-write danger-full-access on-request untrusted 127.0.0.1 192.0.2.1 db8 localhost "
    "canary.invalid github.com pem key node_modules";

static bool is_in_word(char c) { return isalnum((unsigned char)c) || strchr("._-", c) || c & 0x80; }

static size_t word_length(const char *text) {
    size_t length = 0;
    while (text[length] && is_in_word(text[length]))
        length++;
    return length;
}

// Without the dots of a hidden file, a file's ending or a sentence's end. *lead counts the first.
static const char *core_of(const char *word, size_t length, size_t *lead) {
    for (*lead = 0; *lead < length && word[*lead] == '.';)
        ++*lead;
    while (length > *lead && word[length - 1] == '.')
        length--;
    return str_copy_n(word + *lead, length - *lead);
}

static void learn(json_t *words, const char *text) {
    for (size_t length, lead; text && *text; text += length ? length : 1)
        if ((length = word_length(text)))
            json_object_set_nocheck(words, core_of(text, length, &lead), json_true());
}

Anonymizer anonymizer_make(const char *home, const char *project, Strings more_public_words) {
    json_t *words = json_object();
    Strings keys = msg_keys("");
    Catalogue checks = catalogue_checks();
    learn(words, usual_words);
    learn(words, strings_join(more_public_words, " "));
    EACH (key, keys)
        learn(words, msg_template(LANGUAGE_EN, *key));
    EACH (check, checks)
        learn(words, strings_join(STRINGS(check->id, check->paths, check->subjects), " "));
    for (int error = 1; error < MOST_ERRNO; error++)
        learn(words, str_format("%s %s", os_error_name(error), os_error_text(error)));
    return (Anonymizer){home, project, words, json_object()};
}

static const char *stand_in(Anonymizer anonymizer, const char *word) {
    size_t digits = strspn(word, "0123456789");
    if ((!word[digits] && digits <= LONGEST_PLAIN_NUMBER) ||
        json_object_get(anonymizer.public_words, word))
        return word;
    if (!json_object_get(anonymizer.stand_ins, word))
        json_object_set_nocheck(
            anonymizer.stand_ins, word,
            json_text(str_format("name%zu", json_object_size(anonymizer.stand_ins) + 1)));
    return json_get_text(anonymizer.stand_ins, word);
}

// What follows `folder`, if the text starts with all of it; or NULL.
static const char *after_folder(const char *text, const char *folder) {
    const char *rest = str_empty(folder) || str_ends(folder, "/") ? NULL : str_after(text, folder);
    return rest && (!*rest || !is_in_word(*rest)) ? rest : NULL;
}

// The project is often in the home, so it comes first. Claude Code starts such a path with //.
static const char *shorten_folder(Anonymizer anonymizer, const char *text, Buf *out) {
    const char *path = text + str_starts(text, "//");
    bool is_home = str_eq(anonymizer.project, anonymizer.home);
    const char *in_project = is_home ? NULL : after_folder(path, anonymizer.project);
    const char *rest = in_project ? in_project : after_folder(path, anonymizer.home);
    if (rest)
        buf_add(out, in_project ? "." : "~");
    return rest;
}

const char *anonymous_value(Anonymizer anonymizer, const char *text) {
    Buf out = {0};
    for (const char *at = text, *rest; *at;) {
        size_t length = word_length(at), lead;
        if ((at == text || !is_in_word(at[-1])) && (rest = shorten_folder(anonymizer, at, &out))) {
            at = rest;
        } else if (length == 0) {
            buf_add_char(&out, *at++);
        } else {
            const char *core = core_of(at, length, &lead);
            buf_repeat(&out, '.', lead);
            buf_add(&out, stand_in(anonymizer, core));
            buf_repeat(&out, '.', length - lead - strlen(core));
            at += length;
        }
    }
    return buf_text(&out);
}

// A key like allowRead is a setting's name, even if we don't know it or it is misspelled.
static bool is_camel_case(const char *key) {
    size_t letters = 0;
    while (isalpha((unsigned char)key[letters]))
        letters++;
    return !key[letters] && islower((unsigned char)*key) && !str_eq(key, str_lower(key));
}

json_t *anonymous_json(Anonymizer anonymizer, json_t *value) {
    if (json_is_string(value))
        return json_text(anonymous_value(anonymizer, json_string_value(value)));
    if (!json_is_array(value) && !json_is_object(value))
        return value;
    json_t *copy = json_is_array(value) ? json_array() : json_object(), *member;
    const char *key;
    size_t index;
    json_array_foreach (value, index, member)
        json_array_append(copy, anonymous_json(anonymizer, member));
    json_object_foreach (value, key, member) {
        const char *name = is_camel_case(key) ? key : anonymous_value(anonymizer, key);
        json_put(copy, name, anonymous_json(anonymizer, member));
    }
    return copy;
}

// A slash, an @ or a dot before a letter marks a path, a login or a host.
static bool may_name_something(Anonymizer anonymizer, const char *word) {
    for (size_t length, lead; *word; word += length ? length : 1) {
        const char *core = core_of(word, length = word_length(word), &lead);
        const char *dot = strrchr(core, '.');
        if (strchr("/\\@", *word) || (dot && isalpha((unsigned char)dot[1])) ||
            json_object_get(anonymizer.stand_ins, core))
            return true;
    }
    return false;
}

const char *anonymous_prose(Anonymizer anonymizer, const char *text) {
    // These may have spaces in them.
    const char *folders[][2] = {{anonymizer.project, "./"}, {anonymizer.home, "~/"}};
    EACH_ROW (folder, folders)
        if (!str_empty((*folder)[0]) && !str_ends((*folder)[0], "/"))
            text = str_replace(text, str_format("%s/", (*folder)[0]), (*folder)[1]);
    Strings words = str_split(redact_text(text), ' ');
    EACH (word, words)
        if (may_name_something(anonymizer, *word))
            *word = anonymous_value(anonymizer, *word);
    return strings_join(words, " ");
}
