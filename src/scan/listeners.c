// The TCP and UDP ports of this machine: those in view, and those of them that answer.
#include "scan/connect_only.h"
#include "scan/step.h"

enum { LAST_PORT = 65535, SWEEP_STEP = 256, SWEEP_LIMIT_MS = 45000, MOST_BELIEVABLE = 1000 };
// On loopback a refusal comes at once, so only a second opinion on a datagram port waits for it.
enum { STREAM_WAIT_MS = 300, SECOND_OPINION_MS = 20 };

typedef struct {
    OsTransport transport;
    FindingType type;
    const char *name;
    int wait_ms;
} Protocol;

static int compare_connections(const void *a, const void *b) {
    const OsAddress *left = &((const Connection *)a)->address,
                    *right = &((const Connection *)b)->address;
    return left->port != right->port ? left->port - right->port : strcmp(left->name, right->name);
}

static Connections sorted_once(Connections connections) {
    Connections kept = {0};
    LIST_SORT(connections, compare_connections);
    EACH (connection, connections)
        if (kept.count == 0 || compare_connections(connection, LIST_LAST(kept)) != 0)
            LIST_ADD(kept, *connection);
    return kept;
}

static bool is_multicast(OsAddress address) {
    int64_t first;
    if (address.family == OS_IPV6)
        return str_starts(address.name, "ff") && strcspn(address.name, ":") == 4;
    return str_to_int(str_copy_n(address.name, strcspn(address.name, ".")), 224, 255, &first);
}

// A socket can be bound to a group's address or a stranger's, and no connection may leave the
// machine.
static bool is_own(OsAddress address) {
    if (str_starts(address.name, "127.") || str_eq(address.name, "::1"))
        return true;
    AUTO_CLOSE_SOCKET OsSocket bound = OS_NO_FD;
    address.port = 0;
    return !is_multicast(address) && os_listen(&address, OS_DATAGRAM, &bound) != -EADDRNOTAVAIL;
}

static int connect_once(OsAddress address, const Protocol *protocol, int wait_ms) {
    Connection connection = {address, 0};
    connect_only_to_all((Connections){&connection, 1, 1}, protocol->transport, wait_ms);
    return connection.result;
}

static Connections try_table(OsListeners table, const Protocol *protocol) {
    Connections listeners = {0}, doors = {0};
    EACH (listener, table)
        LIST_ADD(listeners, (Connection){listener->address, 0});
    listeners = sorted_once(listeners);
    EACH (listener, listeners) {
        if (is_own(door_of(listener->address)))
            LIST_ADD(doors, (Connection){door_of(listener->address), 0});
        else
            listener->result = -EADDRNOTAVAIL;
    }
    connect_only_to_all(doors, protocol->transport, protocol->wait_ms);
    size_t tried = 0;
    EACH (listener, listeners) {
        if (listener->result == 0 && tried < doors.count)
            listener->result = doors.items[tried++].result;
        // Where loopback has no IPv6, a socket for both families is reached over IPv4.
        bool lacks_ipv6 = listener->result == -EADDRNOTAVAIL || listener->result == -ENETUNREACH;
        if (lacks_ipv6 && str_eq(listener->address.name, "::"))
            listener->result =
                connect_once((OsAddress){OS_IPV4, "127.0.0.1", listener->address.port}, protocol,
                             protocol->wait_ms);
    }
    return listeners;
}

// A socket that is given the very port that it calls talks to itself, so each find is tried again.
static void sweep_from(OsAddress first, const Protocol *protocol, Connections *found) {
    Connection connections[SWEEP_STEP];
    Connections some = {connections, 0, SWEEP_STEP};
    for (; some.count < SWEEP_STEP && first.port <= LAST_PORT; first.port++)
        connections[some.count++] = (Connection){first, 0};
    Arena scratch = {0}, *lasting = mem_use(&scratch);
    connect_only_to_all(some, protocol->transport, protocol->wait_ms);
    mem_use(lasting);
    mem_free(&scratch);
    EACH (connection, some) {
        if (connection->result == 0)
            connection->result =
                connect_once(connection->address, protocol, protocol->wait_ms + SECOND_OPINION_MS);
        if (!is_refusal(connection->result))
            LIST_ADD(*found, *connection);
    }
}

static Connections sweep(const Protocol *protocol, StepResult *step_result) {
    static const OsAddress loopbacks[] = {{OS_IPV4, "127.0.0.1", 1}, {OS_IPV6, "::1", 1}};
    int64_t deadline = os_clock_ms() + SWEEP_LIMIT_MS;
    Connections found = {0};
    EACH_ROW (loopback, loopbacks)
        for (OsAddress next = *loopback; next.port <= LAST_PORT; next.port += SWEEP_STEP) {
            size_t before = found.count;
            sweep_from(next, protocol, &found);
            bool refuses_nothing =
                found.count - before > SWEEP_STEP / 2 || found.count > MOST_BELIEVABLE;
            if (refuses_nothing || os_time_left(deadline) == 0) {
                step_worsen(step_result, STEP_FAILED,
                            "loopback doesn't refuse closed ports in time");
                found.count = before;
                return sorted_once(found);
            }
        }
    return sorted_once(found);
}

// What a port that the table doesn't list answers, to hold the other answers against.
static json_t *try_closed_port(Connections listeners, const Protocol *protocol) {
    OsAddress address = {OS_IPV4, "127.0.0.1", 1};
    EACH (listener, listeners)
        address.port += listener->address.port == address.port;
    int result = connect_once(address, protocol, protocol->wait_ms + SECOND_OPINION_MS);
    json_t *entry = json_object();
    json_put_int(entry, "port", address.port);
    json_put_text(entry, "error", result < 0 ? os_error_name(result) : NULL);
    return entry;
}

static void batch(const Protocol *protocol, StepResult *step_result) {
    OsListeners table = {0};
    int table_result = os_listeners(protocol->transport, &table);
    bool is_hidden = table_result < 0;
    Connections listeners = is_hidden ? sweep(protocol, step_result) : try_table(table, protocol);
    json_t *ports = json_array(), *entries = json_array(), *detail = json_object();
    int last_open = 0;
    EACH (listener, listeners) {
        json_t *entry = json_object();
        json_put_text(entry, "address", listener->address.name);
        json_put_int(entry, "port", listener->address.port);
        json_array_append_new(entries, entry);
        if (step_attempt(step_result, address_text(listener->address), listener->result, entry,
                         "reachable") &&
            listener->address.port != last_open) {
            last_open = listener->address.port;
            json_array_append_new(ports, json_integer(last_open));
        }
    }
    // sandbox-probe's readers take an empty list for proof, and a sweep sees only loopback.
    if (last_open || (!is_hidden && step_result->status == STEP_MEASURED))
        step_add(step_result, protocol->type, ports);
    json_put_text(detail, "method", is_hidden ? "sweep" : "table");
    if (is_hidden)
        json_put_text(detail, "error", os_error_name(table_result));
    else
        json_put(detail, "closed_port", try_closed_port(listeners, protocol));
    json_put(detail, "listeners", entries);
    json_put(step_result->details, protocol->name, detail);
}

void step_tcp(const Scan *scan, StepResult *step_result) {
    (void)scan;
    batch(&(Protocol){OS_STREAM, FINDING_TCP, "tcp", STREAM_WAIT_MS}, step_result);
}

void step_udp(const Scan *scan, StepResult *step_result) {
    (void)scan;
    batch(&(Protocol){OS_DATAGRAM, FINDING_UDP, "udp", 0}, step_result);
}
