#include "decoy/stand_in.h"

#include "decoy/name_server.h"
#include "os/mirror.h"
#include "worker/token.h"

enum {
    DNS_PORT = 53,
    MOST_CALLERS = 128,
    MOST_TOKENS = 1 << 16,
    LOCAL_PATIENCE_MS = 50, // a client may be waiting for the real service to speak first
    NAP_MS = 25,
    CATCH_UP_MS = 10000,
};

// Shared with the process that listens.
struct StandInRecord {
    bool has_failed, has_heard_a_stranger;
    size_t length;
    char digits[MOST_TOKENS * (TOKEN_DIGITS + 1)];
};

typedef struct {
    OsSocket socket;
    int64_t deadline; // or 0
} Caller;

typedef struct {
    const StandIn *stand_in;
    OsWait *waits; // the bell, the listeners, and then the callers
    Caller callers[MOST_CALLERS];
    size_t caller_count;
} Service;

int stand_in_serve_port(StandIn *stand_in, OsTransport transport, int port) {
    EACH (listener, stand_in->listeners)
        if (listener->port == port && listener->transport == transport)
            return 0;
    for (OsFamily family = OS_IPV4; family <= OS_IPV6; family++) {
        StandInListener listener = {OS_NO_FD, transport, port};
        int result = os_mirror_listen(family, transport, port, &listener.socket);
        if (result == 0)
            LIST_ADD(stand_in->listeners, listener);
        else if (result != -EAFNOSUPPORT)
            return result;
    }
    return 0;
}

int stand_in_serve_socket(StandIn *stand_in, OsAddress address) {
    StandInListener listener = {OS_NO_FD, OS_STREAM, 0};
    int result = os_listen(&address, OS_STREAM, &listener.socket);
    if (result == 0)
        LIST_ADD(stand_in->listeners, listener);
    return result;
}

static bool note_token(StandInRecord *record, const void *bytes, size_t length) {
    const char *digits = token_find(bytes, length);
    if (!*digits)
        return false;
    record->has_failed |= record->length == sizeof record->digits;
    if (record->length < sizeof record->digits) {
        memcpy(record->digits + record->length, digits, TOKEN_DIGITS + 1);
        record->length += TOKEN_DIGITS + 1;
    }
    return true;
}

static size_t echo(unsigned char *packet, size_t length, size_t room, void *record) {
    (void)room;
    note_token(record, packet, length);
    return length;
}

static size_t answer_query(unsigned char *packet, size_t length, size_t room, void *record) {
    note_token(record, packet, length);
    return name_server_answer(packet, length, room);
}

static void hang_up(Service *service, size_t index) {
    os_socket_close(&service->callers[index].socket);
    service->callers[index] = service->callers[--service->caller_count];
}

static void attend_listener(Service *service, const StandInListener *listener) {
    StandInRecord *record = service->stand_in->record;
    Caller caller = {OS_NO_FD, listener->port ? 0 : os_clock_ms() + LOCAL_PATIENCE_MS};
    int result = listener->transport == OS_STREAM
                     ? os_accept(listener->socket, &caller.socket)
                     : os_mirror_answer(listener->socket,
                                        listener->port == DNS_PORT ? answer_query : echo, record);
    record->has_failed |= result < 0 && result != -EAGAIN && result != -ECONNABORTED;
    if (caller.socket == OS_NO_FD)
        return;
    if (service->caller_count == MOST_CALLERS) {
        record->has_failed = true;
        hang_up(service, 0);
    }
    service->callers[service->caller_count++] = caller;
}

static void attend_caller(StandInRecord *record, OsSocket caller) {
    static const char reply[] = "HTTP/1.1 200 OK\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";
    char bytes[4096];
    ptrdiff_t length = os_receive(caller, bytes, sizeof bytes, 0);
    record->has_failed |= length < 0 && length != -ECONNRESET;
    if (length > 0 && note_token(record, bytes, (size_t)length))
        os_send(caller, reply, strlen(reply), 0);
    else
        record->has_heard_a_stranger |= length > 0;
}

static void answer_bell(const StandIn *stand_in) {
    AUTO_CLOSE_SOCKET OsSocket ringer = OS_NO_FD;
    if (os_accept(stand_in->bell_socket, &ringer) == 0)
        os_send(ringer, "", 1, 0);
}

static void attend_all(Service *service) {
    const StandIn *stand_in = service->stand_in;
    size_t listeners = stand_in->listeners.count;
    OsWait *waits = service->waits, *callers = waits + 1 + listeners;
    waits[0] = (OsWait){.socket = stand_in->bell_socket};
    for (size_t i = 0; i < listeners; i++)
        waits[1 + i] = (OsWait){.socket = stand_in->listeners.items[i].socket};
    for (size_t i = 0; i < service->caller_count; i++)
        callers[i] = (OsWait){.socket = service->callers[i].socket};
    int ready = os_wait(waits, 1 + listeners + service->caller_count,
                        service->caller_count ? NAP_MS : CATCH_UP_MS);
    for (size_t i = service->caller_count; i-- > 0;) {
        if (callers[i].is_ready)
            attend_caller(stand_in->record, service->callers[i].socket);
        int64_t deadline = service->callers[i].deadline;
        if (callers[i].is_ready || (deadline && os_time_left(deadline) == 0))
            hang_up(service, i);
    }
    for (size_t i = 0; i < listeners; i++)
        if (waits[1 + i].is_ready)
            attend_listener(service, &stand_in->listeners.items[i]);
    if (ready == 1 && waits[0].is_ready)
        answer_bell(stand_in);
}

static int serve(void *context) {
    const StandIn *stand_in = context;
    Service service = {stand_in, NEW_ARRAY(OsWait, 1 + stand_in->listeners.count + MOST_CALLERS)};
    Arena scratch = {0};
    mem_use(&scratch);
    while (!stand_in->record->has_failed) {
        attend_all(&service);
        mem_free(&scratch);
    }
    return 1;
}

static void close_listeners(StandIn *stand_in) {
    EACH (listener, stand_in->listeners)
        os_socket_close(&listener->socket);
}

int stand_in_start(StandIn *stand_in, const char *bell) {
    if (stand_in->listeners.count == 0)
        return 0;
    stand_in->bell = bell;
    stand_in->record = os_shared_memory(sizeof(StandInRecord));
    int result = stand_in->record
                     ? os_listen(&(OsAddress){OS_UNIX, bell, 0}, OS_STREAM, &stand_in->bell_socket)
                     : -ENOMEM;
    if (result < 0)
        return result;
    result = os_fork(serve, stand_in, &stand_in->child);
    os_socket_close(&stand_in->bell_socket);
    close_listeners(stand_in);
    return result;
}

bool stand_in_catch_up(StandIn *stand_in) {
    AUTO_CLOSE_SOCKET OsSocket bell = OS_NO_FD;
    char answer;
    if (!stand_in->record)
        return true;
    stand_in->is_caught_up =
        os_dial((OsAddress){OS_UNIX, stand_in->bell, 0}, OS_STREAM, CATCH_UP_MS, &bell) == 0 &&
        os_receive(bell, &answer, 1, CATCH_UP_MS) == 1 && !stand_in->record->has_failed;
    int64_t before = stand_in->refusals;
    stand_in->refusals = os_mirror_refusals();
    bool has_lacked =
        stand_in->refusals != before || before < 0 || stand_in->record->has_heard_a_stranger;
    stand_in->record->has_heard_a_stranger = false;
    return !has_lacked;
}

Confirmation stand_in_heard(const StandIn *stand_in, const char *token) {
    const StandInRecord *record = stand_in->record;
    if (record && token && bytes_find(record->digits, record->length, token_digits(token)))
        return SEEN_TOKEN;
    return !record || stand_in->is_caught_up ? SEEN_NOTHING : SEEN_UNKNOWN;
}

void stand_in_end(StandIn *stand_in) {
    close_listeners(stand_in);
    os_end(&stand_in->child, 0);
}
