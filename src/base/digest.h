#pragma once

// "sha256:" and the digest in hex.
const char *digest_sha256(const char *text);
