#include "store/settings_account_json.h"

static json_t *detail_to_json(Detail detail) {
    if (!detail.code)
        return NULL;
    json_t *json = json_object();
    json_put_text(json, "text", detail.english);
    json_put_text(json, "code", detail.code);
    json_put(json, "args", detail.args);
    return json;
}

static Detail detail_from_json(const json_t *json) {
    json_t *args = json_object_get(json, "args");
    return (Detail){json_get_text(json, "code"), json_is_object(args) ? args : NULL,
                    json_get_text(json, "text")};
}

void settings_account_to_json(const SettingsAccount *account, json_t *snapshot) {
    if (!account->is_known)
        return;
    json_t *files = json_array(), *notes = json_array();
    EACH (layer, account->files) {
        json_t *file = json_object();
        json_put_text(file, "path", layer->path);
        json_put_text(file, "scope", layer->scope);
        json_put(file, "in_force",
                 layer->in_force ? json_boolean(layer->in_force == IN_FORCE_YES) : json_null());
        json_put(file, "reason", detail_to_json(layer->reason));
        json_put(file, "awaits_trust", layer->awaits_trust ? json_true() : NULL);
        json_array_append_new(files, file);
    }
    EACH (note, account->notes)
        json_array_append_new(notes, detail_to_json(*note));
    json_put(snapshot, "settings_files", files);
    json_put(snapshot, "settings_notes", notes);
    json_put(snapshot, "cause", detail_to_json(account->cause));
    json_put(snapshot, "next_step", detail_to_json(account->next_step));
}

SettingsAccount settings_account_from_json(const json_t *snapshot) {
    const json_t *files = json_object_get(snapshot, "settings_files");
    const json_t *notes = json_object_get(snapshot, "settings_notes");
    SettingsAccount account = {
        json_is_array(files), .cause = detail_from_json(json_object_get(snapshot, "cause")),
        .next_step = detail_from_json(json_object_get(snapshot, "next_step"))};
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i), *said = json_object_get(file, "in_force");
        InForce in_force = json_is_true(said) ? IN_FORCE_YES : IN_FORCE_NO;
        LIST_ADD(account.files,
                 (SettingsLayer){json_text_in(file, "path"), json_text_in(file, "scope"),
                                 json_is_boolean(said) ? in_force : IN_FORCE_UNKNOWN,
                                 detail_from_json(json_object_get(file, "reason")),
                                 json_is_true(json_object_get(file, "awaits_trust"))});
    }
    for (size_t i = 0; i < json_array_size(notes); i++)
        LIST_ADD(account.notes, detail_from_json(json_array_get(notes, i)));
    return account;
}
