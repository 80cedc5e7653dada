#include "base/embedded.h"
#include "base/inflate.h"
#include "os/os.h"
#include "unit.h"

// The tests start in the checkout.
TEST(each_embedded_file_is_the_file_that_it_came_from) {
    size_t deflated = 0;
    for (const EmbeddedFile *file = embedded_files; file->name; file++) {
        Buf content = {0};
        assert_int_equal(os_read_file(file->name, SIZE_MAX, &content), 0);
        assert_true(str_eq(embedded_text(file->name), buf_text(&content)));
        deflated += file->room != NULL;
    }
    assert_true(deflated > 0);
}

// Those files all have codes of their own. This is zlib's stream for a stored block and a fixed
// one.
TEST(the_other_kinds_of_block_are_expanded) {
    char text[400] = "";
    inflate_trusted("\x00\x07\x00\xf8\xff\x73\x74\x6f\x72\x65\x64\x7c\x00\x00\x00\xff\xff\x7b\x3b"
                    "\x75\x4e\xe2\x28\x20\x1a\x00\x00",
                    text);
    Buf wanted = {0};
    buf_add(&wanted, "stored|한");
    buf_repeat(&wanted, 'a', 300);
    assert_string_equal(text, buf_text(&wanted));
}

UNIT_MAIN(cmocka_unit_test(each_embedded_file_is_the_file_that_it_came_from),
          cmocka_unit_test(the_other_kinds_of_block_are_expanded))
