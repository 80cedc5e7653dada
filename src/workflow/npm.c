#include "workflow/npm.h"

#include "base/path.h"
#include "base/redact.h"
#include "base/text.h"
#include "io/input.h"
#include "io/output.h"
#include "target/failure.h"

enum { NPM_TIMEOUT_MS = 30 * 60 * 1000, OUTPUT_LIMIT = 64 << 20, WIDEST_CAUSE = 300 };

// npm only warns of a file that it couldn't write, and keeps what it has of it.
static const char cut_file[] = "TAR_ENTRY_ERROR", no_room[] = "ENOSPC|EDQUOT";

static const char *complaint(const OsChild *npm, const json_t *answer) {
    const char *summary = json_get_text(json_object_get(answer, "error"), "summary");
    const char *words = str_or(failure_line_with(buf_text(&npm->err), cut_file),
                               failure_last_words(str_or(summary, buf_text(&npm->err))));
    return words ? text_shorten(redact_text(words), WIDEST_CAUSE)
                 : MSG("target.exit_status", "number", str_number(npm->exit_code));
}

static NpmOutcome run_npm(Strings arguments, const char *folder, json_t **answer, Error *error) {
    OsSpawn spawn = {STRINGS(os_find_program("npm")), os_environment(), folder, .has_keeper = true};
    if (!spawn.argv.count) {
        FAIL(error, "npm.missing");
        return NPM_UNUSABLE;
    }
    strings_extend(&spawn.argv, arguments);
    STRINGS_ADD(&spawn.argv, "--json", "--loglevel=warn", "--no-update-notifier");
    OsChild npm = {0};
    int result = os_run(&spawn, NPM_TIMEOUT_MS, OUTPUT_LIMIT, &npm);
    const char *out = buf_text(&npm.out), *err = buf_text(&npm.err);
    *answer = json_loads(out, JSON_DISABLE_EOF_CHECK, NULL);
    if (result == 0 && !npm.signal && npm.exit_code == 0 && !text_shows(err, cut_file))
        return NPM_DONE;
    if (text_shows(err, no_room) || text_shows(out, no_room)) {
        FAIL(error, "npm.no_room");
        return NPM_UNUSABLE;
    }
    FAIL(error, "npm.failed", "words",
         result < 0 ? os_error_text(result) : complaint(&npm, *answer));
    return NPM_FAILED;
}

// With --global, npm reads no project's .npmrc, which could name another registry.
bool npm_list(const char *package, ReleaseList *list, Error *error) {
    json_t *answer = NULL;
    Strings arguments = STRINGS("view", package, "versions", "dist-tags", "time", "--global");
    if (run_npm(arguments, NULL, &answer, error) != NPM_DONE)
        return false;
    *list = release_list_from_json(json_is_array(answer) ? json_array_get(answer, 0) : answer);
    list->listed = os_utc_now();
    return list->releases.count > 0 || FAIL(error, "npm.no_versions");
}

static const char *package_folder(const char *folder, const char *package) {
    return str_format("%s/node_modules/%s", folder, package);
}

static json_t *manifest_of(const Target *target, const char *folder) {
    Buf text = {0};
    os_read_file(path_join(package_folder(folder, target->package), "package.json"), INPUT_LIMIT,
                 &text);
    return json_loadb(buf_text(&text), text.length, 0, NULL);
}

// The file that the package itself names, or NULL.
static const char *declared_program(const Target *target, const char *folder) {
    const json_t *manifest = manifest_of(target, folder);
    const char *name = str_or(json_get_text(json_object_get(manifest, "bin"), target->program),
                              json_get_text(manifest, "bin"));
    const char *own = package_folder(folder, target->package);
    const char *path = name ? path_normalize(path_join(own, name)) : NULL;
    return path && path_within(path, path_normalize(own)) ? path : NULL;
}

// Windows can start a script only through npm's own wrapper for it.
const char *npm_program(const Target *target, const char *folder) {
    const char *declared = declared_program(target, folder);
    const char *wrapper = str_format("%s/node_modules/.bin/%s", folder, target->program);
    return declared ? str_or(os_find_program(declared), os_find_program(wrapper)) : NULL;
}

// A package that needs its install script ships a note in its program's place: no script with an
// interpreter, and no binary.
static bool awaits_install_script(const Target *target, const char *folder) {
    const char *program = declared_program(target, folder);
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    char start[256] = "";
    if (!program)
        return false;
    if (os_open(program, OS_READ, &fd) < 0)
        return true;
    ptrdiff_t length = os_read(fd, start, sizeof start - 1);
    return !str_starts(start, "#!") && (ptrdiff_t)strlen(start) >= length;
}

// Agents ship their binary as an optional package for each system, and npm passes over an optional
// package that it fails to download.
static bool lacks_system_package(const Target *target, const char *folder) {
    const char *system = str_format("-%s", str_eq(os_name(), "windows") ? "win" : os_name()), *name;
    json_t *optional = json_object_get(manifest_of(target, folder), "optionalDependencies"), *range;
    bool has_one_to_offer = false;
    json_object_foreach (optional, name, range) {
        if (!str_contains(name, system))
            continue;
        if (os_exists(package_folder(folder, name)) ||
            os_exists(package_folder(package_folder(folder, target->package), name)))
            return false;
        has_one_to_offer = true;
    }
    return has_one_to_offer;
}

// Whatever the user's configuration says, npm must work in this folder alone, and do the work.
static NpmOutcome run_in_folder(Strings arguments, const char *folder, Error *error) {
    json_t *answer;
    STRINGS_ADD(&arguments, "--global=false", "--location=project", "--workspaces=false",
                "--dry-run=false", "--package-lock-only=false", "--bin-links=true",
                "--include=optional", "--install-strategy=hoisted", "--no-audit", "--no-fund");
    return run_npm(arguments, folder, &answer, error);
}

static bool is_whole(const Target *target, const char *folder, Error *error) {
    if (lacks_system_package(target, folder))
        return FAIL(error, "npm.no_system_package");
    if (awaits_install_script(target, folder))
        return FAIL(error, "npm.needs_script");
    return npm_program(target, folder) || FAIL(error, "npm.no_program", "program", target->program);
}

NpmOutcome npm_install(const Target *target, const char *version, const char *folder,
                       Error *error) {
    const char *release = str_format("%s@%s", target->package, version);
    NpmOutcome outcome =
        run_in_folder(STRINGS("install", release, "--ignore-scripts"), folder, error);
    if (outcome == NPM_DONE && !lacks_system_package(target, folder) &&
        awaits_install_script(target, folder)) {
        output_remark(MSG("npm.running_script", "release", release));
        outcome = run_in_folder(STRINGS("rebuild", target->package), folder, error);
    }
    return outcome != NPM_DONE || is_whole(target, folder, error) ? outcome : NPM_FAILED;
}
