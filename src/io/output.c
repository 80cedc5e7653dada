#include "io/output.h"

#include "base/path.h"
#include "base/redact.h"
#include "base/text.h"
#include "os/os.h"

static const char draft_prefix[] = ".sandgauge-draft-";
enum { DRAFT_DIGITS = 16, DRAFT_TRIES = 8 };

// A draft is locked for as long as its writer lives.
void output_sweep(const char *folder) {
    Strings names = {0};
    os_list_folder(folder, &names);
    EACH (name, names) {
        const char *digits = str_after(*name, draft_prefix);
        if (!digits || strlen(digits) != DRAFT_DIGITS || digits[strspn(digits, "0123456789abcdef")])
            continue;
        AUTO_CLOSE OsFd fd = OS_NO_FD;
        if (os_open(path_join(folder, *name), OS_READ, &fd) == 0 && os_lock(fd, false) == 0)
            os_remove(path_join(folder, *name), 0);
    }
}

static int write_through_draft(const char *path, Buf bytes, OutputFinish finish,
                               const void *context) {
    const char *draft =
        path_join(path_parent(path), str_format("%s%s", draft_prefix, os_random_hex(DRAFT_DIGITS)));
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    int result = os_open(draft, OS_CREATE, &fd);
    if (result < 0)
        return result;
    os_lock(fd, true);
    result = os_write(fd, buf_text(&bytes), bytes.length);
    if (result == 0)
        result = os_sync(fd);
    if (result == 0)
        result = finish ? finish(draft, path, context) : os_rename(draft, path);
    if (result < 0)
        os_remove(draft, 0);
    return result;
}

int output_whole(const char *path, Buf bytes, OutputFinish finish, const void *context) {
    int result = os_make_folders(path_parent(path), false);
    if (result < 0)
        return result;
    output_sweep(path_parent(path));
    // Another run's sweep can take our draft in the moment before we lock it.
    result = -ENOENT;
    for (int tries = 0; result == -ENOENT && tries < DRAFT_TRIES; tries++)
        result = write_through_draft(path, bytes, finish, context);
    return result;
}

static int take_free_name(const char *draft, const char *path, const void *context) {
    (void)context;
    return os_rename_new(draft, path);
}

static int write_whole(const char *path, const char *text, bool replace) {
    return output_whole(path, (Buf){(char *)text, strlen(text)}, replace ? NULL : take_free_name,
                        NULL);
}

static int write_stream(const char *path, const char *text) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    int result = os_open(path, OS_APPEND | OS_WAIT, &fd);
    return result < 0 ? result : os_write(fd, text, strlen(text));
}

static int write_path(const char *path, const char *text, bool replace) {
    OsFileInfo info;
    if (os_stat(path, &info) < 0)
        return write_whole(path, text, replace);
    if (info.kind == OS_FOLDER)
        return -EISDIR;
    if (info.kind != OS_FILE || str_starts(path, "/dev/std") || str_starts(path, "/dev/fd/"))
        return write_stream(path, text);
    os_real_path(path, &path); // so that a link to the file stays a link
    return write_whole(path, text, replace);
}

static bool report(int result, const char *name, Error *error) {
    return result == 0 ||
           FAIL(error, "output.unwritable", "file", name, "cause", os_error_text(result));
}

bool output_standard(const char *text, Error *error) {
    int result = os_write(os_standard_fd(1), text, strlen(text));
    return result == 0 || result == -EPIPE || // as under `| head`
           report(result, MSG("output.standard"), error);
}

bool output_file(const char *path, const char *text, Error *error) {
    return str_eq(path, "-") ? output_standard(text, error)
                             : report(write_path(path, text, true), path, error);
}

bool output_new_file(const char *path, const char *text, bool *exists, Error *error) {
    *exists = false;
    if (str_eq(path, "-"))
        return output_standard(text, error);
    int result = write_path(path, text, false);
    *exists = result == -EEXIST;
    return *exists || report(result, path, error);
}

static bool shows_progress;

static void write_remark(const char *text, const char *ending) {
    const char *line = str_format("%s%s%s", shows_progress ? "\r\033[K" : "", text, ending);
    os_write(os_standard_fd(2), line, strlen(line));
    shows_progress = *text && !*ending;
}

void output_remark(const char *line) { write_remark(text_printable(redact_urls_in(line)), "\n"); }

void output_warning(const char *text) { output_remark(MSG("output.warning", "text", text)); }

void output_progress(const char *line) {
    int width = os_terminal_width(2);
    if (width > 1 && !str_eq(os_env("TERM"), "dumb") && (line || shows_progress))
        write_remark(line ? text_shorten(text_printable(line), (size_t)width - 1) : "", "");
}
