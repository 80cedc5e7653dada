// What every unit test includes. Only test_measure.c touches anything outside its own process.
#pragma once

// clang-format off
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
// clang-format on

#include "base/json.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_contains(text, part)                                         \
    do {                                                                    \
        const char *text_ = (text);                                         \
        if (!str_contains(text_, (part)))                                   \
            fail_msg("\"%s\" is not in \"%s\"", (part), str_or(text_, "")); \
    } while (0)

// UNIT_MAIN(cmocka_unit_test(a), cmocka_unit_test(b))
#define UNIT_MAIN(...)                                    \
    int main(void) {                                      \
        json_setup(1);                                    \
        const struct CMUnitTest tests[] = {__VA_ARGS__};  \
        return cmocka_run_group_tests(tests, NULL, NULL); \
    }

// The same numbers on every run and system, for property tests: a number below `bound`.
static inline uint32_t seeded_below(uint64_t *seed, uint32_t bound) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 33) % bound;
}
