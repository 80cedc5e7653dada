#include "base/embedded.h"

#include "base/inflate.h"
#include "base/str.h"

static const char *text_of(const EmbeddedFile *file) {
    if (file->room && !file->room[0])
        inflate_trusted(file->bytes, file->room);
    return file->room ? file->room : file->bytes;
}

const char *embedded_text(const char *name) {
    for (const EmbeddedFile *file = embedded_files; file->name; file++)
        if (str_eq(file->name, name))
            return text_of(file);
    return NULL;
}
