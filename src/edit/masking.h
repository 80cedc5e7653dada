#pragma once

#include "edit/outline.h"

// A text that parses, as it may be shown: on the same lines, but with REDACTED for each value that
// is or may hold a secret, and for the secrets in its comments.
const char *document_masked(Document document);
