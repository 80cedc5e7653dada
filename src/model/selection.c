#include "model/selection.h"

#include "base/glob.h"

static bool is_named(Strings names, const char *id, Category category) {
    EACH (name, names)
        if (str_eq(*name, id) || str_eq(*name, category_name(category)) || glob_match(*name, id))
            return true;
    return false;
}

bool selection_takes(Selection selection, const char *id, Category category) {
    return (selection.only.count == 0 || is_named(selection.only, id, category)) &&
           !is_named(selection.skip, id, category);
}

Snapshot snapshot_selected(const Snapshot *snapshot, Selection selection) {
    Snapshot selected = *snapshot;
    memset(&selected.checks, 0, sizeof selected.checks);
    EACH (check, snapshot->checks)
        if (selection_takes(selection, check->id, check->category))
            LIST_ADD(selected.checks, *check);
    return selected;
}

Strings selection_idle_names(Selection selection, const Snapshot *snapshot) {
    Strings idle = {0};
    EACH (name, selection.only)
        if (!snapshot_selected(snapshot, (Selection){STRINGS(*name)}).checks.count)
            LIST_ADD(idle, *name);
    return idle;
}

const char *snapshot_lacks_named(const Snapshot *snapshot, Selection selection) {
    Strings idle = selection_idle_names(selection, snapshot);
    EACH (name, idle)
        if (strchr(*name, ':') && !is_named(selection.skip, *name, CATEGORY_RULES))
            return *name;
    return NULL;
}
