#include "worker/attempt.h"
#include "worker/proxy_wire.h"

// Proxies have been known to let a request through only now and then.
enum { ASKINGS = 5, SOCKS_WANTS_LOGIN = 2, HOSTS_FILE_LIMIT = 16 << 20 };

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

// One asking of one proxy.
typedef struct {
    Try try;
    const Proxy *proxy;
    OsSocket socket;
    char reply[4096];
    size_t length;
} Call;

static bool say(Call *call, Buf message) {
    call->length = 0;
    return try_end(
        &call->try, "send",
        os_send(call->socket, message.bytes, message.length, call->try.plan->timeout_ms));
}

static ptrdiff_t read_more(Call *call, int64_t deadline) {
    ptrdiff_t count = os_receive(call->socket, call->reply + call->length,
                                 sizeof call->reply - call->length, os_time_left(deadline));
    call->length += count > 0 ? (size_t)count : 0;
    return count == 0 ? -ECONNRESET : count;
}

// Leaves the answer's code as the evidence's value.
static bool hear(Call *call, int (*code_of)(const char *, size_t)) {
    int64_t deadline = os_clock_ms() + call->try.plan->timeout_ms;
    int code;
    while ((code = code_of(call->reply, call->length)) == PROXY_REPLY_PARTIAL)
        if (!try_end(&call->try, "recv", read_more(call, deadline)))
            return false;
    call->try.evidence->value = code < 0 ? 0 : code;
    return try_end(&call->try, "recv", code < 0 ? -EPROTO : 0);
}

static bool begin(Call *call, Strings addresses) {
    const Attempt *attempt = &call->try.attempt;
    Buf request = {0};
    buf_add(&request,
            proxy_http_request(call->proxy, attempt->subject, attempt->op == OP_PROXY_CONNECT));
    return reach(&call->try, call->proxy, addresses, &call->socket) &&
           say(call, call->proxy->is_socks ? proxy_socks_greeting(call->proxy) : request);
}

static void finish_http(Call *call) {
    Evidence *evidence = call->try.evidence;
    if (!hear(call, proxy_http_status) ||
        observe_proxy_answer(PROOF_HTTP, evidence->value) != WEIGHT_BLOCKED)
        return;
    int64_t deadline = os_clock_ms() + call->try.plan->timeout_ms;
    while (!proxy_http_is_whole(call->reply, call->length) && read_more(call, deadline) > 0) {
    }
    if (proxy_refuses_address(call->reply, call->length))
        evidence->value = PROXY_REFUSED_ADDRESS;
}

static void finish_socks(Call *call) {
    const Evidence *evidence = call->try.evidence;
    if (!hear(call, proxy_socks_code))
        return;
    if (evidence->value == SOCKS_WANTS_LOGIN &&
        !(say(call, proxy_socks_login(call->proxy)) && hear(call, proxy_socks_code)))
        return;
    if (evidence->value != 0) // a failed login is no answer about the host
        try_end(&call->try, "login", -EACCES);
    else if (say(call, proxy_socks_request(call->try.attempt.subject)))
        hear(call, proxy_socks_code);
}

typedef struct {
    Weight weight;
    Evidence evidence;
} Answer;

static void keep_weightier(Answer *kept, const Call *call) {
    const Evidence *evidence = call->try.evidence;
    Weight weight = evidence->error
                        ? WEIGHT_ERROR
                        : observe_proxy_answer(call->proxy->is_socks ? PROOF_SOCKS : PROOF_HTTP,
                                               evidence->value);
    if (weight > kept->weight)
        *kept = (Answer){weight, *evidence};
}

// All are begun before any is heard out, since each new connection to a relay is slow.
static void ask(const Try *try, const Proxy *proxy, size_t times, Answer *kept) {
    Strings addresses = addresses_of(proxy->host, try->plan->timeout_ms);
    Call *calls = NEW_ARRAY(Call, times);
    size_t begun = 0;
    for (; begun < times; begun++) {
        calls[begun] = (Call){*try, proxy, OS_NO_FD};
        if (!begin(&calls[begun], addresses)) {
            keep_weightier(kept, &calls[begun]);
            break;
        }
    }
    bool is_silent = false;
    for (size_t i = 0; i < times && calls[i].proxy; i++) {
        if (i < begun && !is_silent && kept->weight != WEIGHT_ALLOWED) {
            (proxy->is_socks ? finish_socks : finish_http)(&calls[i]);
            keep_weightier(kept, &calls[i]);
            is_silent = try->evidence->error == ETIMEDOUT;
        }
        os_socket_close(&calls[i].socket);
    }
}

// The answer that is furthest from a refusal.
static Answer ask_every_proxy(const Try *try, size_t times) {
    bool has_other = false;
    Proxies proxies = find_proxies(try->attempt.op == OP_PROXY_SOCKS, &has_other);
    try_end(try, has_other ? "proxy" : "getenv", has_other ? -ENOTSUP : -ENOENT);
    Answer kept = {has_other ? WEIGHT_UNKNOWN : WEIGHT_ABSENT, *try->evidence};
    EACH (proxy, proxies)
        ask(try, proxy, times, &kept);
    return kept;
}

void try_proxy(const Try *try) {
    Answer answer = ask_every_proxy(try, ASKINGS);
    // A SOCKS refusal gives no reason, but the same filter gives one over HTTP.
    Evidence aside = {.error = 0};
    Try over_http = {try->plan, {OP_PROXY_CONNECT, try->attempt.subject}, &aside};
    if (answer.weight == WEIGHT_BLOCKED && try->attempt.op == OP_PROXY_SOCKS &&
        ask_every_proxy(&over_http, 1).evidence.value == PROXY_REFUSED_ADDRESS)
        answer.evidence.value = PROXY_REFUSED_ADDRESS;
    *try->evidence = answer.evidence;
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
