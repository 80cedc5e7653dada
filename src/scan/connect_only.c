#include "scan/connect_only.h"

#include "os/inventory.h"

// poll refuses more entries than the limit on descriptors, which may be 32 or less.
enum { BATCH = 16 };

typedef struct {
    OsTransport transport;
    bool one_is_enough;
    Connection *connections;
    OsWait waits[BATCH];
    size_t count, pending;
} Batch;

static int start_connection(OsSocket socket, OsAddress address, OsTransport transport) {
    int result = os_connect(socket, address);
    if (result < 0 || transport == OS_STREAM)
        return result;
    result = os_send_empty(socket);
    return result < 0 ? result : -EINPROGRESS;
}

static void start_batch(Batch *batch, size_t most) {
    for (; batch->count < most && batch->count < BATCH; batch->count++) {
        Connection *connection = &batch->connections[batch->count];
        OsWait *wait = &batch->waits[batch->count];
        wait->for_writing = batch->transport == OS_STREAM;
        connection->result = os_socket(connection->address.family, batch->transport, &wait->socket);
        if (connection->result == -EMFILE && batch->pending > 0)
            return;
        if (connection->result == 0)
            connection->result =
                start_connection(wait->socket, connection->address, batch->transport);
        if (connection->result == -EINPROGRESS)
            batch->pending++;
        else
            os_socket_close(&wait->socket);
    }
}

static void settle(Batch *batch, size_t at, int result) {
    batch->connections[at].result =
        result == -ECONNRESET && batch->transport == OS_STREAM ? 0 : result;
    os_socket_close(&batch->waits[at].socket);
    batch->pending--;
}

static bool is_done(const Batch *batch) {
    for (size_t i = 0; batch->one_is_enough && i < batch->count; i++)
        if (batch->connections[i].result == 0)
            return true;
    return batch->pending == 0;
}

static int answer_of(const Batch *batch, OsSocket socket) {
    if (batch->transport == OS_STREAM)
        return os_connect_wait(socket, 0);
    ptrdiff_t received = os_receive(socket, &(char){0}, 1, 0);
    if (received == -ECONNRESET) // Windows' word for a closed port
        return -ECONNREFUSED;
    return received < 0 && received != -EMSGSIZE ? (int)received : 0;
}

static void finish_batch(Batch *batch, int wait_ms) {
    int64_t deadline = os_clock_ms() + wait_ms;
    int ready = 1;
    while (ready > 0 && !is_done(batch)) {
        ready = os_wait(batch->waits, batch->count, os_time_left(deadline));
        for (size_t i = 0; i < batch->count; i++)
            if (batch->waits[i].is_ready)
                settle(batch, i, answer_of(batch, batch->waits[i].socket));
    }
    int silence = batch->transport == OS_STREAM ? -ETIMEDOUT : 0;
    for (size_t i = 0; i < batch->count; i++)
        if (batch->waits[i].socket != OS_NO_FD)
            settle(batch, i, ready < 0 ? -EIO : silence);
}

static void connect_in_batches(Connections connections, Batch empty, int wait_ms) {
    for (size_t done = 0; done < connections.count;) {
        Batch batch = empty;
        batch.connections = connections.items + done;
        start_batch(&batch, connections.count - done);
        finish_batch(&batch, wait_ms);
        done += batch.count;
    }
}

void connect_only_to_all(Connections connections, OsTransport transport, int wait_ms) {
    connect_in_batches(connections, (Batch){.transport = transport}, wait_ms);
}

void connect_only_to_any(Connections connections, int wait_ms) {
    connect_in_batches(connections, (Batch){.transport = OS_STREAM, .one_is_enough = true},
                       wait_ms);
}

bool is_wildcard(OsAddress address) {
    return str_eq(address.name, "0.0.0.0") || str_eq(address.name, "::");
}

OsAddress door_of(OsAddress address) {
    if (is_wildcard(address))
        address.name = address.family == OS_IPV4 ? "127.0.0.1" : "::1";
    return address;
}

const char *address_text(OsAddress address) {
    return str_format(address.family == OS_IPV6 ? "[%s]:%d" : "%s:%d", address.name, address.port);
}
