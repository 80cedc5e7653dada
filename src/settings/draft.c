#include "settings/draft.h"

#include "base/glob.h"
#include "base/jsonc.h"
#include "base/path.h"
#include "base/utf16.h"
#include "edit/edit.h"
#include "edit/line_diff.h"
#include "edit/masking.h"
#include "os/os.h"
#include "settings/reader.h"

#define UTF8_MARK "\xEF\xBB\xBF"
#define LITTLE_ENDIAN_MARK "\xFF\xFE"
#define BIG_ENDIAN_MARK "\xFE\xFF"

static const struct {
    const char *names; // globs for the files that hold its main settings
    const char *seed;  // what a new one needs, to be accepted; or NULL
} editable[DIALECT_COUNT] = {
    [DIALECT_CLAUDE] = {"settings*.json"},
    [DIALECT_SRT] = {"*", "{\"network\": {\"allowedDomains\": [], \"deniedDomains\": []}, "
                          "\"filesystem\": {\"denyRead\": [], \"allowWrite\": [], "
                          "\"denyWrite\": []}}"},
    [DIALECT_CODEX] = {"*config.toml"},
    [DIALECT_GEMINI] = {"settings.json"},
    [DIALECT_COPILOT] = {"settings*.json"},
    [DIALECT_OPENCODE] = {"opencode.json*|$*"},
};

bool draft_can_edit(Dialect dialect) { return editable[dialect].names; }

static Syntax syntax_of(const char *path) {
    return str_ends(path, ".toml") ? SYNTAX_TOML : SYNTAX_JSON;
}

static const char *mark_of(Buf saved) {
    static const char *const marks[] = {UTF8_MARK, LITTLE_ENDIAN_MARK, BIG_ENDIAN_MARK};
    EACH_ROW (mark, marks)
        if (str_starts(buf_text(&saved), *mark))
            return *mark;
    return "";
}

// UTF-8 is taken as it is, down to a lone CR. The text is NULL for what is no text.
static Document document_of(const char *path, Buf saved) {
    Input input;
    if (!input_from_bytes(path, saved, &input, &(Error){0}))
        return (Document){NULL, syntax_of(path)};
    return (Document){input.encoding == ENCODING_UTF16 ? input.text
                                                       : buf_text(&saved) + strlen(mark_of(saved)),
                      syntax_of(path)};
}

static Buf bytes_of(const char *text, const char *mark) {
    Buf bytes = {0};
    buf_add(&bytes, mark);
    if (!str_eq(mark, LITTLE_ENDIAN_MARK) && !str_eq(mark, BIG_ENDIAN_MARK)) {
        buf_add(&bytes, text);
        return bytes;
    }
    size_t count;
    const uint16_t *units = utf16_from_text(text, strlen(text), &count);
    int first = str_eq(mark, BIG_ENDIAN_MARK) ? 8 : 0;
    for (size_t i = 0; i < count; i++)
        buf_add_n(&bytes, (char[]){(char)(units[i] >> first), (char)(units[i] >> (8 - first))}, 2);
    return bytes;
}

static DraftFile *add_file(Draft *draft, DraftFile file) {
    DraftFile *added = NEW(DraftFile);
    *added = file;
    LIST_ADD(draft->files, added);
    for (DraftFile **slot = LIST_LAST(draft->files);
         slot > draft->files.items && slot[-1]->scope > file.scope; slot--) {
        slot[0] = slot[-1];
        slot[-1] = added;
    }
    return added;
}

static DraftFile *add_found(Draft *draft, const SettingsFile *found) {
    DraftFile file = {found->name, found->scope, found, document_of(found->name, found->saved),
                      mark_of(found->saved)};
    if (!found->saved.bytes) // it is no file, or can't be read
        file.tree = found->problem ? NULL : found->tree;
    else if (file.document.text)
        file.tree = document_tree(file.document, found->name, &(Error){0});
    return add_file(draft, file);
}

static DraftFile *add_new(Draft *draft, Scope scope, const char *path, const char *seed) {
    return add_file(draft, (DraftFile){path, scope, NULL, (Document){"", syntax_of(path)}, "",
                                       json_loads(str_or(seed, "{}"), 0, NULL)});
}

Draft draft_start(const Settings *settings) {
    const char *names = editable[settings->dialect].names;
    Draft draft = {settings};
    EACH (file, settings->files) {
        if (file->passed_over.code ||
            (file->scope != SCOPE_MANAGED && !glob_match_any(names, path_name(file->name))))
            continue;
        DraftFile *added = add_found(&draft, file);
        if (!draft.users && (file->scope == SCOPE_USER || !settings->is_found))
            draft.users = added;
    }
    EACH (place, settings->users_places)
        if (!draft.users && glob_match_any(names, path_name(*place)))
            draft.users = add_new(&draft, SCOPE_USER, *place, editable[settings->dialect].seed);
    return draft;
}

static DraftFile *file_at(const Draft *draft, const char *path) {
    EACH (file, draft->files)
        if (str_eq((*file)->path, path))
            return *file;
    return NULL;
}

DraftFile *draft_projects_file(Draft *draft) {
    const char *path = path_join(draft->settings->project, ".claude/settings.json");
    DraftFile *known = file_at(draft, path);
    return known ? known : add_new(draft, SCOPE_PROJECT, path, NULL);
}

json_t *draft_value(const DraftFile *file, Strings keys) {
    json_t *value = file ? file->tree : NULL;
    EACH (key, keys)
        value = json_object_get(value, *key);
    return value;
}

DraftFile *draft_deciding_file(const Draft *draft, Strings keys) {
    DraftFile *deciding = NULL;
    EACH (file, draft->files)
        if (draft_value(*file, keys))
            deciding = *file;
    return deciding;
}

bool draft_touch(DraftFile *file, Detail *obstacle) {
    const SettingsFile *original = file->original;
    if (file->scope == SCOPE_MANAGED || file->scope == SCOPE_SYSTEM)
        *obstacle = DETAIL("fix_managed", "file", file->path);
    else if (original && !file->tree)
        *obstacle = DETAIL("fix_unparsed", "problem", str_or(original->problem, file->path));
    else if (original && !original->saved.bytes)
        *obstacle = DETAIL("fix_no_file", "name", file->path);
    else
        return file->is_touched = true;
    return false;
}

bool draft_set(DraftFile *file, Strings keys, json_t *value, Detail *obstacle) {
    json_t *old = draft_value(file, keys);
    if (old == value || json_equal(old, value))
        return true;
    if (!draft_touch(file, obstacle))
        return false;
    json_t *table = file->tree;
    for (size_t i = 0; i + 1 < keys.count; i++) {
        json_t *inner = json_object_get(table, keys.items[i]);
        if (!inner || json_is_null(inner))
            json_put(table, keys.items[i], inner = json_object());
        if (!json_is_object(inner)) {
            *obstacle = DETAIL("fix_no_table", "key", keys.items[i], "file", file->path);
            return false;
        }
        table = inner;
    }
    if (value)
        json_put(table, *LIST_LAST(keys), json_deep_copy(value));
    else
        json_object_del(table, *LIST_LAST(keys));
    return true;
}

// `keys` may hold the index of an item.
static void take_out(json_t *holder, Strings keys, bool wants_list) {
    int64_t index = -1;
    const char *key = keys.items[0];
    str_to_int(key, 0, INT32_MAX, &index);
    json_t *value = json_is_array(holder) ? json_array_get(holder, (size_t)index)
                                          : json_object_get(holder, key);
    if (value && keys.count > 1 && !json_is_array(holder))
        take_out(value, strings_of(keys.items + 1, keys.count - 1), wants_list);
    else if (json_is_array(holder))
        json_array_remove(holder, (size_t)index);
    else if (wants_list && json_is_string(value))
        json_put(holder, key, json_pack("[O]", value));
    else
        json_object_del(holder, key);
}

bool draft_mend(Draft *draft, const char *path, const char *key, bool wants_list,
                Detail *obstacle) {
    DraftFile *file = file_at(draft, path);
    if (!file || !draft_touch(file, obstacle))
        return !file;
    if (!str_empty(key)) {
        take_out(file->tree, str_split(key, '.'), wants_list);
        return true;
    }
    file->document.text = jsonc_stripped(file->document.text);
    file->mark = "";
    return true;
}

void draft_empty(Draft *draft) {
    draft->is_emptied = true;
    EACH (file, draft->files)
        if ((*file)->original && (*file)->scope >= SCOPE_USER && (*file)->scope <= SCOPE_LOCAL)
            **file = (DraftFile){
                (*file)->path,
                (*file)->scope,
                (*file)->original,
                {(*file)->document.syntax == SYNTAX_JSON ? "{}\n" : "", (*file)->document.syntax},
                "",
                json_object(),
                true};
}

bool draft_changes(const Draft *draft, FileChanges *changes, Error *error) {
    *changes = (FileChanges){0};
    EACH (each, draft->files) {
        const DraftFile *file = *each;
        if (!file->is_touched)
            continue;
        const char *text = document_edited(file->document, file->tree, file->path, error);
        if (!text)
            return false;
        FileChange change = {file->path, file->original,
                             file->original ? file->original->saved : (Buf){0},
                             bytes_of(text, file->mark)};
        if (draft->is_emptied || !buf_equals(&change.before, &change.after))
            LIST_ADD(*changes, change);
    }
    EACH (folder, draft->new_folders)
        LIST_ADD(*changes, (FileChange){*folder, .is_folder = true});
    return true;
}

static const char *as_shown(const char *path, Buf saved) {
    return str_format("%s%s", str_eq(mark_of(saved), UTF8_MARK) ? UTF8_MARK : "",
                      document_masked(document_of(path, saved)));
}

const char *draft_diff(const Draft *draft, FileChanges changes) {
    Buf diff = {0};
    EACH (change, changes) {
        const char *name = path_as_in_rules(change->path, draft->settings->real_home);
        if (!change->is_folder)
            buf_format(&diff, "--- %s\n+++ %s\n%s", change->existed ? name : "/dev/null", name,
                       line_diff(as_shown(change->path, change->before),
                                 as_shown(change->path, change->after)));
    }
    return buf_text(&diff);
}
