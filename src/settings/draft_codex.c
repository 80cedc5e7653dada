#include "settings/draft_codex.h"

#include "settings/reader.h"
#include "settings/settings.h"

#define OLDER_TABLE "sandbox_workspace_write"

typedef struct {
    DraftFile *file;
    const char *key, *value; // NULL if no file chooses
} Choice;

// The strongest file that has either form decides, and within one file the profile does.
static Choice choice_of(const Draft *draft) {
    static const char *const forms[] = {"sandbox_mode", "default_permissions"};
    Choice choice = {draft->users};
    EACH (file, draft->files)
        EACH_ROW (form, forms)
            if (json_get_text((*file)->tree, *form))
                choice = (Choice){*file, *form, json_get_text((*file)->tree, *form)};
    if (choice.file->scope == SCOPE_SYSTEM)
        choice.file = draft->users;
    return choice;
}

bool codex_draft_sandbox_on(Draft *draft, Detail *obstacle) {
    Choice choice = choice_of(draft);
    bool is_profile = str_eq(choice.key, "default_permissions");
    return draft_set(choice.file, STRINGS(str_or(choice.key, "sandbox_mode")),
                     json_text(is_profile ? ":workspace" : "workspace-write"), obstacle);
}

static const char *base_of(const Draft *draft, Choice choice) {
    bool is_trusted = str_eq(codex_trust(draft->settings), "trusted");
    const char *mode = str_or(choice.value, is_trusted ? "workspace-write" : "read-only");
    return str_eq(mode, "workspace-write") ? ":workspace"
                                           : str_format(":%s", mode + (*mode == ':'));
}

static json_t *older_value(const Draft *draft, const char *key) {
    Strings keys = STRINGS(OLDER_TABLE, key);
    return draft_value(draft_deciding_file(draft, keys), keys);
}

static void carry_over_older_table(const Draft *draft, json_t *profile) {
    const DraftFile *file = draft_deciding_file(draft, STRINGS(OLDER_TABLE, "writable_roots"));
    json_t *paths = json_object(), *root;
    size_t index;
    json_array_foreach (older_value(draft, "writable_roots"), index, root)
        if (json_is_string(root)) {
            const char *path = codex_path(file->original, json_string_value(root));
            json_put_text(paths, path_anchored(path, draft->settings->project), "write");
        }
    if (json_is_true(older_value(draft, "exclude_slash_tmp")))
        json_put_text(paths, ":slash_tmp", "read");
    if (json_is_true(older_value(draft, "exclude_tmpdir_env_var")))
        json_put_text(paths, ":tmpdir", "read");
    json_put(profile, "filesystem", json_object_size(paths) ? paths : NULL);
    if (json_is_true(older_value(draft, "network_access")))
        json_put(profile, "network", json_pack("{sb}", "enabled", true));
}

static const char *make_profile(Draft *draft, Choice choice, Detail *obstacle) {
    const char *name = "sandgauge", *base = base_of(draft, choice);
    for (int number = 2; draft_deciding_file(draft, STRINGS("permissions", name)); number++)
        name = str_format("sandgauge-%d", number);
    json_t *profile = json_pack("{so}", "extends", json_text(base));
    bool has_older_table = str_eq(base, ":workspace") && !str_eq(choice.key, "default_permissions");
    if (has_older_table)
        carry_over_older_table(draft, profile);
    bool is_made =
        draft_set(choice.file, STRINGS("default_permissions"), json_text(name), obstacle) &&
        draft_set(choice.file, STRINGS("permissions", name), profile, obstacle) &&
        draft_set(choice.file, STRINGS("sandbox_mode"), NULL, obstacle) &&
        (!has_older_table || draft_set(choice.file, STRINGS(OLDER_TABLE), NULL, obstacle));
    return is_made ? name : NULL;
}

bool codex_draft_profile(Draft *draft, Strings *keys, DraftFile **file, Detail *obstacle) {
    Choice choice = choice_of(draft);
    bool has_own = str_eq(choice.key, "default_permissions") && !str_starts(choice.value, ":");
    const char *name = has_own ? choice.value : make_profile(draft, choice, obstacle);
    EACH (key, *keys)
        *key = str_eq(*key, "NAME") ? name : *key;
    *file = choice.file;
    return name != NULL;
}
