#include "base/mem.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A sanitizer sees an overflow only when each allocation has a chunk of its own.
#ifdef SANDGAUGE_SANITIZE
enum { CHUNK_SIZE = 0 };

// An arena leaks by design. ASAN_OPTIONS=malloc_context_size=30 shows where a chunk was taken.
const char *__asan_default_options(void);
const char *__asan_default_options(void) { return "detect_leaks=0:malloc_context_size=0"; }
#else
enum { CHUNK_SIZE = 64 * 1024 };
#endif
enum { ALIGNMENT = 8 };

struct MemChunk {
    MemChunk *next;
    size_t size;
    unsigned char bytes[];
};

static _Thread_local Arena thread_arena;
static _Thread_local Arena *current_arena;

static _Noreturn void out_of_memory(void) {
    fputs("sandgauge: out of memory\n", stderr);
    exit(2);
}

static MemChunk *add_chunk(MemChunk **place, size_t size) {
    MemChunk *chunk = size < SIZE_MAX / 2 ? malloc(sizeof(MemChunk) + size) : NULL;
    if (!chunk)
        out_of_memory();
    chunk->next = *place;
    chunk->size = size;
    *place = chunk;
    return chunk;
}

static void *take(Arena *arena, size_t size) {
    if (size > CHUNK_SIZE / 4 || CHUNK_SIZE == 0) {
        // Behind the first chunk, so that the room left in that one isn't lost.
        if (arena->chunks)
            return add_chunk(&arena->chunks->next, size)->bytes;
        arena->used = size;
        return add_chunk(&arena->chunks, size)->bytes;
    }
    size_t start = (arena->used + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (!arena->chunks || start + size > arena->chunks->size) {
        add_chunk(&arena->chunks, CHUNK_SIZE);
        start = 0;
    }
    arena->used = start + size;
    return arena->chunks->bytes + start;
}

void *mem_alloc(size_t size) {
    return memset(take(current_arena ? current_arena : &thread_arena, size), 0, size);
}

void *mem_alloc_array(size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        out_of_memory();
    return mem_alloc(total);
}

Arena *mem_use(Arena *arena) {
    Arena *previous = current_arena;
    current_arena = arena;
    return previous;
}

void mem_free(Arena *arena) {
    while (arena->chunks) {
        MemChunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        free(chunk);
    }
    arena->used = 0;
}
