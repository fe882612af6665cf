/* S/MIME (RFC 8551): the content of an opaque signature. Signatures are not verified. */
#include "scanner/base/codec.h"
#include "scanner/content/container/readers.h"

#include <openssl/cms.h>
#include <openssl/err.h>

static void pass_content(struct unpacker *unpacker, CMS_ContentInfo *info) {
    ASN1_OCTET_STRING **content = CMS_get0_content(info);
    if (!content || !*content)
        return; /* a detached signature, or certificates alone */
    span bytes = span_of(ASN1_STRING_get0_data(*content), (size_t)ASN1_STRING_length(*content));
    if (unpack_charge(unpacker, bytes.len))
        unpack_child(unpacker, (struct child){.origin = "signed-content",
                                              .bytes = bytes,
                                              .filename = unpacked_name(unpacker->analysis),
                                              .steps = SPAN("smime")});
}

/* Signing programs also save .p7m files as base64, with or without a PEM heading. */
static span without_armour(struct arena *arena, span bytes) {
    if (span_at(bytes, 0) == (V_ASN1_CONSTRUCTED | V_ASN1_SEQUENCE))
        return bytes;
    bytes = span_trim(bytes);
    if (span_starts(bytes, SPAN("-----")))
        span_cut(&bytes, '\n');
    struct buf decoded = buf_on(arena);
    base64_decode(&decoded, bytes, PADDING_RESTARTS);
    return buf_span(&decoded);
}

void smime_open(struct unpacker *unpacker) {
    span bytes = without_armour(unpacker->analysis->arena, analysis_bytes(unpacker->analysis));
    const unsigned char *at = bytes.ptr;
    CMS_ContentInfo *info = d2i_CMS_ContentInfo(NULL, &at, (long)bytes.len);
    switch (info ? OBJ_obj2nid(CMS_get0_type(info)) : NID_undef) {
    case NID_pkcs7_signed:
    case NID_pkcs7_data:
    case NID_pkcs7_digest:
        pass_content(unpacker, info);
        break;
    case NID_pkcs7_enveloped:
    case NID_pkcs7_signedAndEnveloped:
    case NID_pkcs7_encrypted:
    case NID_id_smime_ct_authEnvelopedData:
        UNPACK_GAP(unpacker, GAP_ENCRYPTED, 0, "This S/MIME content is encrypted.");
        break;
    default:
        UNPACK_GAP(unpacker, GAP_DAMAGED, 0,
                   "This S/MIME content is damaged, or of a kind that cannot be opened.");
    }
    CMS_ContentInfo_free(info);
    ERR_clear_error();
}
