#include "base/json.h"
#include "cmd/deliver.h"
#include "cmd/generate.h"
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

static const char *about(const Target *target) {
    return MSG(str_format("targets.about.%s", target->name));
}

static const char *notes_on(const Listed *listed) {
    const Target *target = listed->target;
    Strings notes = {0};
    if (!target->program || listed->path)
        LIST_ADD(notes, about(target));
    else if (target_runs_here(target))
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

static void add_heading_if_new(Grid *grid, const Target *target, const char **last_kind) {
    if (!str_eq(*last_kind, kind_of(target)))
        grid_heading(grid, MSG(str_format("targets.kind.%s", kind_of(target))));
    *last_kind = kind_of(target);
}

static void render_page(Buf *out, Style style, const void *subject) {
    const Listing *listing = subject;
    Grid grid = {.headers = STRINGS(MSG("targets.name"), MSG("targets.state"),
                                    MSG("targets.version"), MSG("targets.notes"))};
    const char *kind = NULL;
    EACH (listed, *listing) {
        add_heading_if_new(&grid, listed->target, &kind);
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

static const char *marked(const char *name, bool is_untested) {
    return is_untested ? str_format("%s †", name) : name;
}

static const char *marked_modes(const Target *target) {
    Strings modes = str_fields(str_or(target->modes, ""), "|"),
            untested = str_fields(str_or(target->untested_modes, ""), "|");
    EACH (mode, modes)
        *mode = marked(*mode, strings_contain(untested, *mode));
    return strings_join(modes, ", ");
}

static const char *options_of(const Target *target) {
    bool takes_workdir = target->kind != TARGET_AGENT || target->ignores_project;
    return strings_join(STRINGS(target->takes & TAKES_SETTINGS ? "--settings" : NULL,
                                target->takes & TAKES_PROFILE ? "--profile" : NULL,
                                target->takes & TAKES_IMAGE ? "--image" : NULL,
                                target->is_linux_guest ? "--worker" : NULL,
                                takes_workdir ? "--workdir" : NULL),
                        ", ");
}

const char *targets_reference(void) {
    Targets targets = all_targets();
    Grid grid = {.headers =
                     STRINGS(MSG("targets.name"), MSG("reference.target.about"),
                             MSG("reference.target.modes"), MSG("reference.target.options"),
                             MSG("reference.target.systems"), MSG("reference.target.audit"))};
    const char *kind = NULL;
    EACH (row, targets) {
        const Target *target = *row;
        add_heading_if_new(&grid, target, &kind);
        Cell *cells = grid_row(&grid);
        cells[0].text = marked(target->name, target->is_untested);
        cells[1].text = about(target);
        cells[2].text = marked_modes(target);
        cells[3].text = options_of(target);
        cells[4].text = target->is_linux_guest ? NULL : target->systems;
        if (target->find_settings)
            cells[5].text =
                target->tools ? MSG("reference.target.all_routes") : MSG("reference.target.shell");
    }
    Buf out = {0};
    buf_format(&out, "# %s\n\n%s\n", MSG("reference.targets"), MSG("reference.targets_intro"));
    page_grid(&out, (Style){.is_markdown = true}, &grid);
    return buf_text(&out);
}

static Status list_targets(const Args *args, Error *error) {
    static const Format formats[] = {
        {"table", render_page}, {"md", render_page}, {"json", render_json}, {0}};
    Listing listing = look_for_targets();
    return status_of(deliver(args, formats, &listing, error));
}

static const Option options[] = {{"format", "table|md|json"}, {"out", "FILE", OPTION_REPEATS}, {0}};

const Command targets_command = {.name = "targets", .options = {options}, .run = list_targets};
