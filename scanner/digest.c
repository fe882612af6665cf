#include "scanner/digest.h"

#include <openssl/evp.h>

static void finish(struct sha256 *hash, const struct scan_options *options,
                   struct digests *digests) {
    span bytes = hash->bytes;
    sha256_finish(hash, digests->sha256);
    digests->has_sha256 = true;
    digests->has_md5 =
        options->md5 && EVP_Digest(bytes.ptr, bytes.len, digests->md5, NULL, EVP_md5(), NULL);
    digests->has_sha1 =
        options->sha1 && EVP_Digest(bytes.ptr, bytes.len, digests->sha1, NULL, EVP_sha1(), NULL);
}

void digest_part(struct sha256 *input, const struct scan_options *options, span bytes,
                 struct digests *digests) {
    struct sha256 hash = sha256_start(bytes);
    sha256_advance_both(&hash, input);
    finish(&hash, options, digests);
}

void digest_input(struct sha256 *input, const struct scan_options *options,
                  struct digests *digests) {
    if (!digests->has_sha256)
        finish(input, options, digests);
}
