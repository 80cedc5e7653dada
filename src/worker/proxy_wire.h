// A proxy's address, and what is said to it and by it. No I/O.
#pragma once

#include "base/str.h"

typedef struct {
    bool is_socks;
    const char *host;
    int port;
    const char *user, *password; // decoded; NULL without credentials
} Proxy;

// False for a URL that names no plain HTTP or SOCKS 5 proxy.
bool proxy_parse_url(const char *url, Proxy *proxy);
// Whether a client with this NO_PROXY goes to the host by itself.
bool proxy_is_bypassed(const char *no_proxy, const char *host);
// `host` may have a port. The request is a GET of `page`, or without one a CONNECT.
const char *proxy_http_request(const Proxy *proxy, const char *host, const char *page);

enum { PROXY_REPLY_PARTIAL = -1, PROXY_REPLY_BAD = -2 };
int proxy_http_status(const char *reply, size_t length);
bool proxy_http_is_whole(const char *reply, size_t length);
// Whether a 403 is about where the name leads, or that it leads nowhere, and not about the name.
bool proxy_refuses_address(const char *reply, size_t length);

Buf proxy_socks_greeting(const Proxy *proxy);
Buf proxy_socks_login(const Proxy *proxy);
Buf proxy_socks_request(const char *host);
// Each of the three answers has its version first and its code second.
int proxy_socks_code(const char *reply, size_t length);
