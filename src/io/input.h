// Reading the files that a user names, as people save them.
#pragma once

#include "base/json.h"

enum { INPUT_LIMIT = 32 << 20 };

typedef enum { ENCODING_UTF8, ENCODING_UTF8_BOM, ENCODING_UTF16 } Encoding;

typedef struct {
    const char *name; // for messages
    const char *text; // UTF-8, with no byte order mark and no NUL; lines end in LF or CR LF
    size_t length;
    Encoding encoding;    // as it was saved
    bool has_lone_return; // a line was saved with CR alone as its end
    Buf saved;            // the bytes themselves
} Input;

// Reads a file, a pipe or "-". A folder, a binary file or one over the limit is named as such.
bool input_read(const char *path, Input *input, Error *error);
// The same for a file that we found rather than were given: it must be a regular file.
bool input_read_regular(const char *path, Input *input, Error *error);
// The same for the bytes that a file would hold.
bool input_from_bytes(const char *name, Buf saved, Input *input, Error *error);
// Parses strict JSON whose top is an object. `wanted` is as for input_wrong_kind.
json_t *input_json(const Input *input, const char *wanted, Error *error);

// The first character that is no white space, or NUL.
char input_first(const Input *input);
// What the file's top-level keys make it: "snapshot", "scan_report", "settings", "policy", "json",
// "empty" or "text". Each has a message `kind.NAME`.
const char *input_kind(const Input *input);
// The same for a file that is parsed already.
const char *input_json_kind(const json_t *tree);
const char *input_toml_kind(const json_t *tree);
// Says that the file is of that kind, where one of kind `wanted` belongs. Always false.
bool input_wrong_kind(const Input *input, const char *wanted, Error *error);
