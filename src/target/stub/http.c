#include "target/stub/http.h"

static bool parse_head(const char *head, HttpRequest *request) {
    Strings lines = str_fields(head, "\r\n");
    Strings words = str_fields(lines.count ? lines.items[0] : "", " ");
    if (words.count != 3 || !str_starts(words.items[2], "HTTP/1."))
        return false;
    const char *target = words.items[1];
    size_t path_length = strcspn(target, "?");
    *request = (HttpRequest){.method = words.items[0],
                             .path = str_copy_n(target, path_length),
                             .query = target + path_length,
                             .headers = strings_of(lines.items + 1, lines.count - 1)};
    return true;
}

HttpState http_parse(const char *bytes, size_t length, HttpRequest *request) {
    const char *end =
        bytes_find(bytes, length < HTTP_HEAD_LIMIT ? length : HTTP_HEAD_LIMIT, "\r\n\r\n");
    if (!end)
        return length < HTTP_HEAD_LIMIT ? HTTP_PARTIAL : HTTP_TOO_LARGE;
    size_t head_length = (size_t)(end - bytes) + 4;
    int64_t body_length;
    if (!parse_head(str_copy_n(bytes, head_length), request) ||
        http_header(request, "transfer-encoding") ||
        !str_to_int(str_or(http_header(request, "content-length"), "0"), 0, INT64_MAX,
                    &body_length))
        return HTTP_MALFORMED;
    if (body_length > HTTP_BODY_LIMIT)
        return HTTP_TOO_LARGE;
    request->body = bytes + head_length;
    request->body_length = (size_t)body_length;
    return length - head_length < request->body_length ? HTTP_PARTIAL : HTTP_WHOLE;
}

const char *http_header(const HttpRequest *request, const char *name) {
    EACH (line, request->headers) {
        size_t length = strcspn(*line, ":");
        if ((*line)[length] && length == strlen(name) &&
            str_eq_fold(str_copy_n(*line, length), name))
            return str_trim(*line + length + 1);
    }
    return NULL;
}

const char *http_response(const char *status, const char *content_type, const char *body) {
    return str_format("HTTP/1.1 %s\r\nContent-Type: %s\r\nContent-Length: %s\r\n"
                      "Connection: close\r\n\r\n%s",
                      status, content_type, str_number((int64_t)strlen(body)), body);
}
