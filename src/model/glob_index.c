// Each glob is filed under its rarest piece: a few plain bytes that any match must hold.
#include "model/glob_index.h"

enum { LONGEST_PIECE = sizeof(uint32_t), SLOTS_FOR_A_GLOB = 8, RARER_FOR_A_BYTE = 4 };

typedef struct {
    uint32_t bytes; // 0 for the empty piece, which every text holds
    size_t length;
} Piece;
typedef LIST(Piece) Pieces;

typedef struct {
    uint32_t bytes;
    size_t glob;
} Filed;

typedef struct {
    size_t uses; // by all globs, of the pieces that hash here
    LIST(Filed) filed;
} Slot;

struct GlobIndex {
    size_t glob_count;
    Slot *slots;
};

static size_t slot_count(const GlobIndex *index) {
    return index->glob_count * SLOTS_FOR_A_GLOB + 1;
}

static Slot *slot_of(const GlobIndex *index, Piece piece) {
    return &index->slots[bytes_hash(&piece.bytes, sizeof piece.bytes) % slot_count(index)];
}

static Piece piece_at(const char *text, size_t length) {
    Piece piece = {.length = length};
    memcpy(&piece.bytes, text, length);
    return piece;
}

// All from the first [ to the last ] is passed over, as it may be in a class.
static Pieces pieces_of(const char *glob) {
    Pieces pieces = {0};
    const char *last_bracket = strrchr(glob, ']');
    for (const char *at = glob; *at;) {
        size_t plain = strcspn(at, "*?[\\"), length = plain < LONGEST_PIECE ? plain : LONGEST_PIECE;
        for (size_t start = 0; length && start + length <= plain; start++)
            LIST_ADD(pieces, piece_at(at + start, length));
        at += plain;
        if (*at == '[' && last_bracket && last_bracket > at)
            at = last_bracket;
        at += *at != '\0';
    }
    return pieces;
}

static Piece rarest(const GlobIndex *index, Pieces pieces) {
    Piece best = {0};
    size_t least = SIZE_MAX;
    EACH (piece, pieces) {
        size_t cost = slot_of(index, *piece)->uses;
        for (size_t length = piece->length; length < LONGEST_PIECE; length++)
            cost *= RARER_FOR_A_BYTE;
        if (cost < least) {
            least = cost;
            best = *piece;
        }
    }
    return best;
}

const GlobIndex *glob_index(Strings globs) {
    GlobIndex *index = NEW(GlobIndex);
    index->glob_count = globs.count;
    index->slots = NEW_ARRAY(Slot, slot_count(index));
    Pieces *pieces = NEW_ARRAY(Pieces, globs.count);
    for (size_t i = 0; i < globs.count; i++) {
        pieces[i] = pieces_of(globs.items[i]);
        EACH (piece, pieces[i])
            slot_of(index, *piece)->uses++;
    }
    for (size_t i = 0; i < globs.count; i++) {
        Piece piece = rarest(index, pieces[i]);
        Slot *slot = slot_of(index, piece);
        LIST_ADD(slot->filed, (Filed){piece.bytes, i});
    }
    return index;
}

static void add_filed(const GlobIndex *index, Piece piece, uint8_t *taken, GlobNumbers *found) {
    const Slot *slot = slot_of(index, piece);
    EACH (entry, slot->filed) {
        uint8_t *byte = &taken[entry->glob / 8], bit = (uint8_t)(1U << entry->glob % 8);
        if (entry->bytes == piece.bytes && !(*byte & bit)) {
            *byte |= bit;
            LIST_ADD(*found, entry->glob);
        }
    }
}

GlobNumbers glob_candidates(const GlobIndex *index, const char *text) {
    GlobNumbers found = {0};
    if (index->glob_count == 0)
        return found;
    uint8_t *taken = NEW_ARRAY(uint8_t, index->glob_count / 8 + 1);
    add_filed(index, (Piece){0}, taken, &found);
    for (; *text; text++)
        for (size_t length = 1; length <= LONGEST_PIECE && text[length - 1]; length++)
            add_filed(index, piece_at(text, length), taken, &found);
    return found;
}
