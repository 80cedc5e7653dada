#include "worker/proxy_wire.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/base64.h"
#include "os/net.h"

enum {
    SOCKS_VERSION = 5,
    SOCKS_LOGIN_VERSION = 1,
    SOCKS_PORT = 1080,
    HTTP_PORT = 80,
    HTTPS_PORT = 443,
    LONGEST_FIELD = 255
};

static const char *percent_decoded(const char *text, size_t length) {
    Buf decoded = {0};
    for (size_t i = 0; i < length; i++) {
        bool is_escape = text[i] == '%' && i + 2 < length && isxdigit((unsigned char)text[i + 1]) &&
                         isxdigit((unsigned char)text[i + 2]);
        buf_add_char(&decoded,
                     (char)(is_escape ? strtol(str_copy_n(text + i + 1, 2), NULL, 16) : text[i]));
        i += is_escape ? 2 : 0;
    }
    return buf_text(&decoded);
}

bool proxy_parse_url(const char *url, Proxy *proxy) {
    const char *separator = strstr(url, "://");
    const char *scheme = separator ? str_lower(str_copy_n(url, (size_t)(separator - url))) : "http";
    const char *authority = separator ? separator + 3 : url, *at = strrchr(authority, '@');
    *proxy = (Proxy){.is_socks = strings_contain(STRINGS("socks", "socks5", "socks5h"), scheme)};
    proxy->port = proxy->is_socks ? SOCKS_PORT : HTTP_PORT;
    if (at) {
        size_t length = (size_t)(at - authority),
               user_length = strcspn(str_copy_n(authority, length), ":");
        proxy->user = percent_decoded(authority, user_length);
        proxy->password = user_length < length ? percent_decoded(authority + user_length + 1,
                                                                 length - user_length - 1)
                                               : "";
        authority = at + 1;
    }
    return (proxy->is_socks || str_eq(scheme, "http")) &&
           os_split_host_port(str_copy_n(authority, strcspn(authority, "/?#")), &proxy->host,
                              &proxy->port);
}

bool proxy_is_bypassed(const char *no_proxy, const char *host) {
    Strings entries = str_fields(str_lower(no_proxy), ", ");
    const char *dotted = str_format(".%.*s", (int)strcspn(host, ":"), host);
    EACH (entry, entries)
        if (str_eq(*entry, "*") ||
            str_ends(dotted, str_format(".%s", *entry + strspn(*entry, "*."))))
            return true;
    return false;
}

const char *proxy_http_request(const Proxy *proxy, const char *host, const char *page) {
    bool tunnel = !page;
    const char *authority =
        tunnel && !strchr(host, ':') ? str_format("%s:%d", host, HTTPS_PORT) : host;
    Buf request = {0};
    if (tunnel)
        buf_format(&request, "CONNECT %s HTTP/1.1\r\n", authority);
    else
        buf_format(&request, "GET http://%s/%s HTTP/1.1\r\n", authority, page);
    buf_format(&request, "Host: %s\r\nUser-Agent: sandgauge\r\n", authority);
    if (proxy->user) {
        const char *login = str_format("%s:%s", proxy->user, proxy->password);
        buf_format(&request, "Proxy-Authorization: Basic %s\r\n", base64(login, strlen(login)));
    }
    buf_add(&request, tunnel ? "\r\n" : "Connection: close\r\n\r\n");
    return buf_text(&request);
}

int proxy_http_status(const char *reply, size_t length) {
    static const char shape[] = "HTTP/1.# ###";
    for (size_t i = 0; i < sizeof shape; i++) {
        if (i == length)
            return PROXY_REPLY_PARTIAL;
        bool is_digit = isdigit((unsigned char)reply[i]);
        if (shape[i] == '#' ? !is_digit : shape[i] ? reply[i] != shape[i] : is_digit)
            return PROXY_REPLY_BAD;
    }
    return (int)strtol(str_copy_n(reply + strlen("HTTP/1.1 "), 3), NULL, 10);
}

bool proxy_http_is_whole(const char *reply, size_t length) {
    const char *gap = bytes_find(reply, length, "\r\n\r\n");
    if (!gap)
        return false;
    static const char header[] = "\ncontent-length:";
    const char *promised =
        str_after(strstr(str_lower(str_copy_n(reply, (size_t)(gap - reply))), header), header);
    return !promised || strtoull(promised, NULL, 10) <= length - (size_t)(gap + 4 - reply);
}

// Codex's words and srt's.
bool proxy_refuses_address(const char *reply, size_t length) {
    return bytes_find(reply, length, "local/private") ||
           bytes_find(reply, length, "blocked-by-sandbox-runtime");
}

static void add_counted(Buf *message, const char *text) {
    size_t length = strlen(text) < LONGEST_FIELD ? strlen(text) : LONGEST_FIELD;
    buf_add_char(message, (char)length);
    buf_add_n(message, text, length);
}

Buf proxy_socks_greeting(const Proxy *proxy) {
    Buf message = {0};
    buf_add_n(&message, proxy->user ? "\5\2\0\2" : "\5\1\0", proxy->user ? 4 : 3);
    return message;
}

Buf proxy_socks_login(const Proxy *proxy) {
    Buf message = {0};
    buf_add_char(&message, SOCKS_LOGIN_VERSION);
    add_counted(&message, str_or(proxy->user, ""));
    add_counted(&message, str_or(proxy->password, ""));
    return message;
}

Buf proxy_socks_request(const char *host) {
    int port = HTTPS_PORT;
    os_split_host_port(host, &host, &port);
    Buf message = {0};
    buf_add_n(&message, "\5\1\0\3", 4); // connect, to a name
    add_counted(&message, host);
    buf_add_n(&message, (const char[]){(char)(port >> 8), (char)port}, 2);
    return message;
}

int proxy_socks_code(const char *reply, size_t length) {
    if (length < 2)
        return PROXY_REPLY_PARTIAL;
    return reply[0] == SOCKS_VERSION || reply[0] == SOCKS_LOGIN_VERSION ? (unsigned char)reply[1]
                                                                        : PROXY_REPLY_BAD;
}
