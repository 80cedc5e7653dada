#include "base/digest.h"

#include <sha2.h>

#include "base/str.h"

const char *digest_sha256(const char *text) {
    SHA2_CTX context;
    uint8_t digest[SHA256_DIGEST_LENGTH];
    SHA256Init(&context);
    SHA256Update(&context, (const uint8_t *)text, strlen(text));
    SHA256Final(digest, &context);
    return str_format("sha256:%s", str_hex(digest, sizeof digest));
}
