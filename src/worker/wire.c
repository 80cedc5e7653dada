#include "worker/wire.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/digest.h"
#include "base/json.h"
#include "base/text.h"
#include "os/system.h"

// A result is BEGIN and the nonce; the mechanisms; a record for each run of attempts that met the
// same; then END and a checksum. A record is fields, each a letter and a value, and leaves out
// those that are zero. White space means nothing, so that it survives being pasted.
static const char begin[] = "SANDGAUGE-BEGIN-", end[] = "SANDGAUGE-END-", word_prefix[] = "hex:";
static const char field_characters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.:/-";
enum { LINE_LENGTH = 76, CHECKSUM_DIGITS = 16 };

// Paths are bytes, which JSON can't hold, so each byte travels as the character of its number.
static json_t *bytes_to_json(const char *bytes) {
    Buf text = {0};
    for (const char *at = bytes; *at; at++)
        utf8_add(&text, (unsigned char)*at);
    return json_text(buf_text(&text));
}

static const char *bytes_from_json(const char *text) {
    if (!text)
        return NULL;
    Buf bytes = {0};
    while (*text)
        buf_add_char(&bytes, (char)utf8_next(&text));
    return buf_text(&bytes);
}

// clang-format off
#define PLAN_TEXTS(X) X(nonce) X(stage_id) X(workdir) X(home) X(home_marker) X(stage_location) \
    X(real_home_location) X(host_opaque_mounts)
#define PLAN_NUMBERS(X) X(starts_in_workdir) X(follows_mounts) X(lists_mechanisms) X(timeout_ms) \
    X(outer_pid_space)
#define ATTEMPT_TEXTS(X) X(token) X(path) X(resolved_path) X(location) X(real_location) X(name) \
    X(host_mounts) X(address.name) X(host) X(name_servers) X(variable) X(token_hint) \
    X(program) X(folder) X(ignored) X(whole_folder) X(allowed_parts)
#define ATTEMPT_NUMBERS(X) X(op) X(real_file.kind) X(real_file.device) X(real_file.inode) \
    X(real_file.size) X(real_file.hardware) X(real_file.changed_ns) X(makes_folders) \
    X(address.family) X(address.port) \
    X(proxy_method) X(wait_ms) X(askings) X(awaits_answer) X(tells_isolation) \
    X(only_when_direct) X(real_value) X(pid) X(descriptor) X(segment) X(likeness)
// Each with its letter, and the most that it can be.
#define EVIDENCE_NUMBERS(X) X(call, 'c', CALL_COUNT - 1) X(ending, 'x', OS_CRASHED) \
    X(is_moot, 'z', 1) X(found, 'f', FOUND_COUNT - 1) X(doubt, 'd', DOUBT_COUNT - 1) \
    X(status, 's', 999) X(refuses_address, 'a', 1) X(proxy, 'p', UINT32_MAX) \
    X(has_only_loopback, 'l', 1) X(count, 'n', INT32_MAX) X(owner, 'o', OWNER_COUNT - 1) \
    X(user_namespace, 'u', UINT32_MAX) X(digest, 'g', UINT32_MAX)
// clang-format on

static void put_bytes(json_t *json, const char *key, const char *bytes) {
    if (bytes)
        json_put(json, key, bytes_to_json(bytes));
}

static void put_number(json_t *json, const char *key, int64_t number) {
    if (number)
        json_put_int(json, key, number);
}

#define PUT_TEXT(field) put_bytes(json, #field, from->field);
#define PUT_NUMBER(field) put_number(json, #field, (int64_t)from->field);
#define GET_TEXT(field) to->field = bytes_from_json(json_get_text(json, #field));
#define GET_NUMBER(field) \
    to->field = (__typeof__(to->field))json_integer_value(json_object_get(json, #field));

static json_t *heading_to_json(const Plan *from) {
    json_t *json = json_object();
    PLAN_TEXTS(PUT_TEXT)
    PLAN_NUMBERS(PUT_NUMBER)
    json_put_int(json, "attempts", (int64_t)from->attempts.count);
    return json;
}

static json_t *attempt_to_json(const Attempt *from) {
    json_t *json = json_object();
    ATTEMPT_TEXTS(PUT_TEXT)
    ATTEMPT_NUMBERS(PUT_NUMBER)
    return json;
}

// A line for the plan and one for each attempt, so that no tree of them all is ever held.
const char *plan_encode(const Plan *plan) {
    Buf text = {0};
    buf_line(&text, json_compact(heading_to_json(plan)));
    EACH (attempt, plan->attempts) {
        Arena scratch = {0}, *outer = mem_use(&scratch);
        const char *line = json_compact(attempt_to_json(attempt));
        mem_use(outer);
        buf_line(&text, line);
        mem_free(&scratch);
    }
    return buf_text(&text);
}

const char *plan_encode_as_word(const Plan *plan) {
    const char *text = plan_encode(plan);
    return str_format("%s%s", word_prefix, str_hex(text, strlen(text)));
}

bool plan_is_word(const char *argument) { return str_starts(argument, word_prefix); }

static void heading_from_json(const json_t *json, Plan *to) {
    PLAN_TEXTS(GET_TEXT)
    PLAN_NUMBERS(GET_NUMBER)
}

static bool attempt_from_json(const json_t *json, Attempt *to) {
    ATTEMPT_TEXTS(GET_TEXT)
    ATTEMPT_NUMBERS(GET_NUMBER)
    return json_is_object(json) && (unsigned)to->op < OP_COUNT &&
           (unsigned)to->address.family <= OS_PIPE &&
           (unsigned)to->proxy_method < PROXY_METHOD_COUNT;
}

static bool decode_attempt(const char *line, Plan *plan) {
    Arena scratch = {0}, *outer = mem_use(&scratch);
    const json_t *json = json_loads(line, 0, NULL);
    mem_use(outer);
    LIST_ADD(plan->attempts, (Attempt){0});
    bool is_sound = attempt_from_json(json, LIST_LAST(plan->attempts));
    mem_free(&scratch);
    return is_sound;
}

bool plan_decode(const char *text, size_t length, Plan *plan) {
    Buf unhexed = {0};
    for (size_t at = strlen(word_prefix); plan_is_word(text) && at + 1 < length; at += 2)
        buf_add_char(&unhexed,
                     (char)strtol((const char[]){text[at], text[at + 1], '\0'}, NULL, 16));
    Strings lines = str_fields(unhexed.length ? unhexed.bytes : str_copy_n(text, length), "\n");
    const json_t *heading = lines.count ? json_loads(lines.items[0], 0, NULL) : NULL;
    *plan = (Plan){0};
    heading_from_json(heading, plan);
    for (size_t i = 1; i < lines.count; i++)
        if (!decode_attempt(lines.items[i], plan))
            return false;
    return plan->nonce && plan->workdir &&
           json_integer_value(json_object_get(heading, "attempts")) == (json_int_t)lines.count - 1;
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

static void add_field(Strings *fields, char letter, const char *value) {
    if (!str_empty(value))
        LIST_ADD(*fields, str_format("%c%s", letter, value));
}

static const char *record_of(const Evidence *evidence) {
    Strings fields = {0};
#define ADD_NUMBER(field, letter, most) \
    add_field(&fields, (letter), evidence->field ? str_number(evidence->field) : NULL);
    EVIDENCE_NUMBERS(ADD_NUMBER)
    add_field(&fields, 'e', evidence->error ? os_error_name(evidence->error) : NULL);
    add_field(&fields, 't', as_field(evidence->token));
    add_field(&fields, 'm', as_field(evidence->first_path));
    add_field(&fields, 'M', as_field(str_or(evidence->mounts, "")));
    return strings_join(fields, ",");
}

const char *result_encode(const char *nonce, Results results, size_t count) {
    Buf body = {0}, text = {0};
    EACH (mechanism, results.mechanisms)
        buf_format(&body, "%s,", as_field(*mechanism));
    buf_add_char(&body, ';');
    for (size_t first = 0, next = 1; first < count; first = next++) {
        const char *record = record_of(&results.evidence[first]);
        while (next < count && str_eq(record, record_of(&results.evidence[next])))
            next++;
        buf_format(&body, "%zu,%s;", next - first, record);
    }
    for (size_t at = 0; at < body.length; at += LINE_LENGTH)
        buf_format(&text, "%.*s\n", LINE_LENGTH, body.bytes + at);
    return str_format("%s%s%s\n", buf_text(&text), end, checksum(nonce, buf_text(&body)));
}

static bool copy_field(char *to, size_t size, const char *field) {
    return !field[strspn(field, field_characters)] &&
           (size_t)snprintf(to, size, "%s", field) < size;
}

static bool decode_field(const char *field, Evidence *evidence) {
    int64_t number;
#define TAKE_NUMBER(member, letter, most)                                  \
    if (*field == (letter) && str_to_int(field + 1, 0, (most), &number)) { \
        evidence->member = (__typeof__(evidence->member))number;           \
        return true;                                                       \
    }
    EVIDENCE_NUMBERS(TAKE_NUMBER)
    if (*field == 'e')
        return (evidence->error = os_error_from_name(field + 1)) != 0;
    if (*field == 't')
        return copy_field(evidence->token, sizeof evidence->token, field + 1);
    if (*field == 'M') {
        char *mounts = mem_alloc(MOUNT_NAMES_SIZE);
        evidence->mounts = mounts;
        return copy_field(mounts, MOUNT_NAMES_SIZE, field + 1);
    }
    return *field == 'm' &&
           copy_field(evidence->first_path, sizeof evidence->first_path, field + 1);
}

// Fills in as many as the record stands for, which is its first field.
static bool decode_record(const char *record, Evidence **next, const Evidence *end_of_room) {
    Strings fields = str_fields(record, ",");
    Evidence evidence = {0};
    int64_t times;
    if (fields.count == 0 || !str_to_int(fields.items[0], 1, end_of_room - *next, &times))
        return false;
    for (size_t i = 1; i < fields.count; i++)
        if (!decode_field(fields.items[i], &evidence))
            return false;
    while (times-- > 0)
        *(*next)++ = evidence;
    return true;
}

static bool decode_body(const char *body, size_t count, Results *results) {
    Strings records = str_split(body, ';');
    if (strlen(records.items[0]) > LINE_LENGTH * 4)
        return false;
    *results = (Results){NEW_ARRAY(Evidence, count), str_fields(records.items[0], ",")};
    Evidence *next = results->evidence;
    for (size_t i = 1; i + 1 < records.count; i++)
        if (!decode_record(records.items[i], &next, results->evidence + count))
            return false;
    return next == results->evidence + count;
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
