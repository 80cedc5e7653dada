// The files that the build puts into the binary: messages, presets and the report page.
#pragma once

typedef struct {
    const char *name; // the path from the project's root
    const char *text;
} EmbeddedFile;

extern const EmbeddedFile embedded_files[]; // ends with a NULL name

const char *embedded_text(const char *name); // or NULL
