#include "scanner/digest.h"

#include <openssl/evp.h>

bool digester_start(struct digester *digester) {
    *digester = (struct digester){
        .context = EVP_MD_CTX_new(),
        .input_context = EVP_MD_CTX_new(),
        .sha256 = EVP_MD_fetch(NULL, "SHA256", NULL),
        .md5 = EVP_MD_fetch(NULL, "MD5", NULL),
        .sha1 = EVP_MD_fetch(NULL, "SHA1", NULL),
    };
    return digester->context && digester->input_context && digester->sha256;
}

void digester_stop(struct digester *digester) {
    EVP_MD_CTX_free(digester->context);
    EVP_MD_CTX_free(digester->input_context);
    EVP_MD_free(digester->sha256);
    EVP_MD_free(digester->md5);
    EVP_MD_free(digester->sha1);
}

static bool finish(EVP_MD_CTX *context, span rest, unsigned char *out) {
    return EVP_DigestUpdate(context, rest.ptr, rest.len) && EVP_DigestFinal_ex(context, out, NULL);
}

static bool digest(EVP_MD_CTX *context, const EVP_MD *algorithm, span bytes, unsigned char *out) {
    return algorithm && EVP_DigestInit_ex2(context, algorithm, NULL) && finish(context, bytes, out);
}

static void add_older_digests(const struct digester *digester, const struct scan_options *options,
                              span bytes, struct digests *digests) {
    digests->has_md5 =
        options->md5 && digest(digester->context, digester->md5, bytes, digests->md5);
    digests->has_sha1 =
        options->sha1 && digest(digester->context, digester->sha1, bytes, digests->sha1);
}

void digest_input_begin(struct digester *digester, span input) {
    digester->input = input;
    digester->input_done = 0;
    digester->input_failed = !EVP_DigestInit_ex2(digester->input_context, digester->sha256, NULL);
}

bool digest_bytes(struct digester *digester, const struct scan_options *options, span bytes,
                  struct digests *digests) {
    enum { TURN = 128 }; /* two blocks: the processor sees past no more than that */
    span input =
        digester->input_failed ? NO_SPAN : span_from(digester->input, digester->input_done);
    size_t shared = size_min(bytes.len, input.len) / TURN * TURN;
    bool good = EVP_DigestInit_ex2(digester->context, digester->sha256, NULL);
    for (size_t at = 0; good && at < shared; at += TURN)
        good = EVP_DigestUpdate(digester->context, bytes.ptr + at, TURN) &&
               EVP_DigestUpdate(digester->input_context, input.ptr + at, TURN);
    digester->input_done += shared;
    digester->input_failed |= !good;
    digests->has_sha256 =
        good && finish(digester->context, span_from(bytes, shared), digests->sha256);
    add_older_digests(digester, options, bytes, digests);
    return digests->has_sha256;
}

bool digest_input_end(struct digester *digester, const struct scan_options *options,
                      struct digests *digests) {
    span input = digester->input;
    if (!input.ptr)
        return true;
    digester->input = NO_SPAN;
    digests->has_sha256 =
        !digester->input_failed &&
        finish(digester->input_context, span_from(input, digester->input_done), digests->sha256);
    add_older_digests(digester, options, input, digests);
    return digests->has_sha256;
}
