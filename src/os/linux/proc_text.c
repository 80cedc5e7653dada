#include "os/linux/proc_text.h"

#include <arpa/inet.h>
#include <sys/sysmacros.h>

#include "base/path.h"

enum { PROC_LIMIT = 256 << 20 };

// Text that is still to be read. Tables can be long, so nothing is copied until it is wanted.
typedef struct {
    const char *at, *end;
} Slice;

static size_t size_of(Slice slice) { return (size_t)(slice.end - slice.at); }
static const char *copy_of(Slice slice) { return str_copy_n(slice.at, size_of(slice)); }

static bool starts_with(Slice slice, const char *prefix) {
    return size_of(slice) >= strlen(prefix) && memcmp(slice.at, prefix, strlen(prefix)) == 0;
}

static Slice take_until(Slice *rest, char separator) {
    const char *found = memchr(rest->at, separator, size_of(*rest));
    Slice taken = {rest->at, found ? found : rest->end};
    rest->at = found ? found + 1 : rest->end;
    return taken;
}

// Passes over `skipped` words first.
static Slice take_word(Slice *rest, int skipped) {
    Slice word;
    do {
        while (rest->at < rest->end && (*rest->at == ' ' || *rest->at == '\t'))
            rest->at++;
        word = take_until(rest, ' ');
    } while (skipped-- > 0);
    return word;
}

// -1 unless it is all digits.
static int64_t number_of(Slice slice, int base) {
    static const char digits[] = "0123456789ABCDEF";
    if (size_of(slice) == 0 || size_of(slice) > 15)
        return -1;
    int64_t number = 0;
    for (; slice.at < slice.end; slice.at++) {
        const char *digit = memchr(digits, *slice.at, (size_t)base);
        if (!digit)
            return -1;
        number = number * base + (digit - digits);
    }
    return number;
}

// The kernel writes a space in a path as \040.
static const char *unescaped(Slice slice) {
    char *text = mem_alloc(size_of(slice) + 1), *end = text;
    while (slice.at < slice.end) {
        bool may_escape = *slice.at == '\\' && size_of(slice) >= 4;
        int64_t code = may_escape ? number_of((Slice){slice.at + 1, slice.at + 4}, 8) : -1;
        *end++ = (char)(code > 0 ? code : *slice.at);
        slice.at += code > 0 ? 4 : 1;
    }
    return text;
}

// A mount's place in the tree of mounts.
typedef struct Node {
    int64_t id, parent_id;
    const char *target;
    const struct Node *parent;
    bool is_shadowed; // by one on a folder above it
    bool is_topped;   // by one on the same folder
} Node;
typedef LIST(Node) Nodes;

static void parse_mount(Slice line, OsMounts *mounts, Nodes *nodes) {
    int64_t id = number_of(take_word(&line, 0), 10), parent = number_of(take_word(&line, 0), 10);
    Slice device = take_word(&line, 0);
    int64_t major = number_of(take_until(&device, ':'), 10), minor = number_of(device, 10);
    OsMount mount = {.device = makedev((unsigned)major, (unsigned)minor)};
    mount.root = unescaped(take_word(&line, 0));
    mount.target = unescaped(take_word(&line, 0));
    Strings options = str_fields(copy_of(take_word(&line, 0)), ",");
    for (Slice tag; size_of(tag = take_word(&line, 0)) > 0 && !starts_with(tag, "-");)
        mount.is_propagated |= starts_with(tag, "shared:") || starts_with(tag, "master:");
    mount.type = unescaped(take_word(&line, 0));
    mount.source = unescaped(take_until(&line, ' ')); // which may be empty
    mount.is_read_only =
        strings_contain(options, "ro") || str_eq(copy_of(take_until(&line, ',')), "ro");
    mount.ignores_setuid = strings_contain(options, "nosuid");
    if (major < 0 || minor < 0 || *mount.target != '/' || !*mount.type)
        return;
    LIST_ADD(*mounts, mount);
    LIST_ADD(*nodes, (Node){.id = id, .parent_id = parent, .target = mount.target});
}

static void relate(Node *node, const Node *other) {
    if (other->id == node->parent_id)
        node->parent = other;
    bool is_child = other->parent_id == node->id, is_sibling = other->parent_id == node->parent_id;
    // A mount on "/" hides nothing from a process whose root is already set.
    const char *rest = (is_child || is_sibling) && other->target[1]
                           ? path_within(node->target, other->target)
                           : NULL;
    node->is_topped |= is_child && rest && !*rest;
    node->is_shadowed |= is_sibling && rest && *rest;
}

static bool is_covered(const Node *node) {
    enum { DEEPEST = 256 }; // the parents may form a ring
    bool covered = node->is_topped;
    for (int depth = 0; node && depth < DEEPEST; node = node->parent, depth++)
        covered |= node->is_shadowed;
    return covered;
}

void proc_parse_mounts(const char *text, size_t length, OsMounts *mounts) {
    enum { MOST_TO_RELATE = 10000 }; // past this, all count as in view
    Nodes nodes = {0};
    size_t first = mounts->count;
    for (Slice rest = {text, text + length}; size_of(rest) > 0;)
        parse_mount(take_until(&rest, '\n'), mounts, &nodes);
    if (nodes.count > MOST_TO_RELATE)
        return;
    EACH (node, nodes)
        EACH (other, nodes)
            if (other != node)
                relate(node, other);
    for (size_t i = 0; i < nodes.count; i++)
        mounts->items[first + i].is_covered = is_covered(&nodes.items[i]);
}

// An address is written as one or four 32-bit words, each in the machine's byte order.
static bool parse_address(Slice slice, OsAddress *address) {
    Slice hex = take_until(&slice, ':');
    int64_t port = number_of(slice, 16);
    uint32_t words[4] = {0};
    if ((size_of(hex) != 8 && size_of(hex) != 32) || port < 1 || port > UINT16_MAX)
        return false;
    for (size_t i = 0; i < size_of(hex) / 8; i++) {
        int64_t word = number_of((Slice){hex.at + 8 * i, hex.at + 8 * i + 8}, 16);
        if (word < 0)
            return false;
        words[i] = (uint32_t)word;
    }
    bool is_ipv4 = size_of(hex) == 8;
    char name[INET6_ADDRSTRLEN] = "";
    inet_ntop(is_ipv4 ? AF_INET : AF_INET6, words, name, sizeof name);
    *address = (OsAddress){is_ipv4 ? OS_IPV4 : OS_IPV6, str_copy(name), (int)port};
    return true;
}

void proc_parse_listeners(const char *text, size_t length, OsTransport transport,
                          OsListeners *listeners) {
    enum { UNCONNECTED = 0x07, LISTENING = 0x0A };
    for (Slice rest = {text, text + length}; size_of(rest) > 0;) {
        Slice line = take_until(&rest, '\n');
        Slice local = take_word(&line, 1);
        int64_t state = number_of(take_word(&line, 1), 16);
        OsListener listener = {.transport = transport};
        if (state == (transport == OS_STREAM ? LISTENING : UNCONNECTED) &&
            parse_address(local, &listener.address))
            LIST_ADD(*listeners, listener);
    }
}

void proc_parse_local_listeners(const char *text, size_t length, OsListeners *listeners) {
    enum { ACCEPTS = 0x10000, DATAGRAM = 2 };
    for (Slice rest = {text, text + length}; size_of(rest) > 0;) {
        Slice line = take_until(&rest, '\n');
        int64_t flags = number_of(take_word(&line, 3), 16);
        bool is_datagram = number_of(take_word(&line, 0), 16) == DATAGRAM;
        take_word(&line, 1);
        bool is_abstract = starts_with(line, "@");
        // A relative name says nothing of where the socket is.
        if (flags < 0 || !(is_datagram || flags & ACCEPTS) ||
            !(is_abstract || starts_with(line, "/")))
            continue;
        line.at += is_abstract;
        OsAddress address = {is_abstract ? OS_ABSTRACT : OS_UNIX, copy_of(line), 0};
        LIST_ADD(*listeners, (OsListener){address, is_datagram ? OS_DATAGRAM : OS_STREAM});
    }
}

bool proc_parse_stat(const char *text, size_t length, OsProcess *process, int64_t *start) {
    enum { FROM_PARENT_TO_START = 17 };
    Slice rest = {text, text + length};
    process->pid = number_of(take_word(&rest, 0), 10);
    const char *name_end = memrchr(rest.at, ')', size_of(rest)); // a name may hold one too
    if (!name_end || *rest.at != '(')
        return false;
    process->name = copy_of((Slice){rest.at + 1, name_end});
    rest.at = name_end + 1;
    process->parent = number_of(take_word(&rest, 1), 10);
    *start = number_of(take_word(&rest, FROM_PARENT_TO_START), 10);
    return process->pid > 0 && process->parent >= 0;
}

Strings proc_parse_arguments(const char *text, size_t length) {
    while (length > 0 && text[length - 1] == '\0') // a program that renames itself leaves padding
        length--;
    Strings arguments = {0};
    for (Slice rest = {text, text + length}; size_of(rest) > 0;)
        LIST_ADD(arguments, copy_of(take_until(&rest, '\0')));
    return arguments;
}

int64_t proc_parse_status(const char *text, size_t length, const char *key) {
    for (Slice rest = {text, text + length}; size_of(rest) > 0;) {
        Slice line = take_until(&rest, '\n');
        Slice name = take_until(&line, ':');
        if (size_of(name) == strlen(key) && starts_with(name, key))
            return number_of(take_word(&line, 0), 10);
    }
    return -1;
}

bool proc_parse_is_mapped(const char *text, size_t length) {
    Slice rest = {text, text + length};
    Slice line = take_until(&rest, '\n');
    return number_of(take_word(&line, 2), 10) != UINT32_MAX;
}

int proc_read(const char *path, Buf *content) {
    buf_clear(content);
    return os_read_file(path, PROC_LIMIT, content);
}
