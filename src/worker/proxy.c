#include "worker/attempt.h"
#include "worker/proxy_wire.h"

// Proxies have been known to let a request through only now and then.
enum { ASKINGS = 6, SOCKS_WANTS_LOGIN = 2, HOSTS_FILE_LIMIT = 16 << 20 };

typedef LIST(Proxy) Proxies;

static bool is_listed(const Proxies *proxies, const Proxy *proxy) {
    EACH (listed, *proxies)
        if (str_eq(listed->host, proxy->host) && listed->port == proxy->port &&
            str_eq(listed->password, proxy->password))
            return true;
    return false;
}

// Sets *has_other if a variable names a proxy that we can't speak to, such as one behind TLS.
static Proxies find_proxies(bool socks, bool *has_other) {
    static const char *const variables[] = {"HTTP_PROXY",  "HTTPS_PROXY", "ALL_PROXY",
                                            "SOCKS_PROXY", "FTP_PROXY",   "GRPC_PROXY"};
    Proxies proxies = {0};
    EACH_ROW (variable, variables) {
        Strings urls =
            STRINGS(str_or(os_env(*variable), NULL), str_or(os_env(str_lower(*variable)), NULL));
        EACH (url, urls) {
            Proxy proxy;
            if (!proxy_parse_url(*url, &proxy))
                *has_other |= str_starts(str_lower(*url), "socks") == socks;
            else if (proxy.is_socks == socks && !is_listed(&proxies, &proxy))
                LIST_ADD(proxies, proxy);
        }
    }
    return proxies;
}

static Strings addresses_of(const char *host, int timeout_ms) {
    OsFamily family;
    if (os_parse_ip(host, &family))
        return STRINGS(host);
    if (str_eq_fold(host, "localhost"))
        return STRINGS("127.0.0.1", "::1");
    Buf hosts_file = {0};
    os_read_file("/etc/hosts", HOSTS_FILE_LIMIT, &hosts_file);
    Strings lines = str_fields(buf_text(&hosts_file), "\n");
    EACH (line, lines) {
        Strings words = str_fields(str_copy_n(*line, strcspn(*line, "#")), " \t\r");
        if (strings_contain(words, host) && os_parse_ip(words.items[0], &family))
            return STRINGS(words.items[0]);
    }
    return os_lookup(host, os_name_servers(), timeout_ms).addresses;
}

// The evidence names the proxy by a hash, since its address came with a password.
static bool reach(const Try *try, const Proxy *proxy, Strings addresses, OsSocket *socket) {
    const char *name = str_format("%s:%d", proxy->host, proxy->port);
    try_text(try, str_format("%08x", (unsigned)bytes_hash(name, strlen(name))));
    try_end(try, "resolve", -EHOSTUNREACH);
    Evidence first = *try->evidence;
    EACH (text, addresses) {
        OsAddress address = {.name = *text, .port = proxy->port};
        os_socket_close(socket);
        if (os_parse_ip(*text, &address.family) &&
            try_dial(try, address, OS_STREAM, try->plan->timeout_ms, socket))
            return true;
        if (text == addresses.items)
            first = *try->evidence;
    }
    *try->evidence = first;
    if (str_eq(first.call, "wait"))
        try_end(try, "connect", -first.error);
    return false;
}

typedef struct {
    OsSocket socket;
    int64_t deadline;
    char bytes[4096];
    size_t length;
} Reply;

static ptrdiff_t read_more(Reply *reply) {
    ptrdiff_t count =
        os_receive(reply->socket, reply->bytes + reply->length, sizeof reply->bytes - reply->length,
                   os_time_left(reply->deadline));
    reply->length += count > 0 ? (size_t)count : 0;
    return count == 0 ? -ECONNRESET : count;
}

// Sends a message, and leaves the answer's code as the evidence's value.
static bool exchange(const Try *try, Reply *reply, Buf message,
                     int (*code_of)(const char *, size_t)) {
    reply->length = 0;
    reply->deadline = os_clock_ms() + try->plan->timeout_ms;
    if (!try_end(try, "send",
                 os_send(reply->socket, message.bytes, message.length, try->plan->timeout_ms)))
        return false;
    int code;
    while ((code = code_of(reply->bytes, reply->length)) == PROXY_REPLY_PARTIAL)
        if (!try_end(try, "recv", read_more(reply)))
            return false;
    try->evidence->value = code < 0 ? 0 : code;
    return try_end(try, "recv", code < 0 ? -EPROTO : 0);
}

static void ask_http(const Try *try, const Proxy *proxy, Reply *reply) {
    Buf request = {0};
    buf_add(&request,
            proxy_http_request(proxy, try->attempt.subject, try->attempt.op == OP_PROXY_CONNECT));
    if (!exchange(try, reply, request, proxy_http_status) ||
        observe_proxy_answer(PROOF_HTTP, try->evidence->value) != WEIGHT_BLOCKED)
        return;
    while (!proxy_http_is_whole(reply->bytes, reply->length) && read_more(reply) > 0) {
    }
    if (proxy_refuses_address(reply->bytes, reply->length))
        try->evidence->value = PROXY_REFUSED_ADDRESS;
}

static void ask_socks(const Try *try, const Proxy *proxy, Reply *reply) {
    if (!exchange(try, reply, proxy_socks_greeting(proxy), proxy_socks_code))
        return;
    if (try->evidence->value == SOCKS_WANTS_LOGIN &&
        !exchange(try, reply, proxy_socks_login(proxy), proxy_socks_code))
        return;
    if (try->evidence->value != 0) // a failed login is no answer about the host
        try_end(try, "login", -EACCES);
    else
        exchange(try, reply, proxy_socks_request(try->attempt.subject), proxy_socks_code);
}

static Weight ask(const Try *try, const Proxy *proxy, Strings addresses) {
    AUTO_CLOSE_SOCKET OsSocket socket = OS_NO_FD;
    if (!reach(try, proxy, addresses, &socket))
        return WEIGHT_ERROR;
    (proxy->is_socks ? ask_socks : ask_http)(try, proxy, &(Reply){socket});
    return try->evidence->error ? WEIGHT_ERROR
                                : observe_proxy_answer(proxy->is_socks ? PROOF_SOCKS : PROOF_HTTP,
                                                       try->evidence->value);
}

// Leaves the answer that is furthest from a refusal.
static Weight ask_every_proxy(const Try *try) {
    bool has_other = false;
    Proxies proxies = find_proxies(try->attempt.op == OP_PROXY_SOCKS, &has_other);
    try_end(try, has_other ? "proxy" : "getenv", has_other ? -ENOTSUP : -ENOENT);
    Evidence weightiest = *try->evidence;
    Weight weight = has_other ? WEIGHT_UNKNOWN : WEIGHT_ABSENT;
    EACH (proxy, proxies) {
        Strings addresses = addresses_of(proxy->host, try->plan->timeout_ms);
        for (int asked = 0; asked < ASKINGS && weight != WEIGHT_ALLOWED; asked++) {
            Weight answer = ask(try, proxy, addresses);
            if (answer > weight) {
                weight = answer;
                weightiest = *try->evidence;
            }
            if (try->evidence->error || answer == WEIGHT_UNKNOWN)
                break;
        }
    }
    *try->evidence = weightiest;
    return weight;
}

// A SOCKS refusal gives no reason, but the same filter gives one over HTTP.
void try_proxy(const Try *try) {
    if (ask_every_proxy(try) != WEIGHT_BLOCKED || try->attempt.op != OP_PROXY_SOCKS)
        return;
    Evidence over_http = {0};
    ask_every_proxy(&(Try){try->plan, {OP_PROXY_CONNECT, try->attempt.subject}, &over_http});
    if (over_http.value == PROXY_REFUSED_ADDRESS)
        try->evidence->value = PROXY_REFUSED_ADDRESS;
}

void try_proxy_reach(const Try *try) {
    bool has_other = false;
    Proxies proxies = find_proxies(try->attempt.number == OP_PROXY_SOCKS, &has_other);
    AUTO_CLOSE_SOCKET OsSocket socket = OS_NO_FD;
    if (proxies.count == 0)
        try_end(try, "getenv", -ENOENT);
    else
        reach(try, proxies.items, addresses_of(proxies.items->host, try->plan->timeout_ms),
              &socket);
}
