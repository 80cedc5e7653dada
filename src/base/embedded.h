// The files that the build puts into the binary: messages, presets and the report page.
#pragma once

#include <stddef.h>

typedef struct {
    const char *name; // the path from the project's root
    const char *deflated;
    size_t deflated_size, size;
} EmbeddedFile;

extern const EmbeddedFile embedded_files[]; // ends with a NULL name

// Each call inflates the text anew, into the current arena.
const char *embedded_text(const char *name); // or NULL
