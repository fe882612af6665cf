/* Hashes of the input and of its parts: SHA-256, and the others that the options ask for. */
#ifndef MHTSCAN_DIGEST_H
#define MHTSCAN_DIGEST_H

#include "scanner/base/sha256.h"
#include "scanner/scanner.h"

/* This takes the hash of the input along, which costs less than to do that later. */
void digest_part(struct sha256 *input, const struct scan_options *options, span bytes,
                 struct digests *digests);
/* Does nothing if `digests` has them already. */
void digest_input(struct sha256 *input, const struct scan_options *options,
                  struct digests *digests);

#endif
