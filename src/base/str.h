// Strings, lists of strings, and the one buffer type. Results live in the current arena.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/list.h"

#ifdef __clang__
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define PRINTF_LIKE(format_at) __attribute__((format(gnu_printf, format_at, (format_at) + 1)))
#endif

// A zeroed buffer is empty. The bytes are always followed by a NUL.
typedef struct {
    char *bytes;
    size_t length, capacity;
} Buf;

void buf_add(Buf *buf, const char *text);
void buf_add_n(Buf *buf, const void *bytes, size_t length);
void buf_add_char(Buf *buf, char c);
void buf_repeat(Buf *buf, char c, size_t times);
void buf_line(Buf *buf, const char *text);
PRINTF_LIKE(2) void buf_format(Buf *buf, const char *format, ...);
// Room for `length` more bytes, to be filled and then claimed with buf_commit.
char *buf_reserve(Buf *buf, size_t length);
void buf_commit(Buf *buf, size_t length);
void buf_clear(Buf *buf);
bool buf_equals(const Buf *a, const Buf *b);
__attribute__((returns_nonnull)) const char *buf_text(const Buf *buf);

typedef LIST(const char *) Strings;

// STRINGS("a", "b") is a new list, and STRINGS_ADD appends. Both leave out NULLs.
#define STRINGS(...) \
    strings_of((const char *const[]){__VA_ARGS__}, COUNT(((const char *const[]){__VA_ARGS__})))
#define STRINGS_ADD(list, ...) strings_extend((list), STRINGS(__VA_ARGS__))

Strings strings_of(const char *const *items, size_t count);
void strings_extend(Strings *list, Strings more);
bool strings_contain(Strings list, const char *text);
void strings_add_once(Strings *list, const char *text);
void strings_sort(Strings *list);
const char *strings_join(Strings list, const char *separator);

PRINTF_LIKE(1) __attribute__((returns_nonnull)) char *str_format(const char *format, ...);
char *str_copy(const char *text); // NULL stays NULL
__attribute__((returns_nonnull)) char *str_copy_n(const char *text, size_t length);
const char *str_number(int64_t number);
const char *str_hex(const void *bytes, size_t length);

// These take NULL: it equals only itself, is empty, and starts with, ends with and holds nothing.
bool str_eq(const char *a, const char *b);
bool str_eq_fold(const char *a, const char *b); // ignoring ASCII case
bool str_empty(const char *text);
bool str_starts(const char *text, const char *prefix);
bool str_ends(const char *text, const char *suffix);
bool str_contains(const char *text, const char *part);
const char *str_after(const char *text, const char *prefix); // the rest, or NULL
const char *str_or(const char *text, const char *fallback);  // the fallback if it is empty

bool str_is_one_of(const char *word, const char *spaced_words);
// Finds `part` in bytes that may hold NULs.
const char *bytes_find(const char *bytes, size_t length, const char *part);

const char *str_trim(const char *text);
const char *str_lower(const char *text);
const char *str_replace(const char *text, const char *old, const char *replacement);
Strings str_split(const char *text, char separator);          // keeps empty pieces
Strings str_fields(const char *text, const char *separators); // drops them
// True if all of `text` is a decimal number from `least` to `most`.
bool str_to_int(const char *text, int64_t least, int64_t most, int64_t *number);
// FNV-1a: for tables and for noticing damage, not for secrets.
uint64_t bytes_hash(const void *bytes, size_t length);
