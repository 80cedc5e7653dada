#include "base/embedded.h"

#include <libdeflate.h>

#include "base/str.h"

static const char *inflated(const EmbeddedFile *file) {
    char *text = mem_alloc(file->size + 1);
    Arena scratch = {0}, *outer = mem_use(&scratch);
    libdeflate_set_memory_allocator(mem_alloc, NULL); // it is never asked to free
    libdeflate_deflate_decompress(libdeflate_alloc_decompressor(), file->deflated,
                                  file->deflated_size, text, file->size, NULL);
    mem_use(outer);
    mem_free(&scratch);
    return text;
}

const char *embedded_text(const char *name) {
    for (const EmbeddedFile *file = embedded_files; file->name; file++)
        if (str_eq(file->name, name))
            return inflated(file);
    return NULL;
}
