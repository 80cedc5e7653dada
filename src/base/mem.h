// Memory comes from an arena and is never freed piece by piece: a command is short, and no caller
// then has a branch for ownership or for failure. Loops over unbounded input use a scratch arena.
#pragma once

#include <stddef.h>

typedef struct MemChunk MemChunk;
typedef struct {
    MemChunk *chunks;
    size_t used; // of the first chunk
} Arena;

// Zeroed memory from the current arena. Running out ends the program with status 2.
__attribute__((returns_nonnull, malloc)) void *mem_alloc(size_t size);
__attribute__((returns_nonnull)) void *mem_alloc_array(size_t count, size_t size);

// Makes `arena` current for this thread, and returns the one that was.
Arena *mem_use(Arena *arena);
// Frees all that an arena holds. It can be used again.
void mem_free(Arena *arena);

#define NEW(type) ((type *)mem_alloc(sizeof(type)))
#define NEW_ARRAY(type, count) ((type *)mem_alloc_array((count), sizeof(type)))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
