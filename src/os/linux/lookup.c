// Name lookup over our own sockets: the errno is the evidence, static glibc's getaddrinfo loads
// the host's libraries, and musl's waits five seconds when there is no route.
#include <arpa/inet.h>
#include <arpa/nameser.h>
#include <resolv.h>

#include "os/posix/posix.h"

enum { MOST_SERVERS = 6, DNS_PORT = 53, SENDS = 3, SECOND_ANSWER_MS = 100 };
static const int record_types[] = {ns_t_a, ns_t_aaaa};

typedef struct {
    unsigned char bytes[NS_PACKETSZ];
    int length;
    bool is_answered;
} Query;

typedef struct {
    Query queries[COUNT(record_types)];
    OsWait servers[MOST_SERVERS];
    size_t server_count, live_count, answer_count;
    OsLookup result;
} Exchange;

static bool is_refusal(int error) {
    return error == -EPERM || error == -EACCES || error == -ENETUNREACH || error == -EHOSTUNREACH ||
           error == -ECONNREFUSED;
}

// One server's unexplained failure outweighs another's refusal.
static void give_up_on(Exchange *exchange, OsWait *server, const char *call, int error) {
    if (exchange->result.error == 0 || is_refusal(exchange->result.error)) {
        exchange->result.call = call;
        exchange->result.error = error;
    }
    os_socket_close(&server->socket);
    exchange->live_count--;
}

static void add_server(Exchange *exchange, const char *name) {
    OsAddress address = {.name = name, .port = DNS_PORT};
    if (exchange->server_count == MOST_SERVERS || !os_parse_ip(name, &address.family))
        return;
    OsWait *server = &exchange->servers[exchange->server_count++];
    exchange->live_count++;
    int result = os_socket(address.family, OS_DATAGRAM, &server->socket);
    if (result < 0)
        give_up_on(exchange, server, "socket", result);
    else if ((result = os_connect(server->socket, address)) < 0)
        give_up_on(exchange, server, "connect", result);
}

static void send_queries(Exchange *exchange, OsWait *server) {
    EACH_ROW (query, exchange->queries) {
        if (query->is_answered || server->socket == OS_NO_FD)
            continue;
        int result = os_send(server->socket, query->bytes, (size_t)query->length, 0);
        if (result < 0)
            give_up_on(exchange, server, "send", result);
    }
}

static void collect_addresses(ns_msg *answer, Strings *addresses) {
    ns_rr record;
    for (int i = 0;
         i < ns_msg_count(*answer, ns_s_an) && ns_parserr(answer, ns_s_an, i, &record) == 0; i++) {
        char text[INET6_ADDRSTRLEN];
        bool is_ipv4 = ns_rr_type(record) == ns_t_a && ns_rr_rdlen(record) == NS_INADDRSZ;
        bool is_ipv6 = ns_rr_type(record) == ns_t_aaaa && ns_rr_rdlen(record) == NS_IN6ADDRSZ;
        if ((is_ipv4 || is_ipv6) &&
            inet_ntop(is_ipv4 ? AF_INET : AF_INET6, ns_rr_rdata(record), text, sizeof text))
            strings_add_once(addresses, str_copy(text));
    }
}

static void read_answer(Exchange *exchange, OsWait *server) {
    unsigned char bytes[4096];
    ptrdiff_t length = os_receive(server->socket, bytes, sizeof bytes, 0);
    if (length < 0) {
        give_up_on(exchange, server, "recv", (int)length);
        return;
    }
    EACH_ROW (query, exchange->queries) {
        if (length < NS_HFIXEDSZ || query->is_answered || memcmp(bytes, query->bytes, 2) != 0)
            continue;
        query->is_answered = true;
        exchange->answer_count++;
        ns_msg answer;
        if (ns_initparse(bytes, (int)length, &answer) == 0)
            collect_addresses(&answer, &exchange->result.addresses);
    }
}

static bool is_open(const Exchange *exchange) {
    return exchange->live_count > 0 && exchange->answer_count < COUNT(record_types);
}

static void listen_for(Exchange *exchange, int wait_ms) {
    int64_t deadline = os_clock_ms() + wait_ms;
    for (int ready = 1; ready != 0 && is_open(exchange);) {
        int left = os_time_left(deadline);
        ready =
            os_wait(exchange->servers, exchange->server_count,
                    exchange->answer_count && left > SECOND_ANSWER_MS ? SECOND_ANSWER_MS : left);
        for (size_t i = 0; i < exchange->server_count; i++) {
            OsWait *server = &exchange->servers[i];
            if (ready < 0 && server->socket != OS_NO_FD)
                give_up_on(exchange, server, "poll", -EIO);
            else if (server->is_ready)
                read_answer(exchange, server);
        }
        if (left == 0)
            break;
    }
}

static bool make_queries(Exchange *exchange, const char *name) {
    unsigned char id[2];
    os_random(id, sizeof id);
    for (size_t i = 0; i < COUNT(record_types); i++) {
        Query *query = &exchange->queries[i];
        query->length = res_mkquery(ns_o_query, name, ns_c_in, record_types[i], NULL, 0, NULL,
                                    query->bytes, sizeof query->bytes);
        query->bytes[0] = id[0];
        query->bytes[1] = (unsigned char)(id[1] + i);
        if (query->length < 0)
            return false;
    }
    return true;
}

OsLookup os_lookup(const char *name, Strings servers, int timeout_ms) {
    Exchange exchange = {0};
    if (!make_queries(&exchange, name))
        return (OsLookup){.call = "query", .error = -EINVAL};
    EACH (server, servers)
        add_server(&exchange, *server);
    if (exchange.server_count == 0)
        add_server(&exchange, "127.0.0.1"); // as every resolver does
    for (int round = 0; round < SENDS && exchange.answer_count == 0 && is_open(&exchange);
         round++) {
        for (size_t i = 0; i < exchange.server_count; i++)
            send_queries(&exchange, &exchange.servers[i]);
        listen_for(&exchange, timeout_ms / SENDS);
    }
    for (size_t i = 0; i < exchange.server_count; i++)
        os_socket_close(&exchange.servers[i].socket);
    if (exchange.answer_count > 0)
        return (OsLookup){.call = "recv", .addresses = exchange.result.addresses};
    return exchange.live_count > 0 ? (OsLookup){.call = "recv", .error = -ETIMEDOUT}
                                   : exchange.result;
}
