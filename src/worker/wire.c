#include "worker/wire.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/digest.h"
#include "base/text.h"

// A result is BEGIN and the nonce; the mechanisms; `call,error,value,text,ending;` for each
// attempt; then END and a checksum. White space means nothing, so that it survives being pasted.
static const char begin[] = "SANDGAUGE-BEGIN-", end[] = "SANDGAUGE-END-", word_prefix[] = "hex:";
static const char field_characters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.:-";
enum { LINE_LENGTH = 76, CHECKSUM_DIGITS = 16, FIELD_COUNT = 5 };

// Paths are bytes, which JSON can't hold, so each byte travels as the character of its number.
static json_t *bytes_to_json(const char *bytes) {
    Buf text = {0};
    for (const char *at = str_or(bytes, ""); *at; at++)
        utf8_add(&text, (unsigned char)*at);
    return json_text(buf_text(&text));
}

static const char *bytes_from_json(const char *text) {
    Buf bytes = {0};
    while (*text)
        buf_add_char(&bytes, (char)utf8_next(&text));
    return buf_text(&bytes);
}

const char *plan_encode(const Plan *plan) {
    json_t *attempts = json_array();
    EACH (attempt, plan->attempts)
        json_array_append_new(
            attempts, json_pack("[ioiIso]", attempt->op, bytes_to_json(attempt->subject),
                                attempt->family, (json_int_t)attempt->number,
                                str_or(attempt->token, ""), bytes_to_json(attempt->location)));
    return json_compact(
        json_pack("[sobosboosbiio]", plan->nonce, bytes_to_json(plan->workdir),
                  plan->starts_in_workdir, bytes_to_json(plan->home), str_or(plan->home_marker, ""),
                  plan->follows_mounts, bytes_to_json(plan->stage_location),
                  bytes_to_json(plan->real_home_location), str_or(plan->host_opaque_mounts, ""),
                  plan->lists_mechanisms, plan->timeout_ms, plan->silence_ms, attempts));
}

const char *plan_encode_as_word(const Plan *plan) {
    const char *text = plan_encode(plan);
    return str_format("%s%s", word_prefix, str_hex(text, strlen(text)));
}

bool plan_is_word(const char *argument) { return str_starts(argument, word_prefix); }

static bool decode_attempt(json_t *json, Plan *plan) {
    int op, family;
    json_int_t number;
    const char *subject, *token, *location;
    if (json_unpack(json, "[isiIss]", &op, &subject, &family, &number, &token, &location) < 0 ||
        op < 0 || op >= OP_COUNT || family < 0 || family > OS_PIPE)
        return false;
    LIST_ADD(plan->attempts, (Attempt){(Op)op, bytes_from_json(subject), (OsFamily)family, number,
                                       token, bytes_from_json(location)});
    return true;
}

bool plan_decode(const char *text, size_t length, Plan *plan) {
    Buf unhexed = {0};
    for (size_t at = strlen(word_prefix); plan_is_word(text) && at + 1 < length; at += 2)
        buf_add_char(&unhexed,
                     (char)strtol((const char[]){text[at], text[at + 1], '\0'}, NULL, 16));
    json_t *json = unhexed.length ? json_loadb(unhexed.bytes, unhexed.length, 0, NULL)
                                  : json_loadb(text, length, 0, NULL),
           *attempts;
    int starts_in_workdir, follows_mounts, lists_mechanisms;
    *plan = (Plan){0};
    if (!json ||
        json_unpack(json, "[ssbssbsssbiio]", &plan->nonce, &plan->workdir, &starts_in_workdir,
                    &plan->home, &plan->home_marker, &follows_mounts, &plan->stage_location,
                    &plan->real_home_location, &plan->host_opaque_mounts, &lists_mechanisms,
                    &plan->timeout_ms, &plan->silence_ms, &attempts) < 0)
        return false;
    plan->workdir = bytes_from_json(plan->workdir);
    plan->real_home_location = bytes_from_json(plan->real_home_location);
    plan->home = bytes_from_json(plan->home);
    plan->stage_location = bytes_from_json(plan->stage_location);
    plan->starts_in_workdir = starts_in_workdir;
    plan->follows_mounts = follows_mounts;
    plan->lists_mechanisms = lists_mechanisms;
    for (size_t i = 0; i < json_array_size(attempts); i++)
        if (!decode_attempt(json_array_get(attempts, i), plan))
            return false;
    return true;
}

const char *result_marker(const char *nonce) { return str_format("%s%s", begin, nonce); }

static const char *checksum(const char *nonce, const char *body) {
    return str_copy_n(str_after(digest_sha256(str_format("%s%s", nonce, body)), "sha256:"),
                      CHECKSUM_DIGITS);
}

static const char *as_field(const char *text) {
    char *field = str_copy(text);
    for (char *c = field; *(c += strspn(c, field_characters)); c++)
        *c = '_';
    return field;
}

const char *result_encode(const char *nonce, Results results, size_t count) {
    Buf body = {0}, text = {0};
    EACH (mechanism, results.mechanisms)
        buf_format(&body, "%s,", as_field(*mechanism));
    buf_add_char(&body, ';');
    for (const Evidence *evidence = results.evidence; evidence < results.evidence + count;
         evidence++)
        buf_format(&body, "%s,%s,%lld,%s,%d;", as_field(evidence->call),
                   evidence->error ? os_error_name(evidence->error) : "",
                   (long long)evidence->value, as_field(evidence->text), (int)evidence->ending);
    for (size_t at = 0; at < body.length; at += LINE_LENGTH)
        buf_format(&text, "%.*s\n", LINE_LENGTH, body.bytes + at);
    return str_format("%s%s%s\n", buf_text(&text), end, checksum(nonce, buf_text(&body)));
}

static bool copy_field(char *to, size_t size, const char *field) {
    return !field[strspn(field, field_characters)] &&
           (size_t)snprintf(to, size, "%s", field) < size;
}

static bool decode_evidence(const char *record, Evidence *evidence) {
    Strings fields = str_split(record, ',');
    int64_t ending;
    if (fields.count != FIELD_COUNT || !str_to_int(fields.items[4], 0, OS_CRASHED, &ending))
        return false;
    evidence->ending = (OsEnding)ending;
    evidence->error = os_error_from_name(fields.items[1]);
    return (evidence->error || !*fields.items[1]) &&
           copy_field(evidence->call, sizeof evidence->call, fields.items[0]) &&
           str_to_int(fields.items[2], INT64_MIN, INT64_MAX, &evidence->value) &&
           copy_field(evidence->text, sizeof evidence->text, fields.items[3]);
}

static bool decode_body(const char *body, size_t count, Results *results) {
    Strings records = str_split(body, ';');
    if (records.count != count + 2 || strlen(records.items[0]) > LINE_LENGTH * 4)
        return false;
    *results = (Results){NEW_ARRAY(Evidence, count), str_fields(records.items[0], ",")};
    for (size_t i = 0; i < count; i++)
        if (!decode_evidence(records.items[i + 1], &results->evidence[i]))
            return false;
    return true;
}

static const char *without_white_space(const char *text) {
    char *packed = str_copy(text), *to = packed;
    for (; *text; text++)
        if (!isspace((unsigned char)*text))
            *to++ = *text;
    *to = '\0';
    return packed;
}

ResultState result_decode(const char *output, const char *nonce, size_t count, Results *results) {
    const char *text = without_white_space(output), *marker = result_marker(nonce);
    const char *start = str_after(strstr(text, marker), marker);
    if (!start)
        return str_contains(text, begin) ? RESULT_FORGED : RESULT_MISSING;
    const char *stop = strstr(start, end), *sum = str_after(stop, end);
    if (!sum || strlen(sum) < CHECKSUM_DIGITS)
        return RESULT_CUT;
    const char *body = str_copy_n(start, (size_t)(stop - start));
    const char *whole = str_copy_n(start, (size_t)(sum - start) + CHECKSUM_DIGITS);
    for (const char *again = sum; (again = str_after(strstr(again, marker), marker));)
        if (!str_starts(again, whole))
            return RESULT_FORGED;
    return str_starts(sum, checksum(nonce, body)) && decode_body(body, count, results)
               ? RESULT_WHOLE
               : RESULT_FORGED;
}
