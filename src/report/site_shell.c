#include "report/site_shell.h"

#include <sha2.h>

#include "base/embedded.h"

// The modules in site/, each after those that it uses as it loads.
static const char *const modules[] = {"data",    "dom",   "state",   "parts", "drawer", "matrix",
                                      "compare", "trend", "changes", "run",   "main"};

// A page that works from a file can't import, so its modules become one, with their names shared.
static const char *joined_script(void) {
    Buf script = {0};
    EACH_ROW (module, modules) {
        Strings lines = str_fields(embedded_text(str_format("site/%s.js", *module)), "\r\n");
        EACH (line, lines)
            if (!str_starts(*line, "import "))
                buf_line(&script, str_or(str_after(*line, "export "), *line));
    }
    return buf_text(&script);
}

// As a content security policy spells it: SHA-256, in Base64.
static const char *policy_hash(const char *text) {
    static const char letters[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t digest[SHA256_DIGEST_LENGTH + 1] = {0};
    SHA2_CTX context;
    SHA256Init(&context);
    SHA256Update(&context, (const uint8_t *)text, strlen(text));
    SHA256Final(digest, &context);
    Buf hash = {0};
    for (size_t bit = 0; bit < 8 * SHA256_DIGEST_LENGTH; bit += 6)
        buf_add_char(&hash,
                     letters[(digest[bit / 8] << 8 | digest[bit / 8 + 1]) >> (10 - bit % 8) & 63]);
    return str_format("sha256-%s=", buf_text(&hash));
}

static const json_t *labels(void) {
    json_t *texts = json_object();
    Strings keys = {0}, prefixes = STRINGS("site.", "category.", "fact.", "matrix.", "history.");
    EACH (prefix, prefixes)
        strings_extend(&keys, msg_keys(*prefix));
    EACH (key, keys)
        json_put_text(texts, *key, MSG(*key));
    return texts;
}

void site_write(Buf *out, const char *title, const Pool *pool, Ref root) {
    const char *script = joined_script();
    const char *style = str_replace(embedded_text("site/page.css"), "\r", "");
    // Only our own text goes into the markup. All else is data, which the script shows as text.
    const char *const parts[] = {
        "lang",        language_code(msg_language()),
        "title",       title,
        "no_script",   MSG("site.no_script"),
        "style",       style,
        "style_hash",  policy_hash(style),
        "script",      script,
        "script_hash", policy_hash(script),
        NULL,
    };
    const char *shell = embedded_text("site/page.html"), *gap = strstr(shell, "{data}");
    const char *tail = msg_fill(gap + strlen("{data}"), parts);
    buf_add(out, msg_fill(str_copy_n(shell, (size_t)(gap - shell)), parts));
    buf_format(out, "{\"labels\":%s,\"root\":%u,\"values\":[", json_for_script(labels()),
               (unsigned)root);
    buf_reserve(out, pool->values.length + strlen(tail) + 2);
    buf_add(out, buf_text(&pool->values));
    buf_add(out, "]}");
    buf_add(out, tail);
}
