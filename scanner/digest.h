/* Hashes of the input and of its parts. */
#ifndef MHTSCAN_DIGEST_H
#define MHTSCAN_DIGEST_H

#include "scanner/scanner.h"

#include <openssl/types.h>

/* Fetching an algorithm costs more than hashing a small mail, so it is done once. */
struct digester {
    EVP_MD_CTX *context;
    EVP_MD *sha256, *md5, *sha1;
};

bool digester_start(struct digester *digester);
void digester_stop(struct digester *digester);
/* SHA-256, and the others that `options` asks for. False if OpenSSL fails. */
bool digest_bytes(const struct digester *digester, const struct scan_options *options, span bytes,
                  struct digests *digests);

#endif
