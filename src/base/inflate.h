#pragma once

// Expands a DEFLATE stream (RFC 1951) that the build made. It checks nothing, so it is never for
// input: `text` must have room for all of it.
void inflate_trusted(const char *stream, char *text);
