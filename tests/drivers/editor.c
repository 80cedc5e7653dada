// Reads a JSON list of {text, is_toml, wanted}, and prints for each its edited text and the diff.
#include <stdio.h>

#include "edit/edit.h"
#include "edit/line_diff.h"
#include "edit/masking.h"

int main(void) {
    json_setup(1);
    json_t *cases = json_loadf(stdin, 0, NULL), *answers = json_array(), *one;
    size_t index;
    json_array_foreach (cases, index, one) {
        bool is_toml = json_is_true(json_object_get(one, "is_toml"));
        Document document = {json_text_in(one, "text"), is_toml ? SYNTAX_TOML : SYNTAX_JSON};
        Error error = {0};
        const char *text = document_edited(document, json_object_get(one, "wanted"), "-", &error);
        json_t *answer = json_object();
        json_put_text(answer, "text", text);
        json_put_text(answer, "error", text ? NULL : error.text);
        json_put_text(answer, "diff", text ? line_diff(document.text, text) : NULL);
        json_put_text(answer, "masked", text ? document_masked(document) : NULL);
        json_array_append(answers, answer);
    }
    return fputs(json_compact(answers), stdout) < 0;
}
