// The keys that each agent knows. An agent passes over any other without a word, so we speak up.
#include "base/suggest.h"
#include "base/text.h"
#include "settings/excerpt.h"
#include "settings/reader.h"

enum { CLAUDE = 1 << DIALECT_CLAUDE, SRT = 1 << DIALECT_SRT, CODEX = 1 << DIALECT_CODEX };
enum { BOTH = CLAUDE | SRT, GUESS_LIMIT = 1000 };

typedef enum {
    TYPE_ANY,
    TYPE_FLAG,
    TYPE_NUMBER,
    TYPE_TEXT,
    TYPE_TEXTS,
    TYPE_LIST,
    TYPE_TABLE,
    TYPE_SECTION,  // a table whose keys are in the section of its name
    TYPE_ENTRIES,  // a list of those
    TYPE_PROFILES, // a table of sections "profile"
} Type;

typedef struct {
    const char *section, *names;
    unsigned dialects;
    Type type;
    void (*read)(Reader *reader, Node item, const char *list);
} Key;

// srt's top level is Claude Code's `sandbox`. The other top levels are "", and have many more keys.
static const Key keys[] = {
    {"", "sandbox permissions", CLAUDE, TYPE_SECTION},
    {"permissions", "allow deny", CLAUDE, TYPE_LIST, claude_read_permission},
    {"permissions", "additionalDirectories", CLAUDE, TYPE_TEXTS, srt_read_path},
    {"permissions",
     "ask defaultMode disableBypassPermissionsMode disableAutoMode "
     "blockReadsOutsideWorkingDirectories",
     CLAUDE},

    {"sandbox", "network filesystem credentials", BOTH, TYPE_SECTION},
    {"sandbox",
     "enableWeakerNestedSandbox enableWeakerNetworkIsolation allowNestedUserNamespaces "
     "allowAppleEvents",
     BOTH, TYPE_FLAG},
    {"sandbox", "ignoreViolations ripgrep", BOTH, TYPE_TABLE},
    {"sandbox", "bwrapPath socatPath", BOTH, TYPE_TEXT},
    {"sandbox",
     "enabled failIfUnavailable autoAllowBashIfSandboxed allowUnsandboxedCommands "
     "allowManagedExcludedCommandsOnly",
     CLAUDE, TYPE_FLAG},
    {"sandbox", "excludedCommands", CLAUDE, TYPE_TEXTS},
    {"sandbox", "limits enabledPlatforms seccomp windows", CLAUDE},
    {"sandbox", "default mandatoryDenySearchDepth allowPty seccomp javaAgentJarPath windows git",
     SRT},

    {"filesystem", "denyRead allowRead denyWrite allowWrite", CLAUDE, TYPE_TEXTS, srt_read_path},
    {"filesystem", "denyRead allowRead denyWrite allowWrite", SRT, TYPE_LIST, srt_read_path},
    {"filesystem", "disabled", BOTH, TYPE_FLAG},
    {"filesystem", "allowManagedReadPathsOnly", CLAUDE, TYPE_FLAG},
    {"filesystem", "allow", CLAUDE, TYPE_ANY, srt_read_unknown_form},
    {"filesystem", "ask", CLAUDE},
    {"filesystem", "default allowGitConfig", SRT},

    {"network", "allowedDomains deniedDomains", BOTH, TYPE_TEXTS, srt_read_domain},
    {"network", "allowUnixSockets allowMachLookup", BOTH, TYPE_TEXTS},
    {"network", "strictAllowlist allowAllUnixSockets allowLocalBinding", BOTH, TYPE_FLAG},
    {"network", "httpProxyPort socksProxyPort", BOTH, TYPE_NUMBER},
    {"network", "allowLocalPorts", BOTH, TYPE_LIST},
    {"network", "tlsTerminate", BOTH, TYPE_TABLE},
    {"network", "allowManagedDomainsOnly", CLAUDE, TYPE_FLAG},
    {"network", "allow deny", CLAUDE, TYPE_ANY, srt_read_unknown_form},
    {"network", "ask covers", CLAUDE},
    {"network", "allowRead allowWrite denyRead denyWrite", SRT, TYPE_LIST, srt_read_unknown_form},
    {"network",
     "default deniedDomainReasons askRead askWrite ruleCallbacks deniedResolvedAddresses "
     "mitmProxy filterRequest allowPlaintextHeaderSet stripResponseHeaders refuseOpaqueTunnels "
     "requireHostMatch ambiguousRequestTarget parentProxy",
     SRT},

    {"credentials", "files envVars", BOTH, TYPE_ENTRIES, srt_read_credential},
    {"credentials", "allowPlaintextInject awsPairs sigv4", BOTH},
    {"credentials", "preset", CLAUDE, TYPE_TEXT},
    {"files", "path mode", BOTH, TYPE_TEXT},
    {"files", "extract onExtractNoMatch decode maskClaims maskDuplicates injectHosts", BOTH},
    {"envVars", "name mode", BOTH, TYPE_TEXT},
    {"envVars", "extract onExtractNoMatch decode maskClaims injectHosts", BOTH},

    {"", "sandbox_mode default_permissions", CODEX, TYPE_TEXT},
    {"", "sandbox_workspace_write shell_environment_policy", CODEX, TYPE_SECTION},
    {"", "permissions", CODEX, TYPE_PROFILES},
    {"sandbox_workspace_write", "writable_roots", CODEX, TYPE_TEXTS},
    {"sandbox_workspace_write", "network_access exclude_tmpdir_env_var exclude_slash_tmp", CODEX,
     TYPE_FLAG},
    {"shell_environment_policy", "inherit", CODEX, TYPE_TEXT},
    {"shell_environment_policy", "exclude include_only", CODEX, TYPE_TEXTS},
    {"shell_environment_policy", "ignore_default_excludes experimental_use_profile", CODEX,
     TYPE_FLAG},
    {"shell_environment_policy", "set filters", CODEX, TYPE_TABLE},
    {"profile", "extends description", CODEX, TYPE_TEXT},
    {"profile", "workspace_roots filesystem", CODEX, TYPE_TABLE},
    {"profile", "network", CODEX, TYPE_SECTION},
    {"network", "domains unix_sockets", CODEX, TYPE_TABLE},
    {"network",
     "enabled mode allow_local_binding proxy_url socks_url enable_socks5 enable_socks5_udp "
     "allow_upstream_proxy dangerously_allow_non_loopback_proxy "
     "dangerously_allow_all_unix_sockets mitm transparent_tcp",
     CODEX},
};

// In any section if `section` is NULL.
static const Key *find_key(Dialect dialect, const char *section, const char *name) {
    EACH_ROW (key, keys)
        if (key->dialects & 1U << dialect && (!section || str_eq(key->section, section)) &&
            str_is_one_of(name, key->names))
            return key;
    return NULL;
}

Strings settings_key_names(void) {
    Strings names = STRINGS("approval_policy", "features", "CLAUDE_CODE_SUBPROCESS_ENV_SCRUB");
    EACH_ROW (key, keys)
        strings_extend(&names, str_fields(key->names, " "));
    return names;
}

Carry keys_carry(const char *section, const char *key) {
    const Key *known = find_key(DIALECT_CLAUDE, section, key);
    if (known && (known->read == srt_read_path || known->read == srt_read_domain))
        return CARRY_RULES;
    if (!known || known->dialects != BOTH)
        return CARRY_NOTHING;
    return known->type == TYPE_SECTION ? CARRY_MEMBERS : CARRY_VALUE;
}

static Strings names_in(Dialect dialect, const char *section) {
    Strings names = {0};
    EACH_ROW (key, keys)
        if (key->dialects & 1U << dialect && str_eq(key->section, section))
            strings_extend(&names, str_fields(key->names, " "));
    return names;
}

static const char *top_section(Dialect dialect) { return dialect == DIALECT_SRT ? "sandbox" : ""; }

// JSON has no comments, so people write keys like these.
static bool is_remark(const char *name) {
    return strchr("$_/#", name[0]) || str_starts(name, "comment");
}

// Warns of a key that doesn't belong in `section`, and returns the one that was meant, if any.
static const Key *guess_key(Reader *reader, Node node, const char *section, const char **name) {
    Dialect dialect = node.file->dialect;
    const Key *meant = find_key(dialect, NULL, *name);
    const char *cure = MSG("settings.cure_remove"), *nearest = NULL;
    if (meant && str_eq(meant->section, top_section(dialect))) {
        cure = MSG("settings.cure_to_top");
    } else if (meant) {
        cure = MSG("settings.cure_move", "section",
                   str_eq(meant->section, "profile") ? "permissions.NAME" : meant->section);
    } else if ((nearest = suggest_nearest(*name, names_in(dialect, section)))) {
        cure = MSG("suggest.nearest", "name", nearest);
        meant = find_key(dialect, section, nearest);
    }
    if (meant || *section)
        reader_warn(reader, node,
                    MSG("settings.unknown_key", "agent", dialect_name(dialect), "key",
                        text_shorten(*name, 60), "cure", cure));
    *name = str_or(nearest, *name);
    return meant;
}

static bool has_type(Reader *reader, Node node, Type type) {
    static const struct {
        unsigned kinds;
        const char *name;
    } types[] = {
        [TYPE_ANY] = {~0U},
        [TYPE_FLAG] = {1U << JSON_TRUE | 1U << JSON_FALSE, "flag"},
        [TYPE_NUMBER] = {1U << JSON_INTEGER | 1U << JSON_REAL, "number"},
        [TYPE_TEXT] = {1U << JSON_STRING, "text"},
        [TYPE_TEXTS] = {1U << JSON_ARRAY, "list"},
        [TYPE_LIST] = {1U << JSON_ARRAY, "list"},
        [TYPE_TABLE] = {1U << JSON_OBJECT, "table"},
        [TYPE_SECTION] = {1U << JSON_OBJECT, "table"},
        [TYPE_ENTRIES] = {1U << JSON_ARRAY, "list"},
        [TYPE_PROFILES] = {1U << JSON_OBJECT, "table"},
    };
    if (types[type].kinds & 1U << json_typeof(node.value))
        return true;
    const char *text =
        MSG(json_is_array(node.parent) ? "settings.wrong_item" : "settings.wrong_type", "key",
            node.key, "type", MSG(str_format("settings.type_%s", types[type].name)), "agent",
            dialect_name(node.file->dialect));
    if (json_is_null(node.value) && node.file->scope == SCOPE_MANAGED)
        reader_warn(reader, node, MSG("settings.managed_null", "key", node.key));
    else if (reader->skips_null && json_is_null(node.value))
        reader_warn(reader, node, text);
    else if (!node.is_ignored)
        reader_refuse(reader, node, text);
    return false;
}

static void check_section(Reader *reader, Node table, const char *section);

static void check_item(Reader *reader, Node item, const Key *key, const char *list) {
    Type type = key->type == TYPE_TEXTS     ? TYPE_TEXT
                : key->type == TYPE_ENTRIES ? TYPE_TABLE
                                            : TYPE_ANY;
    if (!has_type(reader, item, type))
        return;
    if (key->type == TYPE_ENTRIES)
        check_section(reader, item, list);
    const char *text = json_string_value(item.value);
    if (key->read && !str_starts(text, "#") && !str_starts(text, "// "))
        key->read(reader, item, list);
}

static void check_value(Reader *reader, Node node, const Key *key, const char *name) {
    if (node.is_ignored && json_is_string(node.value) && key->type == TYPE_TEXTS)
        check_item(reader, node, key, name);
    if (!has_type(reader, node, key->type))
        return;
    if (key->type == TYPE_SECTION)
        check_section(reader, node, name);
    for (size_t i = 0; i < json_array_size(node.value) && !reader->problem; i++)
        check_item(reader, node_item(node, i), key, name);
    const char *profile;
    json_t *value;
    json_object_foreach (key->type == TYPE_PROFILES ? node.value : NULL, profile, value)
        if (!(node.file->scope == SCOPE_MANAGED && str_eq(profile, "filesystem")) &&
            has_type(reader, node_member(node, profile), TYPE_TABLE))
            check_section(reader, node_member(node, profile), "profile");
}

// A made-up section, such as "fs", may hold lists whose meaning is plain.
static void check_made_up(Reader *reader, Node table) {
    const char *name;
    json_t *value;
    json_object_foreach (table.value, name, value) {
        const Key *key = find_key(table.file->dialect, NULL, name);
        if (key && (key->read == srt_read_path || key->read == srt_read_domain))
            check_value(reader, node_member(table, name), key, name);
    }
}

static void check_section(Reader *reader, Node table, const char *section) {
    const char *written;
    json_t *value;
    json_object_foreach (table.value, written, value) {
        Node node = node_member(table, written);
        const char *name = table.is_ignored ? str_trim(key_before_renaming(written)) : written;
        const Key *key = find_key(table.file->dialect, section, name);
        if (!key && !is_remark(name) && reader->guesses++ < GUESS_LIMIT) {
            key = guess_key(reader, node, section, &name);
            node.is_ignored = true;
        }
        if (key)
            check_value(reader, node, key, name);
        else if (*section && !is_remark(name))
            check_made_up(reader, node);
    }
}

static void check_file(Reader *reader, const SettingsFile *file) {
    check_section(reader, node_root(file), top_section(file->dialect));
    if (!file->with_repeats)
        return;
    // The values that a repeat has displaced are checked too, with no second round of warnings.
    size_t warnings = reader->settings->warnings.count;
    Node root = node_root(file->with_repeats);
    root.is_ignored = true;
    check_section(reader, root, top_section(file->dialect));
    reader->settings->warnings.count = warnings;
}

void keys_check(Reader *reader) {
    EACH (file, reader->settings->files)
        check_file(reader, file);
}
