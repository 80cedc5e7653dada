#include "base/embedded.h"

#include "base/str.h"

const char *embedded_text(const char *name) {
    for (const EmbeddedFile *file = embedded_files; file->name; file++)
        if (str_eq(file->name, name))
            return file->text;
    return NULL;
}
