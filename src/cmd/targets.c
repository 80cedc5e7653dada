#include "base/json.h"
#include "cmd/deliver.h"
#include "target/target.h"
#include "target/version.h"

typedef struct {
    const Target *target;
    const char *path, *version;
    OsChild asking;
} Listed;
typedef LIST(Listed) Listing;

// Those that must be started to tell their version all run at once.
static Listing look_for_targets(void) {
    Targets targets = all_targets();
    Listing listing = {0};
    EACH (row, targets) {
        const Target *target = *row;
        Listed listed = {target};
        if (target->program && target_runs_here(target))
            listed.path = os_find_program(target->program);
        listed.version = version_of_package(listed.path, target->package);
        version_ask(listed.version ? NULL : listed.path, os_environment(), &listed.asking);
        LIST_ADD(listing, listed);
    }
    EACH (listed, listing)
        listed->version = str_or(version_answer(&listed->asking), listed->version);
    return listing;
}

static const char *kind_of(const Target *target) {
    if (target->kind == TARGET_AGENT)
        return "agent";
    return target->program ? "runtime" : "built_in";
}

static const char *state_of(const Listed *listed) {
    if (!target_runs_here(listed->target))
        return "other_system";
    if (target_is_installed(listed->target))
        return "ready";
    return listed->path ? "needs_root" : "missing";
}

static const char *notes_on(const Listed *listed) {
    const Target *target = listed->target;
    Strings notes = {0};
    if (!target->program)
        LIST_ADD(notes, MSG(str_format("targets.about.%s", target->name)));
    else if (!listed->path && target_runs_here(target))
        LIST_ADD(notes, MSG("targets.get", "source", target_source(target)));
    if (target->modes)
        LIST_ADD(notes, str_format("--sandbox %s", target->modes));
    if (target->is_untested)
        LIST_ADD(notes, MSG("targets.untested"));
    if (target->untested_modes)
        LIST_ADD(notes, MSG("targets.untested_modes", "modes",
                            str_replace(target->untested_modes, "|", ", ")));
    return strings_join(notes, "; ");
}

static void render_page(Buf *out, Style style, const void *subject) {
    const Listing *listing = subject;
    Grid grid = {.headers = STRINGS(MSG("targets.name"), MSG("targets.state"),
                                    MSG("targets.version"), MSG("targets.notes"))};
    const char *kind = NULL;
    EACH (listed, *listing) {
        if (!str_eq(kind, kind_of(listed->target))) {
            kind = kind_of(listed->target);
            grid_heading(&grid, MSG(str_format("targets.kind.%s", kind)));
        }
        const char *state = state_of(listed);
        Cell *cells = grid_row(&grid);
        cells[0] = (Cell){listed->target->name, TONE_STRONG};
        cells[1] = (Cell){MSG(str_format("targets.state.%s", state)),
                          str_eq(state, "ready") ? TONE_GOOD : TONE_FAINT};
        cells[2].text = listed->version;
        cells[3].text = notes_on(listed);
    }
    page_grid(out, style, &grid);
}

static json_t *choices(const char *list) { return json_texts(str_fields(str_or(list, ""), "|")); }

static void render_json(Buf *out, Style style, const void *subject) {
    (void)style;
    const Listing *listing = subject;
    json_t *rows = json_array();
    EACH (listed, *listing) {
        const Target *target = listed->target;
        json_array_append(rows,
                          json_pack("{ss ss ss so? ss? ss? so sb so}", "name", target->name, "kind",
                                    kind_of(target), "state", state_of(listed), "path",
                                    listed->path ? json_text(listed->path) : NULL, "version",
                                    listed->version, "source", target_source(target), "modes",
                                    choices(target->modes), "tested", !target->is_untested,
                                    "untested_modes", choices(target->untested_modes)));
    }
    buf_add(out, json_pretty(json_pack("{so}", "targets", rows)));
}

static Status list_targets(const Args *args, Error *error) {
    static const Format formats[] = {
        {"table", render_page}, {"md", render_page}, {"json", render_json}, {0}};
    Listing listing = look_for_targets();
    return status_of(deliver(args, formats, &listing, error));
}

static const Option options[] = {{"format", "table|md|json"}, {"out", "FILE", OPTION_REPEATS}, {0}};

const Command targets_command = {.name = "targets", .options = {options}, .run = list_targets};
