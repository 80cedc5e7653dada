// Base64, with padding.
#pragma once

#include <stddef.h>

const char *base64(const char *bytes, size_t length);
