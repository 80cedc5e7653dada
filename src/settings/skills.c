#include "settings/skills.h"

#include <ctype.h>

#include "settings/definitions.h"
#include "settings/layers.h"

#define KEY "allowed-tools"

// Up to the next key, or the end of the front matter. It is read both as YAML and as written,
// since agents take much that is none. Whether it is a list or one text, only parentheses hold a
// rule together.
static Strings rules_from(const char *at) {
    Strings rules = {0};
    while (*at && !(*at == '\n' && (isalpha((unsigned char)at[1]) || str_starts(at, "\n---")))) {
        if (!isalpha((unsigned char)*at)) {
            at += *at == '#' ? strcspn(at, "\n") : 1;
            continue;
        }
        const char *start = at;
        for (int depth = 0; *at && !strchr(depth > 0 ? "\r\n" : " \t\r\n,]'\"", *at); at++)
            depth += (*at == '(') - (*at == ')');
        LIST_ADD(rules, str_copy_n(start, (size_t)(at - start)));
    }
    return rules;
}

Node skill_take_rules(Settings *settings, const char *path, const char *text, SpellRule *spell) {
    const char *key = strstr(text, "\n" KEY), *value = front_matter_text(text, KEY);
    if (!front_matter_has(text, KEY, NULL) ||
        str_eq(front_matter_text(text, "disable-model-invocation"), "true"))
        return (Node){0};
    Strings written = rules_from(key ? key + strlen("\n" KEY) : ""), rules = {0};
    strings_extend(&written, rules_from(str_or(value, "")));
    EACH (rule, written) {
        const char *spelled = spell ? spell(*rule) : *rule;
        if (spelled)
            strings_add_once(&rules, spelled);
    }
    if (rules.count && !settings->skill_rules.count)
        LIST_ADD(settings->notes, DETAIL("skill_allows", "file", path));
    EACH (rule, rules)
        strings_add_once(&settings->skill_rules, *rule);
    size_t line = 1;
    for (key = strstr(text, KEY); key && text < key; text++)
        line += *text == '\n';
    json_t *tree = json_pack("{so}", KEY, json_texts(rules));
    return node_member(node_root(layers_file_apart(settings->dialect, path, line, tree)), KEY);
}
