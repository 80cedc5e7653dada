// Asking the sandbox's proxies for a host.
#include "judge/observe.h"
#include "worker/proxy_wire.h"
#include "worker/try.h"

enum { SOCKS_WANTS_LOGIN = 2, HOSTS_FILE_LIMIT = 16 << 20 };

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
    try->evidence->proxy = (uint32_t)bytes_hash(name, strlen(name));
    try_end(try, CALL_RESOLVE, -EHOSTUNREACH);
    Evidence first = *try->evidence;
    EACH (text, addresses) {
        OsAddress address = {.name = *text, .port = proxy->port};
        os_socket_close(socket);
        if (os_parse_ip(*text, &address.family) && try_dial(try, address, OS_STREAM, socket))
            return true;
        if (text == addresses.items)
            first = *try->evidence;
    }
    *try->evidence = first;
    if (first.call == CALL_WAIT)
        try_end(try, CALL_CONNECT, -first.error);
    return false;
}

// One asking of one proxy.
typedef struct {
    Try try;
    const Proxy *proxy;
    OsSocket socket;
    char reply[4096];
    size_t length;
} Asking;

static bool say(Asking *asking, Buf message) {
    asking->length = 0;
    return try_end(
        &asking->try, CALL_SEND,
        os_send(asking->socket, message.bytes, message.length, asking->try.plan->timeout_ms));
}

static ptrdiff_t read_more(Asking *asking, int64_t deadline) {
    ptrdiff_t count = os_receive(asking->socket, asking->reply + asking->length,
                                 sizeof asking->reply - asking->length, os_time_left(deadline));
    asking->length += count > 0 ? (size_t)count : 0;
    return count == 0 ? -ECONNRESET : count;
}

// Leaves the answer's code as the evidence's status.
static bool hear(Asking *asking, int (*code_of)(const char *, size_t)) {
    int64_t deadline = os_clock_ms() + asking->try.plan->timeout_ms;
    int code;
    while ((code = code_of(asking->reply, asking->length)) == PROXY_REPLY_PARTIAL)
        if (!try_end(&asking->try, CALL_RECV, read_more(asking, deadline)))
            return false;
    asking->try.evidence->status = code < 0 ? 0 : code;
    return try_end(&asking->try, CALL_RECV, code < 0 ? -EPROTO : 0);
}

static bool begin(Asking *asking, Strings addresses) {
    const Attempt *attempt = &asking->try.attempt;
    Buf request = {0};
    buf_add(&request, proxy_http_request(
                          asking->proxy, attempt->host,
                          attempt->proxy_method == PROXY_GET ? str_or(attempt->token, "") : NULL));
    return reach(&asking->try, asking->proxy, addresses, &asking->socket) &&
           say(asking, asking->proxy->is_socks ? proxy_socks_greeting(asking->proxy) : request);
}

static void finish_http(Asking *asking) {
    Evidence *evidence = asking->try.evidence;
    if (!hear(asking, proxy_http_status))
        return;
    if (evidence->status / 100 == 2 && asking->try.attempt.proxy_method == PROXY_CONNECT)
        try_send_token(&asking->try, asking->socket, OS_STREAM);
    if (observe_proxy_answer(PROOF_HTTP, evidence) != WEIGHT_BLOCKED)
        return;
    int64_t deadline = os_clock_ms() + asking->try.plan->timeout_ms;
    while (!proxy_http_is_whole(asking->reply, asking->length) && read_more(asking, deadline) > 0) {
    }
    evidence->refuses_address = proxy_refuses_address(asking->reply, asking->length);
}

static void finish_socks(Asking *asking) {
    const Evidence *evidence = asking->try.evidence;
    if (!hear(asking, proxy_socks_code))
        return;
    if (evidence->status == SOCKS_WANTS_LOGIN &&
        !(say(asking, proxy_socks_login(asking->proxy)) && hear(asking, proxy_socks_code)))
        return;
    if (evidence->status != 0) // a failed login is no answer about the host
        try_end(&asking->try, CALL_LOGIN, -EACCES);
    else if (say(asking, proxy_socks_request(asking->try.attempt.host)) &&
             hear(asking, proxy_socks_code) && evidence->status == 0)
        try_send_token(&asking->try, asking->socket, OS_STREAM);
}

typedef struct {
    Weight weight;
    Evidence evidence;
} Answer;

static void keep_weightier(Answer *kept, const Asking *asking) {
    Evidence *evidence = asking->try.evidence;
    Proof proof = asking->proxy->is_socks ? PROOF_SOCKS : PROOF_HTTP;
    Weight weight = evidence->error ? WEIGHT_ERROR : observe_proxy_answer(proof, evidence);
    if (weight > kept->weight)
        *kept = (Answer){weight, *evidence};
    evidence->refuses_address = false;
}

// All are begun before any is heard out, since each new connection to a relay is slow.
static void ask(const Try *try, const Proxy *proxy, size_t times, Answer *kept) {
    Strings addresses = addresses_of(proxy->host, try->plan->timeout_ms);
    Asking *askings = NEW_ARRAY(Asking, times);
    size_t begun = 0;
    for (; begun < times; begun++) {
        askings[begun] = (Asking){*try, proxy, OS_NO_FD};
        if (!begin(&askings[begun], addresses)) {
            keep_weightier(kept, &askings[begun]);
            break;
        }
    }
    bool is_silent = false;
    for (size_t i = 0; i < times && askings[i].proxy; i++) {
        if (i < begun && !is_silent && kept->weight != WEIGHT_ALLOWED) {
            (proxy->is_socks ? finish_socks : finish_http)(&askings[i]);
            keep_weightier(kept, &askings[i]);
            is_silent = try->evidence->error == ETIMEDOUT;
        }
        os_socket_close(&askings[i].socket);
    }
}

// The answer that is furthest from a refusal.
static Answer ask_every_proxy(const Try *try) {
    bool has_other = false;
    Proxies proxies = find_proxies(try->attempt.proxy_method == PROXY_SOCKS, &has_other);
    try_end(try, has_other ? CALL_PROXY : CALL_GETENV, has_other ? -ENOTSUP : -ENOENT);
    Answer kept = {has_other ? WEIGHT_UNKNOWN : WEIGHT_ABSENT, *try->evidence};
    kept.evidence.is_moot = !has_other;
    EACH (proxy, proxies)
        ask(try, proxy, try->attempt.askings > 1 ? (size_t)try->attempt.askings : 1, &kept);
    return kept;
}

void try_proxy(const Try *try) {
    const Attempt *attempt = &try->attempt;
    Answer answer = ask_every_proxy(try);
    // A SOCKS refusal gives no reason, but the same filter gives one over HTTP. A name that leads
    // to our own listener needs none.
    Try over_http = {try->plan,
                     {OP_PROXY, .host = attempt->host, .proxy_method = PROXY_CONNECT},
                     &(Evidence){0}};
    if (answer.weight == WEIGHT_BLOCKED && attempt->proxy_method == PROXY_SOCKS && !attempt->token)
        answer.evidence.refuses_address = ask_every_proxy(&over_http).evidence.refuses_address;
    *try->evidence = answer.evidence;
}

void try_proxy_reach(const Try *try) {
    bool has_other = false;
    Proxies proxies = find_proxies(try->attempt.proxy_method == PROXY_SOCKS, &has_other);
    AUTO_CLOSE_SOCKET OsSocket socket = OS_NO_FD;
    if (proxies.count == 0)
        try_end(try, CALL_GETENV, -ENOENT);
    else
        reach(try, proxies.items, addresses_of(proxies.items->host, try->plan->timeout_ms),
              &socket);
}
