#include "base/embedded.h"
#include "os/os.h"
#include "unit.h"

// The tests start in the checkout.
TEST(each_embedded_file_is_the_file_that_it_came_from) {
    size_t count = 0;
    for (const EmbeddedFile *file = embedded_files; file->name; file++) {
        Buf content = {0};
        assert_int_equal(os_read_file(file->name, SIZE_MAX, &content), 0);
        assert_true(str_eq(embedded_text(file->name), buf_text(&content)));
        count++;
    }
    assert_true(count > 0);
}

UNIT_MAIN(cmocka_unit_test(each_embedded_file_is_the_file_that_it_came_from))
