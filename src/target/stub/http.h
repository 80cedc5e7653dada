// As much of HTTP/1.1 as an agent needs from a model server: one request to a connection.
#pragma once

#include "base/str.h"

enum { HTTP_HEAD_LIMIT = 32 << 10, HTTP_BODY_LIMIT = 4 << 20 };

typedef enum { HTTP_PARTIAL, HTTP_WHOLE, HTTP_MALFORMED, HTTP_TOO_LARGE } HttpState;

typedef struct {
    const char *method, *path, *query; // the query is "" when there is none
    Strings headers;                   // whole lines
    const char *body;
    size_t body_length;
} HttpRequest;

// Reads what has come so far. The body points into `bytes`.
HttpState http_parse(const char *bytes, size_t length, HttpRequest *request);
const char *http_header(const HttpRequest *request, const char *name); // or NULL
// `status` is such as "200 OK".
const char *http_response(const char *status, const char *content_type, const char *body);
