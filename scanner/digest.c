#include "scanner/digest.h"

#include <openssl/evp.h>

bool digester_start(struct digester *digester) {
    *digester = (struct digester){
        .context = EVP_MD_CTX_new(),
        .sha256 = EVP_MD_fetch(NULL, "SHA256", NULL),
        .md5 = EVP_MD_fetch(NULL, "MD5", NULL),
        .sha1 = EVP_MD_fetch(NULL, "SHA1", NULL),
    };
    return digester->context && digester->sha256;
}

void digester_stop(struct digester *digester) {
    EVP_MD_CTX_free(digester->context);
    EVP_MD_free(digester->sha256);
    EVP_MD_free(digester->md5);
    EVP_MD_free(digester->sha1);
}

static bool digest(EVP_MD_CTX *context, const EVP_MD *algorithm, span bytes, unsigned char *out) {
    return algorithm && EVP_DigestInit_ex2(context, algorithm, NULL) &&
           EVP_DigestUpdate(context, bytes.ptr, bytes.len) &&
           EVP_DigestFinal_ex(context, out, NULL);
}

bool digest_bytes(const struct digester *digester, const struct scan_options *options, span bytes,
                  struct digests *digests) {
    digests->has_sha256 = digest(digester->context, digester->sha256, bytes, digests->sha256);
    digests->has_md5 =
        options->md5 && digest(digester->context, digester->md5, bytes, digests->md5);
    digests->has_sha1 =
        options->sha1 && digest(digester->context, digester->sha1, bytes, digests->sha1);
    return digests->has_sha256;
}
