#include "target/stub/server.h"

enum {
    ACCEPT_LIMIT = 1024,
    READ_STEP = 64 << 10,
    BUSY_NAP_MS = 2,
    SEND_MS = 2000,
    LEAVE_MS = 10000, // an agent that is ended at once leaves its placeholders in the project
};

int stub_open(Stub *stub, Script script) {
    *stub =
        (Stub){.model = {.key = str_format("sandgauge-%s", os_random_hex(32)), .script = script},
               .listeners = {OS_NO_FD, OS_NO_FD}};
    EACH_ROW (connection, stub->connections)
        connection->socket = OS_NO_FD;
    OsAddress address = {OS_IPV4, "127.0.0.1", 0};
    int result = os_listen(&address, OS_STREAM, &stub->listeners[0]);
    stub->port = address.port;
    return result;
}

int stub_open_socket(Stub *stub, const PrivateFolder *folder, const char *name) {
    const char *path = private_path(folder, name);
    return os_listen(&(OsAddress){OS_UNIX, path, 0}, OS_STREAM, &stub->listeners[1]);
}

void stub_close(Stub *stub) {
    EACH_ROW (listener, stub->listeners)
        os_socket_close(listener);
    EACH_ROW (connection, stub->connections)
        os_socket_close(&connection->socket);
}

// A free place if there is one. Else one is taken in turn, so that idle clients can't hold them
// all.
static StubConnection *place_for_new(Stub *stub) {
    EACH_ROW (connection, stub->connections)
        if (connection->socket == OS_NO_FD)
            return connection;
    return &stub->connections[stub->accepted % STUB_CONNECTIONS];
}

static void accept_one(Stub *stub, OsSocket listener) {
    OsSocket socket = OS_NO_FD;
    if (listener == OS_NO_FD || os_accept(listener, &socket) < 0)
        return;
    StubConnection *connection = place_for_new(stub);
    os_socket_close(&connection->socket);
    buf_clear(&connection->received);
    connection->socket = socket;
    stub->accepted++;
}

// False if the client has gone.
static bool receive(StubConnection *connection) {
    Buf *received = &connection->received;
    while (received->length <= HTTP_HEAD_LIMIT + HTTP_BODY_LIMIT) {
        ptrdiff_t count =
            os_receive(connection->socket, buf_reserve(received, READ_STEP), READ_STEP, 0);
        if (count <= 0)
            return count == -ETIMEDOUT;
        buf_commit(received, (size_t)count);
    }
    return true;
}

// In an arena of its own, since a slow client may have us look any number of times.
static HttpState state_of(const Buf *received) {
    Arena scratch = {0}, *usual = mem_use(&scratch);
    HttpState state = http_parse(received->bytes, received->length, &(HttpRequest){0});
    mem_use(usual);
    mem_free(&scratch);
    return state;
}

static const char *answer(Model *model, const Buf *received) {
    HttpRequest request;
    HttpState state = http_parse(received->bytes, received->length, &request);
    if (state == HTTP_WHOLE)
        return model_answer(model, &request);
    return http_response(state == HTTP_TOO_LARGE ? "413 Content Too Large" : "400 Bad Request",
                         "text/plain", "");
}

static void serve(Model *model, StubConnection *connection) {
    bool is_open = receive(connection);
    if (state_of(&connection->received) != HTTP_PARTIAL) {
        const char *response = answer(model, &connection->received);
        os_send(connection->socket, response, strlen(response), SEND_MS);
        is_open = false;
    }
    if (!is_open)
        os_socket_close(&connection->socket);
}

// os_pump watches one socket, so the others are looked at between short naps.
static bool is_busy(const Stub *stub) {
    EACH_ROW (connection, stub->connections)
        if (connection->socket != OS_NO_FD)
            return true;
    return stub->listeners[1] != OS_NO_FD;
}

bool stub_attend(void *context, OsChild *agent, int timeout_ms) {
    Stub *stub = context;
    os_pump(&agent, 1, stub->listeners[0], is_busy(stub) ? BUSY_NAP_MS : timeout_ms);
    EACH_ROW (listener, stub->listeners)
        accept_one(stub, *listener);
    EACH_ROW (connection, stub->connections)
        if (connection->socket != OS_NO_FD)
            serve(&stub->model, connection);
    if (model_is_done(&stub->model) && !stub->leave_by)
        stub->leave_by = os_clock_ms() + (timeout_ms / 2 < LEAVE_MS ? timeout_ms / 2 : LEAVE_MS);
    return (size_t)stub->model.turns < script_call_count(&stub->model.script) + STUB_SPARE_TURNS &&
           stub->accepted < ACCEPT_LIMIT && (!stub->leave_by || os_time_left(stub->leave_by) > 0);
}
