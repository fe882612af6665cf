/* Hashes of the input and of its parts. Each block of SHA-256 waits for the one before, which
 * leaves the processor half idle, so the input's blocks take turns with those of its parts. */
#ifndef MHTSCAN_DIGEST_H
#define MHTSCAN_DIGEST_H

#include "scanner/scanner.h"

#include <openssl/types.h>

/* Fetching an algorithm costs more than hashing a small mail, so it is done once. */
struct digester {
    EVP_MD_CTX *context, *input_context;
    EVP_MD *sha256, *md5, *sha1;
    span input; /* absent unless its hash is under way */
    size_t input_done;
    bool input_failed;
};

bool digester_start(struct digester *digester);
void digester_stop(struct digester *digester);

void digest_input_begin(struct digester *digester, span input);
/* These two give SHA-256, and the others that `options` asks for. False if OpenSSL fails. */
bool digest_bytes(struct digester *digester, const struct scan_options *options, span bytes,
                  struct digests *digests);
/* Does nothing if it has been called since digest_input_begin. */
bool digest_input_end(struct digester *digester, const struct scan_options *options,
                      struct digests *digests);

#endif
