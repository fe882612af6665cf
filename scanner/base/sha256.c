#define OPENSSL_API_COMPAT 10101
#include "scanner/base/sha256.h"

struct sha256 sha256_start(span bytes) {
    struct sha256 hash = {.bytes = bytes};
    SHA256_Init(&hash.context);
    return hash;
}

void sha256_advance_both(struct sha256 *a, struct sha256 *b) {
    span first = span_from(a->bytes, a->done), second = span_from(b->bytes, b->done);
    size_t shared = size_min(first.len, second.len) / SHA256_CBLOCK * SHA256_CBLOCK;
    for (size_t at = 0; at < shared; at += SHA256_CBLOCK) {
        SHA256_Transform(&a->context, first.ptr + at);
        SHA256_Transform(&b->context, second.ptr + at);
    }
    a->done += shared;
    b->done += shared;
}

void sha256_finish(struct sha256 *hash, unsigned char digest[SHA256_DIGEST_LENGTH]) {
    /* SHA256_Transform does not count the bits that it takes. */
    uint64_t bits = (uint64_t)hash->done * 8;
    hash->context.Nl = (SHA_LONG)bits;
    hash->context.Nh = (SHA_LONG)(bits >> 32);
    span rest = span_from(hash->bytes, hash->done);
    SHA256_Update(&hash->context, rest.ptr, rest.len);
    SHA256_Final(digest, &hash->context);
    hash->done = hash->bytes.len;
}
