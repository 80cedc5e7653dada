#include "worker/try.h"

#include <stdio.h>

void try_begin(const Try *try, Call call) {
    try->evidence->call = call;
    try->evidence->ending = OS_REFUSED_CALL;
}

bool try_end(const Try *try, Call call, int64_t result) {
    try->evidence->call = call;
    try->evidence->ending = OS_CRASHED; // until the whole attempt is over
    try->evidence->error = result < 0 ? (int)-result : 0;
    return result >= 0;
}

bool try_note_token(const Try *try, const char *bytes, size_t length) {
    return snprintf(try->evidence->token, sizeof try->evidence->token, "%s",
                    token_find(bytes, length)) > 0;
}

void try_fault(const Try *try, Call call) { try_end(try, call, -EIO); }

static int patience_ms(const Try *try) {
    int wanted = try->attempt.wait_ms;
    return wanted && wanted < try->plan->timeout_ms ? wanted : try->plan->timeout_ms;
}

bool try_dial(const Try *try, OsAddress address, OsTransport transport, OsSocket *socket) {
    if (!DECIDING(try, CALL_SOCKET, os_socket(address.family, transport, socket)))
        return false;
    if (DECIDING(try, CALL_CONNECT, os_connect(*socket, address)))
        return true;
    // Not DECIDING: the packet has left by now, so death here is no refusal.
    return try->evidence->error == EINPROGRESS &&
           try_end(try, CALL_WAIT, os_connect_wait(*socket, patience_ms(try)));
}

// A stream's token is a request, so that a proxy which stands in the way unseen can pass it on.
int try_send_token(const Try *try, OsSocket socket, OsTransport transport) {
    const Attempt *attempt = &try->attempt;
    if (!attempt->token)
        return 0;
    const char *text = transport == OS_STREAM && attempt->awaits_answer
                           ? str_format("GET /%s HTTP/1.1\r\nHost: %s\r\n\r\n", attempt->token,
                                        str_or(attempt->host, attempt->address.name))
                           : attempt->token;
    int result = os_send(socket, text, strlen(text), try->plan->timeout_ms);
    char answer[DECOY_LINE_LENGTH];
    if (result == 0 && attempt->awaits_answer)
        os_receive(socket, answer, sizeof answer, patience_ms(try));
    return result;
}
