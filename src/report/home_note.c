#include "report/home_note.h"

// A snapshot from a later release may have a value that we have no words for.
static const char *words_for(Language language, const char *field, const char *value) {
    return value ? msg_template(language, str_format("%s.%s", field, value)) : NULL;
}

const char *home_note(Language language, const Snapshot *snapshot) {
    Strings sentences = STRINGS(words_for(language, "home_reason", snapshot->home_reason),
                                words_for(language, "home", snapshot->home),
                                words_for(language, "project", snapshot->project));
    return sentences.count ? strings_join(sentences, " ") : NULL;
}
