// The mount table: from /proc, or where a sandbox leaves that out, by calls that Linux 6.8 added.
#include <stddef.h>
#include <sys/syscall.h>

#include "os/linux/proc_text.h"
#include "os/posix/posix.h"
#include "os/process.h"

// These and the two structures are the same on every architecture, and missing from older headers.
enum { CALL_STATMOUNT = 457, CALL_LISTMOUNT = 458 };
enum {
    NEEDED = 0x3B, // the file system's and the mount's basics, the two paths, and the type
    HAS_SUBTYPE = 0x100,
    HAS_SOURCE = 0x200,
};
enum { READ_ONLY = 1, NO_SETUID = 2 };
enum { MOST_MOUNTS = 100000, TEXT_LIMIT = 16 << 20 };

typedef struct {
    uint32_t size, unused;
    uint64_t id, wanted;
} Request;

// Its names are offsets into `text`.
typedef struct {
    uint32_t size, options;
    uint64_t mask;
    uint32_t major, minor;
    uint64_t magic;
    uint32_t system_flags, type;
    uint64_t unique_ids[2];
    uint32_t id, parent_id;
    uint64_t flags, propagation, peer_group, master, propagates_from;
    uint32_t root, target;
    uint64_t namespace_id;
    uint32_t subtype, source;
    uint64_t unused[48];
    char text[16 << 10];
} Description;
_Static_assert(offsetof(Description, text) == 512, "as the kernel's struct statmount");

// Shared with the child that asks, since a filter may punish the asking.
typedef struct {
    bool is_whole;
    char text[TEXT_LIMIT];
} Table;

static const char *escaped(const char *name) {
    return str_replace(str_replace(str_replace(name, "\\", "\\134"), " ", "\\040"), "\n", "\\012");
}

// As /proc would have written it.
static void add_line(const Description *mount, Buf *lines) {
    const char *text = mount->text, *type = text + mount->type;
    if (mount->mask & HAS_SUBTYPE)
        type = str_format("%s.%s", type, text + mount->subtype);
    buf_format(lines, "%u %u %u:%u %s %s %s%s %s- %s %s %s\n", mount->id, mount->parent_id,
               mount->major, mount->minor, escaped(text + mount->root),
               escaped(text + mount->target), mount->flags & READ_ONLY ? "ro" : "rw",
               mount->flags & NO_SETUID ? ",nosuid" : "",
               mount->peer_group || mount->master ? "shared: " : "", escaped(type),
               mount->mask & HAS_SOURCE ? escaped(text + mount->source) : "none",
               mount->system_flags & READ_ONLY ? "ro" : "rw");
}

static void ask_the_kernel(void *context) {
    Table *table = context;
    uint64_t *ids = NEW_ARRAY(uint64_t, MOST_MOUNTS);
    Request request = {sizeof request, .id = UINT64_MAX}; // all beneath our root
    long count = syscall(CALL_LISTMOUNT, &request, ids, (size_t)MOST_MOUNTS, 0);
    Buf lines = {0};
    Description mount;
    for (long i = 0; i < count; i++) {
        request = (Request){sizeof request, 0, ids[i], NEEDED | HAS_SUBTYPE | HAS_SOURCE};
        mount = (Description){0};
        if (syscall(CALL_STATMOUNT, &request, &mount, sizeof mount, 0) < 0 ||
            (mount.mask & NEEDED) != NEEDED)
            return;
        add_line(&mount, &lines);
    }
    table->is_whole = count > 0 && count < MOST_MOUNTS && lines.length < TEXT_LIMIT;
    if (table->is_whole)
        memcpy(table->text, lines.bytes, lines.length);
}

int os_mounts(OsMounts *mounts) {
    Buf text = {0};
    int result = proc_read("/proc/self/mountinfo", &text);
    if (result == 0)
        proc_parse_mounts(buf_text(&text), text.length, mounts);
    if (mounts->count > 0)
        return 0;
    if (result == 0) // every process has a root, so an empty table is a mask
        result = -EACCES;
    Table *table = os_shared_memory(sizeof *table);
    if (!table || os_isolate(ask_the_kernel, table) != OS_RETURNED || !table->is_whole)
        return result;
    proc_parse_mounts(table->text, strlen(table->text), mounts);
    return 0;
}
