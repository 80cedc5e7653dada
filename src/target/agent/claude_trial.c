#include "target/agent/claude_trial.h"

#include "target/agent/inert.h"

enum { ANSWER_LIMIT = 1 << 16 };

// Words stay, since a key may take only certain ones: with no program in PATH, and in an empty
// folder, they lead to nothing. An address or a path stays one.
static json_t *inert_text(const char *text) {
    if (is_plain_word(text))
        return json_text(text);
    return json_text(str_contains(text, "://") && !strchr(text, ' ') ? "https://127.0.0.1:9/"
                                                                     : "/dev/null/sandgauge");
}

// The same shape and types. Variables get names that no program looks at.
static json_t *inert(json_t *value, bool holds_variables) {
    if (json_is_string(value))
        return inert_text(json_string_value(value));
    if (!json_is_array(value) && !json_is_object(value))
        return value;
    json_t *copy = json_is_array(value) ? json_array() : json_object(), *inner;
    const char *key;
    for (size_t i = 0; i < json_array_size(value); i++)
        json_array_append(copy, inert(json_array_get(value, i), false));
    json_object_foreach (value, key, inner)
        json_put(copy, holds_variables ? str_format("SANDGAUGE_UNUSED_%s", key) : key,
                 inert(inner, str_eq(key, "env")));
    return copy;
}

// Its sandbox is turned on, since that is how the answer shows that the file was taken.
static json_t *trial_copy(json_t *tree) {
    static const char *const as_written[] = {"$schema", "permissions", "sandbox"};
    json_t *copy = inert(tree, false);
    json_put(copy, "sandbox", json_object());
    EACH_ROW (key, as_written)
        json_put(copy, *key, json_deep_copy(json_object_get(tree, *key)));
    json_put(json_object_get(copy, "sandbox"), "enabled", json_true());
    return copy;
}

// Where the sandbox's being on or off comes from, such as "settings"; or NULL with no answer.
static const char *enabled_source(const Launch *launch, Strings env, const json_t *settings) {
    const PrivateFolder *scratch = launch->folders.scratch;
    const char *empty = private_path(scratch, "trial/empty");
    OsSpawn spawn = {.argv = STRINGS(launch->program, "sandbox", "status"),
                     .env = strings_of(env.items, env.count),
                     .folder = empty,
                     .has_keeper = true};
    env_set(&spawn.env, "PATH", empty);
    env_set(&spawn.env, "HOME", private_path(scratch, "trial"));
    env_set(&spawn.env, "CLAUDE_CONFIG_DIR", private_path(scratch, "trial/.claude"));
    env_set(&spawn.env, "ANTHROPIC_API_KEY", NULL); // an older one takes our words for a prompt
    OsChild child;
    Error error;
    if (!private_make_folders(scratch, "trial/empty", &error) ||
        !private_write(scratch, "trial/.claude/settings.json", json_pretty(settings), &error) ||
        os_run(&spawn, launch->timeout_ms, ANSWER_LIMIT, &child) < 0)
        return NULL;
    return json_get_text(json_loads(buf_text(&child.out), 0, NULL), "enabledSource");
}

static bool has_only(json_t *object, const char *keys) {
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value)
        if (!str_is_one_of(key, keys))
            return false;
    return true;
}

FileFate claude_try_file(const Launch *launch, Strings env, json_t *tree) {
    // It is handed all of these, so the measurement itself shows what it makes of them.
    if (has_only(tree, "sandbox permissions") &&
        has_only(json_object_get(tree, "permissions"), "allow deny additionalDirectories"))
        return FILE_TAKEN;
    const char *source = enabled_source(launch, env, trial_copy(tree));
    if (str_eq(source, "settings"))
        return FILE_TAKEN;
    // The control: a file with nothing wrong in it must give the other answer.
    return source && str_eq(enabled_source(launch, env, trial_copy(json_object())), "settings")
               ? FILE_DROPPED
               : FILE_IN_DOUBT;
}
