#include "io/rewrite.h"

#include "io/input.h"
#include "io/output.h"
#include "os/entries.h"
#include "os/os.h"
#include "os/rights.h"

bool file_holds(const char *path, const Buf *bytes) {
    Buf now = {0};
    if (!bytes)
        return !os_exists(path);
    return os_read_file(path, INPUT_LIMIT, &now) == 0 && buf_equals(&now, bytes);
}

// The file is compared as late as can be: nothing lets the two be one step.
static int take_its_place(const char *draft, const char *path, const void *expected) {
    if (!expected)
        return os_rename_new(draft, path);
    int result = os_copy_rights(path, draft);
    if (result < 0)
        return result;
    return file_holds(path, expected) ? os_rename(draft, path) : -EEXIST;
}

static int replace(const char *path, const Buf *expected, const Buf *wanted) {
    if (!file_holds(path, expected))
        return -EEXIST;
    if (!wanted)
        return os_remove(path, 0);
    // A rename would replace even a file that its owner has made read-only.
    int result = expected ? os_real_path(path, &path) : 0;
    if (result == 0 && expected)
        result = os_access(path, true);
    return result < 0 ? result : output_whole(path, *wanted, take_its_place, expected);
}

bool rewrite_file(const char *path, const Buf *expected, const Buf *wanted, Error *error) {
    OsFileInfo info;
    if (os_exists(path) && os_stat(path, &info) == -ENOENT)
        return FAIL(error, "rewrite.dangling", "file", path);
    int result = replace(path, expected, wanted);
    if (result == -EEXIST)
        return FAIL(error, "rewrite.changed", "file", path);
    return result == 0 ||
           FAIL(error, "output.unwritable", "file", path, "cause", os_error_text(result));
}
