#include "io/input.h"

#include "base/text.h"
#include "base/toml.h"
#include "base/utf16.h"
#include "os/os.h"

// What follows the byte order mark. NULL if that is cut short, or holds a NUL or half a pair.
static const char *text_of_utf16(const Buf *raw, bool is_big_endian) {
    const unsigned char *bytes = (const unsigned char *)raw->bytes + 2;
    size_t count = raw->length / 2 - 1;
    uint16_t *units = NEW_ARRAY(uint16_t, count + 1);
    for (size_t i = 0; i < count; i++) {
        units[i] = (uint16_t)(bytes[2 * i + !is_big_endian] << 8 | bytes[2 * i + is_big_endian]);
        if (!units[i])
            return NULL;
    }
    const char *text = utf16_to_text(units, count);
    return raw->length % 2 == 0 && text_repair(text) == text ? text : NULL;
}

static void replace_lone_returns(Input *input) {
    for (const char *at = strchr(input->text, '\r'); at; at = strchr(at + 1, '\r'))
        input->has_lone_return |= at[1] != '\n';
    if (!input->has_lone_return)
        return;
    char *copy = str_copy(input->text);
    for (char *at = strchr(copy, '\r'); at; at = strchr(at + 1, '\r'))
        *at = at[1] == '\n' ? '\r' : '\n';
    input->text = copy;
}

static bool decode(const Buf *raw, Input *input) {
    const char *text = buf_text(raw);
    if (str_starts(text, "\xFF\xFE") || str_starts(text, "\xFE\xFF")) {
        input->encoding = ENCODING_UTF16;
        text = text_of_utf16(raw, *text == '\xFE');
    } else if (strlen(text) != raw->length) {
        text = NULL;
    } else if (str_starts(text, "\xEF\xBB\xBF")) {
        input->encoding = ENCODING_UTF8_BOM;
        text += 3;
    }
    if (!text)
        return false;
    input->text = text;
    input->length = strlen(text);
    replace_lone_returns(input);
    return true;
}

bool input_from_bytes(const char *name, Buf saved, Input *input, Error *error) {
    *input = (Input){.name = name, .saved = saved};
    return decode(&saved, input) || FAIL(error, "input.binary", "file", name);
}

static int read_bytes(OsFd fd, bool must_be_regular, Buf *raw) {
    OsFileInfo info;
    int result = os_stat_fd(fd, &info);
    if (result == 0 && info.kind == OS_FOLDER)
        return -EISDIR;
    if (must_be_regular && (result < 0 || info.kind != OS_FILE))
        return result < 0 ? result : -EINVAL;
    if (info.size > INPUT_LIMIT)
        return -EFBIG;
    buf_reserve(raw, (size_t)info.size + 1024);
    return os_read_all(fd, INPUT_LIMIT, raw);
}

static bool finish(int result, const Buf *raw, Input *input, Error *error) {
    if (result == -EISDIR)
        return FAIL(error, "input.folder", "file", input->name);
    if (result == -EFBIG)
        return FAIL(error, "input.too_large", "file", input->name, "limit",
                    str_number(INPUT_LIMIT >> 20));
    if (result < 0)
        return FAIL(error, "input.unreadable", "file", input->name, "cause", os_error_text(result));
    return input_from_bytes(input->name, *raw, input, error);
}

static bool read_path(const char *path, bool must_be_regular, Input *input, Error *error) {
    *input = (Input){.name = path};
    Buf raw = {0};
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    int result = os_open(path, must_be_regular ? OS_READ : OS_WAIT, &fd);
    return finish(result < 0 ? result : read_bytes(fd, must_be_regular, &raw), &raw, input, error);
}

bool input_read(const char *path, Input *input, Error *error) {
    if (!str_eq(path, "-"))
        return read_path(path, false, input, error);
    *input = (Input){.name = MSG("input.standard")};
    Buf raw = {0};
    return finish(read_bytes(os_standard_fd(0), false, &raw), &raw, input, error);
}

bool input_read_regular(const char *path, Input *input, Error *error) {
    return read_path(path, true, input, error);
}

const char *input_json_kind(const json_t *tree) {
    static const struct {
        const char *key, *kind;
    } top_keys[] = {
        {"probeBinary", "scan_report"}, {"findings", "scan_report"}, {"probes", "snapshot"},
        {"sandbox", "settings"},        {"permissions", "settings"}, {"filesystem", "settings"},
    };
    EACH_ROW (row, top_keys)
        if (json_object_get(tree, row->key))
            return row->kind;
    return "json";
}

const char *input_toml_kind(const json_t *tree) {
    static const char *const policy_keys[] = {"expect", "waiver", "extends", "check"};
    EACH_ROW (key, policy_keys)
        if (json_object_get(tree, *key))
            return "policy";
    return "text";
}

char input_first(const Input *input) { return input->text[strspn(input->text, " \t\r\n")]; }

// No TOML starts with a brace, and all JSON that we read does.
const char *input_kind(const Input *input) {
    if (!input_first(input))
        return "empty";
    Arena scratch = {0}, *lasting = mem_use(&scratch);
    size_t length = strlen(input->text);
    const char *kind =
        input_first(input) == '{'
            ? input_json_kind(json_parse(input->text, length, input->name, 0, &(Error){0}))
            : input_toml_kind(toml_parse(input->text, length, input->name, NULL, &(Error){0}));
    mem_use(lasting);
    mem_free(&scratch);
    return kind;
}

bool input_wrong_kind(const Input *input, const char *wanted, Error *error) {
    return FAIL(error, "input.wrong_kind", "file", input->name, "kind",
                MSG(str_format("kind.%s", input_kind(input))), "wanted",
                MSG(str_format("kind.%s", wanted)));
}

json_t *input_json(const Input *input, const char *wanted, Error *error) {
    json_t *value =
        json_parse(input->text, input->length, input->name, JSON_REJECT_DUPLICATES, error);
    if (json_is_object(value))
        return value;
    if (value || (input_first(input) != '{' && !str_eq(input_kind(input), "text")))
        input_wrong_kind(input, wanted, error);
    return NULL;
}
