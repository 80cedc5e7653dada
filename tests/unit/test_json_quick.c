#include "unit.h"

#include "base/json_quick.h"

static const char sample[] =
    "{\"a\": [0, 7, -1, 1.5e3, 4026532379, 9223372036854775807, true, false, null, {}, []],\r\n"
    "\t\"b\\u00e9\": {\"c\": \"plain\", \"d\": \"q\\\"\\\\\\n\\ud83d\\ude00 \xc3\xa9\", \"e\": "
    "\"\"}}\n";

// Whether it was read. Either way jansson must agree.
static bool agrees_with_jansson(const char *text, size_t length) {
    const json_t *quick = json_quick_object(text, length);
    const json_t *slow = json_parse(text, length, "", JSON_REJECT_DUPLICATES, &(Error){0});
    if (json_is_object(slow) ? !quick || !str_eq(json_compact(quick), json_compact(slow)) : !!quick)
        fail_msg("the two readers differ on: %s", text);
    return quick != NULL;
}

TEST(reads_what_jansson_reads) {
    assert_true(agrees_with_jansson(sample, strlen(sample)));
    Strings invalid =
        STRINGS("", "[]", "{\"a\":1,\"a\":2}", "{\"a\":01}", "{\"a\":1,}", "{\"a\":}",
                "{\"a\":9223372036854775808}", "{\"a\":\"\\u0000\"}", "{\"a\":\"\xff\"}",
                "{\"a\":\"\t\"}", "{} {}", "{\"a\":\"\\", "{\"a\":[1 2]}", "{\"a\":1[}");
    EACH (text, invalid)
        assert_false(agrees_with_jansson(*text, strlen(*text)));
    assert_null(json_quick_object("{}\0{}", 5));
}

TEST(agrees_on_every_cut_and_on_damage) {
    static const char bytes[] = "{}[]\",:\\ 0-9.eu\n\x01\x7f\xc3\xff";
    uint64_t seed = 6;
    size_t length = strlen(sample), read = 0;
    for (size_t cut = 0; cut < length - 1; cut++)
        assert_false(agrees_with_jansson(str_copy_n(sample, cut), cut));
    for (int round = 0; round < 5000; round++) {
        char *text = str_copy(sample);
        for (int changes = 1 + round % 3; changes > 0; changes--)
            text[seeded_below(&seed, (uint32_t)length)] =
                bytes[seeded_below(&seed, sizeof bytes - 1)];
        read += agrees_with_jansson(text, length);
    }
    assert_in_range(read, 200, 4000);
}

TEST(leaves_deep_nesting_to_jansson) {
    Buf text = {0};
    buf_add(&text, "{\"a\":");
    buf_repeat(&text, '[', 1000000);
    assert_null(json_quick_object(text.bytes, text.length));
}

UNIT_MAIN(cmocka_unit_test(reads_what_jansson_reads),
          cmocka_unit_test(agrees_on_every_cut_and_on_damage),
          cmocka_unit_test(leaves_deep_nesting_to_jansson))
