#include "base/redact.h"

#include "base/path.h"
#include "base/secret_commands.h"

#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"
#define BLANKS " \t\r\n"
#define COMMAND_ENDS "\r\n;&|"

enum { LONGEST_NAME = 128, SHORTEST_TOKEN_TAIL = 16, UNBROKEN_TOKEN = 20, CHANGES = 4 };

static bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
static bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_alphanumeric(char c) { return is_upper(c) || is_lower(c) || is_digit(c); }

// A word is a name, an option or a token.
static size_t word_length(const char *text) {
    size_t length = 0;
    while (is_alphanumeric(text[length]) || (text[length] && strchr("_-.", text[length])))
        length++;
    return length;
}

static bool is_word(const char *word, size_t length, const char *wanted) {
    return length == strlen(wanted) && memcmp(word, wanted, length) == 0;
}

// "apiKey" and "--API-KEY" both become "_api_key_". `parts` has room for 2 * length + 3.
static void split_name(const char *name, size_t length, char *parts) {
    char *end = parts;
    *end++ = '_';
    for (size_t i = 0; i < length; i++) {
        bool starts_part = i > 0 && is_upper(name[i]) && is_lower(name[i - 1]);
        if ((starts_part || !is_alphanumeric(name[i])) && end[-1] != '_')
            *end++ = '_';
        if (is_alphanumeric(name[i]))
            *end++ = (char)(is_upper(name[i]) ? name[i] - 'A' + 'a' : name[i]);
    }
    if (end[-1] != '_')
        *end++ = '_';
    *end = '\0';
}

static bool names_secret(const char *name, size_t length) {
    static const char *const telling[] = {
        "password",    "passwd",  "passphrase",  "secret",    "token_",
        "credential",  "apikey",  "_key_",       "accesskey", "privatekey",
        "authkey",     "_pass_",  "_auth_",      "_pat_",     "_cookie_",
        "requirepass", "_dsn_",   "_signature_", "_sig_",     "_jwt_",
        "_bearer_",    "sshpass", "_creds_",     "_pw_",      "_authorization_",
    };
    // These say where or how a secret is kept.
    static const char *const harmless_endings[] = {
        "_file_", "_path_", "_dir_",  "_sock_",   "_socket_", "_stdin_", "_fd_",
        "_type_", "_mode_", "_name_", "_helper_", "_store_",  "_env_",
    };
    char parts[2 * LONGEST_NAME + 3];
    size_t skipped = length > LONGEST_NAME ? length - LONGEST_NAME : 0;
    split_name(name + skipped, length - skipped, parts);
    EACH_ROW (ending, harmless_endings)
        if (str_ends(parts, *ending))
            return false;
    EACH_ROW (part, telling)
        if (strstr(parts, *part))
            return true;
    return str_ends(parts, "_pwd_") && !str_eq(parts, "_pwd_"); // MYSQL_PWD, not the shell's PWD
}

// PWD is the shell's folder or a connection string's password, and only its value tells which.
static bool is_pwd_password(const char *name, size_t length, const char *value) {
    if (length != 3 || !str_eq_fold(str_copy_n(name, length), "pwd"))
        return false;
    value += strspn(value, "\\\"' ");
    bool is_folder = strchr("/~$", *value) || (value[1] == ':' && strchr("/\\", value[2]));
    return !is_folder || !is_word(name, length, "PWD");
}

bool redact_is_secret_name(const char *name) { return names_secret(name, strlen(name)); }

static bool has_token_shape(const char *word, size_t length) {
    static const char *const prefixes[] = {
        "sk-",   "sk_live_", "sk_test_", "rk_live_",    "ghp_",    "gho_",  "ghu_",
        "ghs_",  "ghr_",     "glpat-",   "github_pat_", "xoxb-",   "xoxp-", "xoxa-",
        "xapp-", "AKIA",     "ASIA",     "AIza",        "ya29.",   "npm_",  "pypi-",
        "hf_",   "hvs.",     "eyJ",      "dckr_pat_",   "dop_v1_",
    };
    if (length < SHORTEST_TOKEN_TAIL)
        return false;
    EACH_ROW (prefix, prefixes) {
        if (!str_starts(word, *prefix) || length < strlen(*prefix) + SHORTEST_TOKEN_TAIL)
            continue;
        const char *tail = word + strlen(*prefix); // npm_config_user_agent is only a name
        return tail + strspn(tail, LOWER "_-.") < word + length || word[2] == '-';
    }
    return false;
}

// The part of the text to take out. None if `start` is NULL.
typedef struct {
    const char *start, *end;
} Span;

static Span value_at(const char *text, const char *stops) {
    const char *quote = text + (*text == '\\'); // JSON inside JSON
    if (*quote != '"' && *quote != '\'')
        return (Span){text, text + strcspn(text, stops)};
    const char *end = quote + 1;
    while (*end && *end != *quote && *end != '\n')
        end += *end == '\\' && end[1] && end[1] != '\n' && quote == text ? 2 : 1;
    return (Span){quote + 1, end - (quote != text && end[-1] == '\\')};
}

// A lone user name is taken for a token. A password may hold '@', and by mistake '/'.
static Span url_secret(const char *authority) {
    const char *colon = NULL, *at = NULL;
    for (const char *c = authority; *c && !strchr(BLANKS "\"<>", *c); c++) {
        bool in_password = colon && !at && colon + 1 + strspn(colon + 1, DIGITS) != c;
        if (str_starts(c, "//") || (strchr("/?#", *c) && !in_password))
            break;
        if (*c == ':' && !colon && !at && *authority != '[')
            colon = c;
        if (*c == '@')
            at = c;
    }
    if (!at || (!colon && at - authority < SHORTEST_TOKEN_TAIL))
        return (Span){0};
    return (Span){colon && colon + 1 < at ? colon + 1 : authority, at};
}

static bool takes_login(const char *word, size_t length) {
    return is_word(word, length, "-u") || is_word(word, length, "--user") ||
           is_word(word, length, "--proxy-user");
}

static Span login_secret(const char *login) {
    Span value = value_at(login, BLANKS);
    const char *colon = memchr(value.start, ':', (size_t)(value.end - value.start));
    bool is_group_id = colon && colon + 1 + strspn(colon + 1, DIGITS) >= value.end;
    return colon && !is_group_id ? (Span){colon + 1, value.end} : (Span){0};
}

static Span named_secret(const char *word, size_t length) {
    const char *after = word + length;
    const char *sign = after + strspn(after, "\\\"'");
    sign += strspn(sign, " ");
    bool is_assigned = *sign == '=' || *sign == ':';
    bool is_option = *word == '-' && *after == ' ' && *sign != '-';
    const char *value = is_assigned ? sign + 1 : after;
    if ((!is_assigned && !is_option) ||
        !(names_secret(word, length) || (is_assigned && is_pwd_password(word, length, value))))
        return (Span){0};
    if (*after != '=')
        value += strspn(value, " ");
    bool is_header = *after == ':' && *value != '"' && *value != '\'';
    return value_at(value, is_header ? "\r\n\"'" : BLANKS);
}

// ";PWD=a b;" in a connection string, where a value may hold blanks, and in braces a ';' too.
static Span connection_secret(const char *semicolon) {
    const char *name = semicolon + 1 + strspn(semicolon + 1, " ");
    size_t length = word_length(name);
    const char *sign = name + length + strspn(name + length, " ");
    bool is_pwd = length == 3 && str_eq_fold(str_copy_n(name, length), "pwd");
    if (*sign != '=' || !(is_pwd || names_secret(name, length)))
        return (Span){0};
    const char *value = sign + 1 + strspn(sign + 1, " ");
    if (*value != '{')
        return value_at(value, ";\r\n");
    const char *end = value + strcspn(value, "}\n");
    while (str_starts(end, "}}"))
        end += 2 + strcspn(end + 2, "}\n");
    return (Span){value, end + (*end == '}')};
}

// A value that was taken up to a blank may have swallowed the start of such a one.
static Span with_connection_secrets(Span secret) {
    for (const char *at = secret.start; at && at < secret.end; at++) {
        Span inner = *at == ';' ? connection_secret(at) : (Span){0};
        if (inner.start) {
            secret.end = inner.end > secret.end ? inner.end : secret.end;
            at = inner.end - 1;
        }
    }
    return secret;
}

static Span private_key(const char *text) {
    const char *label_end = text + strspn(text, "-");
    label_end += strspn(label_end, UPPER " ");
    if (!bytes_find(text, (size_t)(label_end - text), "PRIVATE KEY"))
        return (Span){0};
    const char *start = label_end + strspn(label_end, "-"), *end = strstr(start, "-----END");
    return (Span){start, end ? end : start + strlen(start)};
}

// me:x@host, as a proxy or a database is given without a scheme. An image's digest is no host.
static Span bare_login(const char *after_user) {
    if (*after_user != ':')
        return (Span){0};
    const char *end = after_user + 1 + strcspn(after_user + 1, BLANKS "@:/\\\"'");
    return *end == '@' && !str_starts(end, "@sha256:") ? (Span){after_user + 1, end} : (Span){0};
}

// These are followed by a name, a blank and a value.
static Span setting_secret(const char *text) {
    const char *name =
        str_or(str_after(text, "--setenv "),
               str_or(str_after(text, "config set "), str_after(text, "configure set ")));
    size_t length = name ? word_length(name) : 0;
    bool is_secret = length && name[length] == ' ' && names_secret(name, length);
    return is_secret ? value_at(name + length + 1, BLANKS) : (Span){0};
}

static Span option_secret(const char *word, SecretCommands named) {
    const char *option = secret_commands_option(named, word);
    if (!option)
        return (Span){0};
    return value_at(str_or(str_after(word, option), word + 2), BLANKS);
}

// The secret that this word is, or announces.
static Span secret_at(const char *word, size_t length) {
    const char *after = word + length;
    if (has_token_shape(word, length))
        return (Span){word, after};

    if (is_word(word, length, "-----BEGIN"))
        return private_key(word);
    if (*after == ' ' && (is_word(word, length, "Bearer") || is_word(word, length, "bearer")))
        return value_at(after + 1, BLANKS "\"'");
    if ((*after == ' ' || *after == '=') && takes_login(word, length))
        return login_secret(after + 1);
    if (*after == ':' && str_starts(word, "-u"))
        return login_secret(word);
    Span secret = setting_secret(word);
    secret = secret.start ? secret : named_secret(word, length);
    return secret.start ? secret : bare_login(after);
}

static Span secret_in(const char *text, const char *at, size_t length) {
    if (*at == ';')
        return connection_secret(at);
    if (length == 0) // a share's name, //me:x@host/a, has no scheme
        return str_starts(at, "//") ? url_secret(at + 2) : (Span){0};
    bool is_file_name = at > text && at[-1] == '/' && str_starts(at + length, ": ");
    return is_file_name || str_starts(at + length, "://") ? (Span){0} : secret_at(at, length);
}

// What the words so far say about those to come.
typedef struct {
    SecretCommands named;
    const char *path, *path_end; // of the last URL
} Context;

// Long and unbroken, or changing between kinds of character more often than names do.
static bool looks_random(const char *word, size_t length) {
    size_t changes = 0, run = 0, longest_run = 0;
    for (size_t i = 0; i < length; i++) {
        run = is_alphanumeric(word[i]) ? run + 1 : 0;
        longest_run = run > longest_run ? run : longest_run;
        changes += run > 1 && (is_digit(word[i]) != is_digit(word[i - 1]) ||
                               (is_upper(word[i]) && is_lower(word[i - 1])));
    }
    return longest_run >= UNBROKEN_TOKEN || (length >= SHORTEST_TOKEN_TAIL && changes >= CHANGES);
}

// Where the path starts, if this word is a URL's scheme, or the host of one that has no scheme.
static const char *url_path(const char *text, const char *word, size_t length) {
    const char *host = str_after(word + length, "://");
    if (host)
        return *host == '/' ? NULL : host + strcspn(host, BLANKS "/?\"'");
    bool starts_field = word == text || strchr(BLANKS "=\"'", word[-1]);
    bool is_host = *word != '.' && memchr(word, '.', length) && word[length] == '/';
    return starts_field && is_host ? word + length : NULL;
}

static Span secret_in_path(Context *context, const char *text, const char *word, size_t length) {
    if (context->path && word < context->path_end)
        return word > context->path && looks_random(word, length) ? (Span){word, word + length}
                                                                  : (Span){0};
    context->path = url_path(text, word, length);
    if (context->path)
        context->path_end = context->path + strcspn(context->path, BLANKS "\"'<>");
    return (Span){0};
}

static Span secret_in_command(Context *context, const char *word, size_t length) {
    Span secret = option_secret(word, context->named);
    if (secret.start || *word == '\n')
        context->named.with_option = 0;
    if (strchr(COMMAND_ENDS, *word))
        context->named.with_subcommand = 0;
    if (secret.start || word[length] != ' ')
        return secret;
    if (secret_commands_announce(context->named, word, length))
        return (Span){word + length + 1, word + length + strcspn(word + length, COMMAND_ENDS)};
    secret_commands_note(&context->named, word, length);
    return secret;
}

static Span any_secret(Context *context, const char *text, const char *at, size_t length) {
    Span secret = secret_in_command(context, at, length);
    secret = secret.start ? secret : with_connection_secrets(secret_in(text, at, length));
    return secret.start || length == 0 ? secret : secret_in_path(context, text, at, length);
}

static Span url_secret_only(Context *context, const char *text, const char *at, size_t length) {
    if (length == 0)
        return str_starts(at, "://") ? url_secret(at + 3) : (Span){0};
    bool is_in_url = (context->path && at < context->path_end) || str_starts(at + length, "://");
    return is_in_url ? secret_in_path(context, text, at, length) : (Span){0};
}

static const char *redact(const char *text,
                          Span (*find)(Context *, const char *, const char *, size_t)) {
    Buf clean = {0};
    Context context = {0};
    const char *copied = text;
    for (const char *at = text; at && *at;) {
        size_t length = word_length(at);
        Span secret = find(&context, text, at, length);
        at += length ? length : 1;
        if (secret.start && secret.end > secret.start) {
            buf_add_n(&clean, copied, (size_t)(secret.start - copied));
            buf_add(&clean, REDACTED);
            at = copied = secret.end;
        }
    }
    if (copied == text)
        return text;
    buf_add(&clean, copied);
    return buf_text(&clean);
}

const char *redact_text(const char *text) { return redact(text, any_secret); }

const char *redact_urls_in(const char *text) { return redact(text, url_secret_only); }

bool redact_has_url_password(const char *text) {
    for (const char *at = text; (at = str_after(strstr(at, "://"), "://"));) {
        const char *secret = url_secret(at).start;
        if (secret && secret != at)
            return true;
    }
    return false;
}

bool redact_has_token(const char *text) {
    for (size_t length; *text; text += length ? length : 1)
        if (has_token_shape(text, length = word_length(text)))
            return true;
    return false;
}

static const char *without(const char *text, Span secret) {
    if (!secret.start)
        return redact_text(text);
    const char *before = str_copy_n(text, (size_t)(secret.start - text));
    return str_format("%s" REDACTED "%s", before, redact_text(secret.end));
}

const char *redact_url(const char *url) {
    if (!url)
        return NULL;
    const char *scheme_end = str_after(url + word_length(url), "://");
    const char *authority = scheme_end ? scheme_end : url, *at = strrchr(authority, '@');
    const char *colon = at ? memchr(authority, ':', (size_t)(at - authority)) : NULL;
    bool has_password = colon && colon + 1 < at;
    return without(url, at ? (Span){has_password ? colon + 1 : authority, at} : (Span){0});
}

static bool is_secret_word(const char *text) {
    return !text[word_length(text)] && redact_is_secret_name(text);
}

static const char *redact_argument(Strings arguments, size_t at, SecretCommands named) {
    const char *text = arguments.items[at], *before = at > 0 ? arguments.items[at - 1] : "";
    bool follows_name = (*before == '-' && !str_starts(text, "--")) ||
                        (at > 1 && (str_eq(arguments.items[at - 2], "--setenv") ||
                                    str_eq(arguments.items[at - 2], "set")));
    if (follows_name && is_secret_word(before))
        return REDACTED;
    const char *option = secret_commands_option(named, before);
    if (str_eq(str_after(option, before), " "))
        return REDACTED;
    if (secret_commands_option(named, text) && text[2])
        return str_format("%.2s" REDACTED, text);
    if (takes_login(before, strlen(before)))
        return without(text, login_secret(text));
    size_t length = word_length(text);
    if (text[length] == '=' && text[length + 1] &&
        (names_secret(text, length) || is_pwd_password(text, length, text + length + 1)))
        return without(text, (Span){text + length + 1, text + strlen(text)});
    return redact_text(text);
}

Strings redact_arguments(Strings arguments) {
    Strings clean = {0};
    SecretCommands named = {0};
    bool is_rest_secret = false;
    for (size_t i = 0; i < arguments.count; i++) {
        LIST_ADD(clean, is_rest_secret ? REDACTED : redact_argument(arguments, i, named));
        const char *name = path_name(arguments.items[i]);
        is_rest_secret |= secret_commands_announce(named, name, strlen(name));
        secret_commands_note(&named, name, strlen(name));
    }
    return clean;
}
