#include "edit/edit.h"

#include "base/jsonc.h"
#include "base/toml.h"
#include "edit/editors.h"
#include "edit/spelling.h"

// A table that only its keys define vanishes with the last of them, and the next round restores it.
enum { MOST_ROUNDS = 3 };

static bool is_blank_json(Document document) {
    return document.syntax == SYNTAX_JSON && !*str_trim(jsonc_blanked(document.text));
}

json_t *document_tree(Document document, const char *file, Error *error) {
    if (document.syntax == SYNTAX_TOML)
        return toml_parse(document.text, strlen(document.text), file, NULL, error);
    const char *strict =
        is_blank_json(document) ? "{}" : jsonc_blanked(jsonc_decoded(document.text));
    json_t *tree = json_parse(strict, strlen(strict), file, 0, error);
    if (tree && !json_is_object(tree))
        FAIL(error, "edit.no_table", "file", file);
    return json_is_object(tree) ? tree : NULL;
}

// Each step copies the text, so its memory is given back at once.
static void make_difference(Buf *text, Document document, Difference difference) {
    Arena scratch = {0}, *lasting = mem_use(&scratch);
    document.text = str_copy(buf_text(text));
    const char *edited =
        (document.syntax == SYNTAX_JSON ? edit_json : edit_toml)(document, difference);
    mem_use(lasting);
    buf_clear(text);
    buf_add(text, edited);
    mem_free(&scratch);
}

const char *document_edited(Document document, json_t *wanted, const char *file, Error *error) {
    json_t *tree = document_tree(document, file, error);
    if (!tree)
        return NULL;
    Buf text = {0};
    const char *newline = document.newline = document_newline(document);
    buf_add(&text, document.text);
    if (is_blank_json(document) && json_object_size(wanted))
        buf_format(&text, "%s{}%s", text.length && !str_ends(document.text, newline) ? newline : "",
                   newline);
    for (int round = 0; tree && !json_equal(tree, wanted) && round < MOST_ROUNDS; round++) {
        Differences differences = differences_between(tree, wanted);
        EACH (difference, differences)
            make_difference(&text, document, *difference);
        tree = document_tree((Document){buf_text(&text), document.syntax}, file, error);
    }
    if (json_equal(tree, wanted))
        return buf_text(&text);
    FAIL(error, "edit.failed", "file", file);
    return NULL;
}
