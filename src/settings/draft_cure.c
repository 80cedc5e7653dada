#include "settings/draft_cure.h"

#include "base/glob.h"
#include "base/path.h"
#include "os/os.h"
#include "settings/dialects.h"
#include "settings/draft_codex.h"

// One step, with the keys and the file that are its own.
typedef struct {
    Draft *draft;
    const CureEdit *edit;
    Strings keys;
    DraftFile *usual; // where it goes if no other file has its key
    Detail *obstacle;
} Change;

static Strings with_key(Strings keys, const char *key) {
    Strings longer = strings_of(keys.items, keys.count);
    LIST_ADD(longer, key);
    return longer;
}

static DraftFile *file_for(const Change *change, Strings keys) {
    DraftFile *deciding = draft_deciding_file(change->draft, keys);
    bool is_fixed =
        change->edit->step->scope == CURE_FOR_USER && deciding && deciding->scope != SCOPE_MANAGED;
    return !deciding || is_fixed || deciding->scope < change->usual->scope ? change->usual
                                                                           : deciding;
}

static bool set_at(const Change *change, Strings keys) {
    return draft_set(file_for(change, keys), keys, change->edit->value, change->obstacle);
}

static bool set(const Change *change) {
    const char *unwanted = change->edit->step->instead_of;
    const json_t *old = draft_value(draft_deciding_file(change->draft, change->keys), change->keys);
    return (unwanted && !json_equal(old, json_loads(unwanted, JSON_DECODE_ANY, NULL))) ||
           set_at(change, change->keys);
}

static bool set_if_missing(const Change *change) {
    return draft_deciding_file(change->draft, change->keys) || set(change);
}

static bool unset(const Change *change) {
    EACH (file, change->draft->files)
        if ((*file)->scope != SCOPE_SYSTEM &&
            !draft_set(*file, change->keys, NULL, change->obstacle))
            return false;
    return true;
}

// Codex's sandbox can't start with a rule on a link, such as one into a dotfiles folder.
static const char *past_links(const Settings *settings, const char *name) {
    const char *in_home = str_after(name, "~/"), *home, *real;
    bool is_resolved = settings->dialect == DIALECT_CODEX && in_home && settings->real_home &&
                       os_real_path(settings->real_home, &home) == 0 &&
                       os_real_path(path_join(home, in_home), &real) == 0;
    return is_resolved ? path_as_in_rules(real, home) : name;
}

// A key that denies already must not be made to allow reading.
static bool put(const Change *change) {
    EACH (name, change->edit->names) {
        Strings keys = with_key(change->keys, past_links(change->draft->settings, *name));
        const json_t *old = draft_value(draft_deciding_file(change->draft, keys), keys);
        if (!str_is_one_of(str_or(json_string_value(old), "-"), "deny none") &&
            !set_at(change, keys))
            return false;
    }
    return true;
}

static bool has_item(const json_t *list, const json_t *item) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_equal(json_array_get(list, i), item))
            return true;
    return false;
}

// Where a stronger file's list replaces a weaker one's, the items of the weaker are kept.
static bool add(const Change *change) {
    bool is_joined = dialect_row(change->draft->settings->dialect)->joins_lists;
    DraftFile *file = is_joined ? change->usual : file_for(change, change->keys);
    json_t *old = draft_value(file, change->keys), *items = cure_items(change->edit), *item;
    if (!old && !is_joined)
        old = draft_value(draft_deciding_file(change->draft, change->keys), change->keys);
    json_t *list = json_is_array(old) ? json_deep_copy(old) : json_array();
    size_t index;
    json_array_foreach (items, index, item)
        if (!has_item(list, item))
            json_array_append(list, item);
    return draft_set(file, change->keys, list, change->obstacle);
}

// As a check's subject spells it.
static const char *plain_path(const Change *change, const char *written) {
    const Settings *settings = change->draft->settings;
    const char *path = path_normalize(str_replace(written, "/**", ""));
    const char *in_project = path_within(path, settings->project);
    if (in_project || !(path_is_absolute(path) || *path == '~'))
        return path_normalize(path_join(settings->project, in_project ? in_project : path));
    return *path == '~' && settings->real_home
               ? path_normalize(path_join(settings->real_home, path + 1))
               : path;
}

// Whether an entry matches one of the subjects, or names a folder above one.
static bool covers_a_subject(const Change *change, const char *entry) {
    const char *form = str_or(change->edit->step->form, "{}"), *hole = strstr(form, "{}");
    const char *rest = str_after(entry, str_copy_n(form, (size_t)(hole - form)));
    if (str_empty(rest) || !str_ends(rest, hole + 2))
        return false;
    const char *named = str_copy_n(rest, strlen(rest) - strlen(hole + 2));
    EACH (name, change->edit->names)
        if (glob_match(str_replace(named, ":*", "*"), *name) ||
            (strchr("~/.", **name) &&
             path_within(plain_path(change, *name), plain_path(change, named))))
            return true;
    return false;
}

static json_t *without_subjects(const Change *change, json_t *old) {
    json_t *kept = json_deep_copy(old), *value;
    const char *key;
    for (size_t i = json_array_size(kept); i-- > 0;)
        if (covers_a_subject(change, json_string_value(json_array_get(kept, i))))
            json_array_remove(kept, i);
    json_object_foreach (old, key, value)
        if (json_equal(value, change->edit->value) && covers_a_subject(change, key))
            json_object_del(kept, key);
    return kept;
}

static bool take_out(const Change *change) {
    EACH (file, change->draft->files) {
        json_t *old = draft_value(*file, change->keys);
        if (old && !draft_set(*file, change->keys, without_subjects(change, old), change->obstacle))
            return false;
    }
    return true;
}

// OpenCode takes one word for a tool, or a word for each pattern. A denial stays one.
static json_t *tightened(json_t *old, json_t *word) {
    if (!json_is_object(old))
        return str_eq(json_string_value(old), "deny") ? old : word;
    json_t *table = json_object(), *value;
    const char *pattern;
    json_object_foreach (old, pattern, value)
        json_put(table, pattern, tightened(value, word));
    return table;
}

static bool tighten(const Change *change) {
    Strings above = strings_of(change->keys.items, change->keys.count - 1);
    DraftFile *file = draft_deciding_file(change->draft, above);
    json_t *for_all = draft_value(file, above);
    if (json_is_string(for_all) &&
        !draft_set(file, above, json_pack("{sO}", "*", for_all), change->obstacle))
        return false;
    // What is added comes last, and would win over a stronger file's "*" only from that file.
    DraftFile *general = draft_deciding_file(change->draft, with_key(above, "*"));
    file = file_for(change, change->keys);
    file = general && general->scope > file->scope ? general : file;
    return draft_set(file, change->keys,
                     tightened(draft_value(file, change->keys), change->edit->value),
                     change->obstacle);
}

// Outside the home and the project, the mirror can't make one, and it would not outlast a restart.
static bool make_folders(const Change *change) {
    const Settings *settings = change->draft->settings;
    EACH (name, change->edit->names) {
        const char *top = str_starts(*name, "~/")   ? settings->real_home
                          : str_starts(*name, "./") ? settings->project
                                                    : NULL;
        if (top && !os_exists(path_join(top, *name + 2)))
            strings_add_once(&change->draft->new_folders, path_join(top, *name + 2));
    }
    return true;
}

static bool apply(Draft *draft, const CureEdit *edit, Detail *obstacle) {
    static bool (*const actions[CURE_ACTION_COUNT])(const Change *) = {
        [CURE_SET] = set,         [CURE_DEFAULT] = set_if_missing,  [CURE_UNSET] = unset,
        [CURE_ADD] = add,         [CURE_REMOVE] = take_out,         [CURE_PUT] = put,
        [CURE_TIGHTEN] = tighten, [CURE_MAKE_FOLDER] = make_folders};
    const CureStep *step = edit->step;
    Change change = {draft, edit, str_split(str_or(step->key, ""), '.'), draft->users, obstacle};
    if (step->scope == CURE_FOR_PROJECT)
        change.usual = draft_projects_file(draft);
    if (draft->settings->dialect == DIALECT_CODEX && step->turns_sandbox_on)
        return codex_draft_sandbox_on(draft, obstacle);
    bool is_of_profile =
        str_eq(step->key, "default_permissions") || str_contains(step->key, ".NAME.");
    if (is_of_profile && !codex_draft_profile(draft, &change.keys, &change.usual, obstacle))
        return false;
    // The profile has been chosen or made, with what it extends.
    if (is_of_profile && step->action == CURE_DEFAULT)
        return true;
    return !actions[step->action] || actions[step->action](&change);
}

bool draft_apply(Draft *draft, CureEdits edits, Detail *obstacle) {
    EACH (edit, edits)
        if (!apply(draft, edit, obstacle))
            return false;
    return true;
}
