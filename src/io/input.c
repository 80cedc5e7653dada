#include "io/input.h"

#include "base/text.h"
#include "os/os.h"

static int32_t utf16_unit(const unsigned char *bytes, bool big_endian) {
    return bytes[!big_endian] << 8 | bytes[big_endian];
}

static bool decode_utf16(const Buf *raw, size_t start, bool big_endian, Buf *text) {
    const unsigned char *bytes = (const unsigned char *)raw->bytes;
    for (size_t at = start; at + 1 < raw->length; at += 2) {
        int32_t character = utf16_unit(bytes + at, big_endian);
        if (character >= 0xD800 && character <= 0xDFFF) {
            int32_t low = at + 3 < raw->length ? utf16_unit(bytes + at + 2, big_endian) : 0;
            if (character > 0xDBFF || low < 0xDC00 || low > 0xDFFF)
                return false;
            character = 0x10000 + ((character - 0xD800) << 10) + (low - 0xDC00);
            at += 2;
        }
        utf8_add(text, character);
    }
    return raw->length % 2 == 0;
}

static bool decode(const Buf *raw, Input *input) {
    const char *bytes = buf_text(raw);
    bool has_mark = str_starts(bytes, "\xFF\xFE") || str_starts(bytes, "\xFE\xFF");
    Buf text = *raw;
    if (has_mark || (raw->length >= 2 && !bytes[0] != !bytes[1])) {
        text = (Buf){0};
        input->encoding = ENCODING_UTF16;
        if (!decode_utf16(raw, has_mark ? 2 : 0, bytes[0] == '\xFE' || !bytes[0], &text))
            return false;
    }
    input->text = buf_text(&text);
    input->length = text.length;
    if (str_starts(input->text, "\xEF\xBB\xBF")) {
        input->text += 3;
        input->length -= 3;
        input->encoding = ENCODING_UTF8_BOM;
    }
    return strlen(input->text) == input->length;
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
    return decode(raw, input) || FAIL(error, "input.binary", "file", input->name);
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

const char *input_kind(const Input *input) {
    static const struct {
        const char *key, *kind;
    } telling_keys[] = {
        {"\"probeBinary\"", "scan_report"}, {"\"findings\"", "scan_report"},
        {"\"probes\"", "snapshot"},         {"\"sandbox\"", "settings"},
        {"\"permissions\"", "settings"},    {"\"filesystem\"", "settings"},
    };
    const char *start = input->text + strspn(input->text, " \t\r\n");
    if (!*start)
        return "empty";
    if (*start != '{')
        return str_contains(start, "[expect]") ? "policy" : "text";
    EACH_ROW (row, telling_keys)
        if (str_contains(start, row->key))
            return row->kind;
    return "json";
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
    if (value || strings_contain(STRINGS("policy", "empty"), input_kind(input)))
        input_wrong_kind(input, wanted, error);
    return NULL;
}
