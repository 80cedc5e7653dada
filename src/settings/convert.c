// Claude Code's settings as srt takes them.
#include "base/path.h"
#include "settings/reader.h"
#include "settings/settings.h"

typedef struct {
    const Settings *settings;
    const char *home;
    Strings *left_out;
    json_t *srt;
} Conversion;

static void remark(const Conversion *conversion, const char *message, Strings keys) {
    if (conversion->left_out)
        strings_add_once(conversion->left_out,
                         str_format("%s: %s", node_place(node_find(conversion->settings, keys)),
                                    MSG(message, "key", strings_join(keys, "."))));
}

static const char *with_home(const Conversion *conversion, const char *path) {
    const char *rest = conversion->home ? path_within(path, "~") : NULL;
    return rest ? path_join(conversion->home, rest) : path;
}

// Copies what srt shares with the section at `keys`, which is `from`.
static void carry_section(const Conversion *conversion, Strings keys, json_t *from, json_t *into) {
    const char *key;
    json_t *value;
    json_object_foreach (from, key, value) {
        Strings path = strings_of(keys.items, keys.count);
        LIST_ADD(path, key);
        Carry carry = json_is_null(value) ? CARRY_NOTHING : keys_carry(*LIST_LAST(keys), key);
        if (carry == CARRY_NOTHING)
            remark(conversion, "convert.left_out", path);
        if (carry == CARRY_VALUE)
            json_put(into, key, value);
        if (carry == CARRY_MEMBERS && !json_object_get(into, key))
            json_put(into, key, json_object());
        if (carry == CARRY_MEMBERS)
            carry_section(conversion, path, value, json_object_get(into, key));
    }
}

static void add_to_list(json_t *section, const char *list, const char *text) {
    if (!json_object_get(section, list))
        json_put(section, list, json_array());
    if (!json_has_text(json_object_get(section, list), text))
        json_array_append(json_object_get(section, list), json_text(text));
}

static void carry_rule(const Conversion *conversion, const Rule *rule) {
    static const char *const lists[][2] = {[ACCESS_READ] = {"denyRead", "allowRead"},
                                           [ACCESS_WRITE] = {"denyWrite", "allowWrite"},
                                           [ACCESS_DOMAIN] = {"deniedDomains", "allowedDomains"}};
    if (rule->is_ignored || rule->is_credential)
        return;
    const char *list = lists[rule->access][rule->allows];
    if (rule->access != ACCESS_DOMAIN)
        add_to_list(json_object_get(conversion->srt, "filesystem"), list,
                    with_home(conversion, rule_path(rule)));
    else if (srt_takes_domain(rule->pattern, rule->allows))
        add_to_list(json_object_get(conversion->srt, "network"), list, rule->pattern);
}

// srt refuses a mask that it has no way to lift again. Denying hides the same secret.
static void adapt_credentials(const Conversion *conversion, const char *list) {
    json_t *credentials = json_object_get(conversion->srt, "credentials"), *entry;
    bool can_mask = json_object_get(json_object_get(conversion->srt, "network"), "tlsTerminate") ||
                    json_is_true(json_object_get(credentials, "allowPlaintextInject"));
    size_t index;
    json_array_foreach (json_object_get(credentials, list), index, entry) {
        const char *path = json_get_text(entry, "path");
        if (path)
            json_put_text(entry, "path", with_home(conversion, path_anchored(path, ".")));
        if (can_mask || !str_eq(json_get_text(entry, "mode"), "mask"))
            continue;
        json_put_text(entry, "mode", "deny");
        json_object_del(entry, "injectHosts");
        json_object_del(credentials, "awsPairs");
        remark(conversion, "convert.mask_denied", STRINGS("sandbox", "credentials", list));
    }
}

json_t *settings_to_srt(const Settings *settings, const char *home, Strings *left_out,
                        Error *error) {
    if (!settings_need_dialect(
            settings, settings->dialect == DIALECT_CLAUDE || settings->dialect == DIALECT_SRT,
            "srt", error))
        return NULL;
    if (settings->dialect == DIALECT_SRT)
        return json_deep_copy(settings->merged);
    // srt requires these five lists, and Claude Code always lets a command write in the project.
    Conversion conversion = {settings, home, left_out,
                             json_pack("{s{s[]s[]}s{s[]s[s]s[]}}", "network", "allowedDomains",
                                       "deniedDomains", "filesystem", "denyRead", "allowWrite", ".",
                                       "denyWrite")};
    json_t *sandbox = json_object_get(settings_to_claude(settings, ".", error), "sandbox");
    carry_section(&conversion, STRINGS("sandbox"), sandbox, conversion.srt);
    EACH (rule, settings->rules)
        carry_rule(&conversion, rule);
    adapt_credentials(&conversion, "files");
    adapt_credentials(&conversion, "envVars");
    return conversion.srt;
}
