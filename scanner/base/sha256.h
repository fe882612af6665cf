/* OpenSSL's SHA-256 by its plain functions. The EVP interface, which it prefers, takes 2 ms to
 * start and has no cheap way to hash one block. */
#ifndef MHTSCAN_BASE_SHA256_H
#define MHTSCAN_BASE_SHA256_H

#include "scanner/base/span.h"

#include <openssl/sha.h>

struct sha256 {
    SHA256_CTX context;
    span bytes;
    size_t done;
};

struct sha256 sha256_start(span bytes);
/* Takes both as far as the shorter goes. Each block waits for the one before, which leaves the
 * processor half idle, so two hashes that take turns are quicker than one after the other. */
void sha256_advance_both(struct sha256 *a, struct sha256 *b);
void sha256_finish(struct sha256 *hash, unsigned char digest[SHA256_DIGEST_LENGTH]);

#endif
