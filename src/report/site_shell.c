#include "report/site_shell.h"

#include <sha2.h>

#include "base/embedded.h"
#include "base/path.h"
#include "base/version.h"
#include "report/xml_text.h"

static const char *site_file(const char *path) {
    return str_replace(embedded_text(path_join("site", path)), "\r", "");
}

// A page that works from a file can't import, so its modules become one, with their names shared:
// each comes after those that it imports.
static void add_module(Buf *script, const char *path, Strings *added) {
    if (strings_contain(*added, path))
        return;
    LIST_ADD(*added, path);
    Strings lines = str_fields(site_file(path), "\n"), own = {0};
    bool is_import = false;
    EACH (line, lines) {
        is_import |= str_starts(*line, "import ");
        const char *from = is_import ? str_after(strstr(*line, " from \""), " from \"") : NULL;
        if (from) {
            const char *name = str_copy_n(from, strcspn(from, "\""));
            add_module(script, path_normalize(path_join(path_parent(path), name)), added);
        }
        STRINGS_ADD(&own, is_import ? NULL : str_or(str_after(*line, "export "), *line));
        is_import &= !from;
    }
    buf_line(script, strings_join(own, "\n"));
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

static const char *escaped_lines(const char *text) {
    Strings lines = str_split(text, '\n');
    EACH (line, lines)
        *line = xml_text(*line);
    return strings_join(lines, "\n");
}

void site_write(Buf *out, const Pool *pool, SitePage page) {
    Buf modules = {0};
    add_module(&modules, path_join(page.folder, "main.js"), &(Strings){0});
    const char *script = buf_text(&modules);
    const char *style = str_format("%s%s", site_file("common/page.css"),
                                   site_file(path_join(page.folder, "page.css")));
    // Two escaped texts go into the markup. All else is data, which the script shows as text.
    const char *const parts[] = {
        "lang",        language_code(msg_language()),
        "title",       xml_text(page.title),
        "no_script",   escaped_lines(page.without_script),
        "style",       style,
        "style_hash",  policy_hash(style),
        "script",      script,
        "script_hash", policy_hash(script),
        NULL,
    };
    const char *shell = embedded_text("site/page.html"), *gap = strstr(shell, "{data}");
    const char *tail = msg_fill(gap + strlen("{data}"), parts);
    buf_add(out, msg_fill(str_copy_n(shell, (size_t)(gap - shell)), parts));
    buf_format(out, "{\"labels\":%s,\"version\":%s,\"root\":%u,\"values\":[",
               json_for_script(labels()), json_for_script(json_text(program_version)),
               (unsigned)page.root);
    buf_reserve(out, pool->values.length + strlen(tail) + 2);
    buf_add(out, buf_text(&pool->values));
    buf_add(out, "]}");
    buf_add(out, tail);
}
