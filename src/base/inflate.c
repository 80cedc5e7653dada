#include "base/inflate.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { LONGEST_CODE = 15, LITERALS = 288, DISTANCES = 32, END_OF_BLOCK = 256, LONGEST_COPY = 258 };

typedef struct {
    const unsigned char *stream;
    size_t bit;
    char *end; // of the text so far
} Inflater;

// A Huffman code: the symbols in the order of their codes, and how many codes each length has.
typedef struct {
    uint16_t counts[LONGEST_CODE + 1], symbols[LITERALS];
} Code;

static unsigned take_bits(Inflater *from, unsigned count) {
    unsigned value = 0;
    for (unsigned i = 0; i < count; i++, from->bit++)
        value |= ((unsigned)from->stream[from->bit / 8] >> from->bit % 8 & 1U) << i;
    return value;
}

static Code code_of(const uint8_t *lengths, size_t count) {
    Code code = {0};
    size_t placed = 0;
    for (unsigned length = 1; length <= LONGEST_CODE; length++)
        for (size_t symbol = 0; symbol < count; symbol++)
            if (lengths[symbol] == length) {
                code.counts[length]++;
                code.symbols[placed++] = (uint16_t)symbol;
            }
    return code;
}

static unsigned take_symbol(Inflater *from, const Code *code) {
    unsigned rank = 0, shorter = 0; // among the codes of this length, and the number before them
    for (size_t length = 1; length <= LONGEST_CODE; length++) {
        rank = rank * 2 + take_bits(from, 1);
        if (rank < code->counts[length])
            return code->symbols[shorter + rank];
        rank -= code->counts[length];
        shorter += code->counts[length];
    }
    return END_OF_BLOCK;
}

// Lengths and distances come in groups of symbols, each with one more extra bit than the last.
static unsigned take_amount(Inflater *from, unsigned symbol, unsigned group) {
    if (symbol < 2 * group)
        return symbol;
    unsigned extra = symbol / group - 1;
    return ((group + symbol % group) << extra) + take_bits(from, extra);
}

static void expand(Inflater *from, const uint8_t *lengths, size_t literal_count, size_t count) {
    Code literals = code_of(lengths, literal_count);
    Code distances = code_of(lengths + literal_count, count - literal_count);
    for (unsigned symbol; (symbol = take_symbol(from, &literals)) != END_OF_BLOCK;) {
        if (symbol < END_OF_BLOCK) {
            *from->end++ = (char)symbol;
            continue;
        }
        unsigned length = symbol == 285 ? LONGEST_COPY : 3 + take_amount(from, symbol - 257, 4);
        const char *earlier = from->end - 1 - take_amount(from, take_symbol(from, &distances), 2);
        while (length-- > 0)
            *from->end++ = *earlier++;
    }
}

static void stored_block(Inflater *from) {
    from->bit = (from->bit + 7) / 8 * 8;
    size_t length = take_bits(from, 32) & 0xFFFF; // and its complement
    memcpy(from->end, from->stream + from->bit / 8, length);
    from->end += length;
    from->bit += 8 * length;
}

static void fixed_block(Inflater *from) {
    uint8_t lengths[LITERALS + DISTANCES];
    for (size_t i = 0; i < sizeof lengths; i++)
        lengths[i] = i < 144 ? 8 : i < 256 ? 9 : i < 280 ? 7 : i < LITERALS ? 8 : 5;
    expand(from, lengths, LITERALS, sizeof lengths);
}

static void dynamic_block(Inflater *from) {
    static const uint8_t order[] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                    11, 4,  12, 3, 13, 2, 14, 1, 15};
    uint8_t lengths[LITERALS + DISTANCES] = {0};
    size_t literal_count = 257 + take_bits(from, 5);
    size_t count = literal_count + 1 + take_bits(from, 5);
    for (size_t i = 0, given = 4 + take_bits(from, 4); i < given; i++)
        lengths[order[i]] = (uint8_t)take_bits(from, 3);
    Code of_lengths = code_of(lengths, sizeof order);
    uint8_t length = 0;
    for (size_t at = 0, times; at < count; at += times) {
        unsigned symbol = take_symbol(from, &of_lengths);
        if (symbol != 16) // which repeats the last; 17 and 18 are runs of zeros
            length = symbol < 16 ? (uint8_t)symbol : 0;
        times = symbol < 16   ? 1
                : symbol < 18 ? 3 + take_bits(from, symbol - 14)
                              : 11 + take_bits(from, 7);
        memset(lengths + at, length, times);
    }
    expand(from, lengths, literal_count, count);
}

void inflate_trusted(const char *stream, char *text) {
    Inflater from = {.stream = (const unsigned char *)stream};
    from.end = text;
    for (bool is_last = false; !is_last;) {
        is_last = take_bits(&from, 1);
        unsigned kind = take_bits(&from, 2);
        (kind == 0 ? stored_block : kind == 1 ? fixed_block : dynamic_block)(&from);
    }
}
