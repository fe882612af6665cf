/* Undoes transfer encodings, reports the faults of the encoded text (RFC 2045 §6.7, §6.8) and
 * verifies Content-MD5 (RFC 1864). */
#include "scanner/base/charset.h"
#include "scanner/base/transfer.h"
#include "scanner/mime/parser.h"

#include <openssl/evp.h>

/* The encoded text at a tally's first offset, for a message. */
#define FIRST(tally, length) QUOTE(span_sub(on->entity->body, (tally).at[0], length))

static void report_base64(const struct subject *on, const struct base64_faults *faults,
                          size_t size) {
    size_t base = on->entity->body_offset;
    FAULT_TALLY(on, BASE64_BAD_CHAR, &faults->bad_char, base,
                "The character %s is not in the base64 alphabet.", FIRST(faults->bad_char, 1));
    FAULT_TALLY(
        on, BASE64_BAD_PADDING, &faults->bad_padding, base,
        "The padding in %s does not complete a group of four characters.",
        QUOTE(span_trim(span_between(on->entity->body, size_max(faults->bad_padding.at[0], 4) - 4,
                                     faults->bad_padding.at[0] + 4))));
    FAULT_TALLY(on, BASE64_DATA_AFTER_PADDING, &faults->data_after_padding, base,
                "Data follows base64 padding: a reader that stops there gets %zu octets, and one "
                "that goes on gets %zu.",
                faults->octets_before_padding, size);
    FAULT_TALLY(on, BASE64_NONZERO_PAD_BITS, &faults->pad_bits, base,
                "The spare bits of %s, the last character before the padding, are not zero.",
                FIRST(faults->pad_bits, 1));
    if (faults->cut_length)
        FAULT(on, BASE64_TRUNCATED, base + faults->cut_group,
              "The last base64 group has %zu of its four characters, and no padding.",
              faults->cut_length);
    if (faults->bad_char.count || faults->bad_padding.count || faults->data_after_padding.count ||
        faults->cut_length || faults->has_blanks)
        on->entity->traits |= TRAIT_LOOSE_ENCODING;
}

/* Whether the entity is text in which the octets 0D 0A are a line break. */
static bool has_text_lines(const struct mime_entity *entity) {
    if (!span_starts(entity->type, SPAN("text/")))
        return false;
    const char *canonical = charset_canonical(entity->part->charset);
    return !canonical || charset_has_crlf(canonical);
}

static bool has_no_lines(span type) {
    static const span media[] = {SPAN_INIT("image"), SPAN_INIT("audio"), SPAN_INIT("video"),
                                 SPAN_INIT("font")};
    span top = span_sub(type, 0, span_find_byte(type, 0, '/'));
    return span_eq(type, SPAN("application/octet-stream")) ||
           (span_in(top, media, COUNT_OF(media)) && !span_ends(type, SPAN("+xml")));
}

static void report_qp_line_breaks(const struct subject *on, struct qp_faults *faults) {
    const struct mime_entity *entity = on->entity;
    if (faults->escaped_crlf.count && has_text_lines(entity))
        FAULT_TALLY(on, QP_ENCODED_LINE_BREAK, &faults->escaped_crlf, entity->body_offset,
                    "A line break of %s is written as =0D=0A instead of as a line break.",
                    QUOTE(entity->type));
    if (!has_no_lines(entity->type))
        return;
    struct tally *breaks = &faults->hard_break;
    for (size_t i = 0; i < size_min(breaks->count, TALLY_PLACES); i++)
        breaks->at[i] -= span_at(entity->body, breaks->at[i] - 1) == '\r';
    FAULT_TALLY(on, QP_BREAK_IN_BINARY, breaks, entity->body_offset,
                "%s has no lines, but its quoted-printable form has a hard line break.",
                QUOTE(entity->type));
}

static void report_qp(const struct subject *on, struct qp_faults *faults) {
    struct mime_entity *entity = on->entity;
    size_t base = entity->body_offset;
    FAULT_TALLY(on, QP_LOWERCASE_HEX, &faults->lowercase_hex, base,
                "The escape %s is in lower case.", FIRST(faults->lowercase_hex, 3));
    FAULT_TALLY(on, QP_BAD_ESCAPE, &faults->bad_escape, base,
                "%s is neither an escape nor a soft line break.", FIRST(faults->bad_escape, 3));
    FAULT_TALLY(on, QP_ILLEGAL_OCTET, &faults->illegal_octet, base,
                "The octet 0x%02X stands unescaped in quoted-printable text.",
                span_at(entity->body, faults->illegal_octet.at[0]));
    FAULT_TALLY(on, QP_TRAILING_WHITESPACE, &faults->trailing_wsp, base,
                "A quoted-printable line ends in white space, which decoders must delete.");
    if (faults->cut_escape != NO_OFFSET)
        FAULT(on, QP_TRUNCATED_ESCAPE, base + faults->cut_escape,
              "The body ends in %s, partway through an escape or a soft line break.",
              QUOTE(span_from(entity->body, faults->cut_escape)));
    report_qp_line_breaks(on, faults);
    if (faults->bad_escape.count || faults->cut_escape != NO_OFFSET || faults->padded_soft_break)
        entity->traits |= TRAIT_LOOSE_ENCODING;
    entity->traits |= faults->trailing_wsp.count ? TRAIT_TRAILING_WSP : 0U;
    entity->half_breaks = faults->escaped_half_break.count;
    entity->first_half_break = faults->escaped_half_break.at[0];
}

const struct region *decode_body(const struct subject *on, struct arena *arena) {
    const struct mime_entity *entity = on->entity;
    struct region *region = ARENA_NEW(on->report->arena, struct region);
    struct offset_map *map = ARENA_NEW(on->report->arena, struct offset_map);
    struct buf out = buf_on(arena);
    struct transfer transfer = {entity->body, &out, map, on->report->arena, VECTORS_BEST};
    if (!region || !map)
        return NULL;
    if (entity->encoding == ENCODING_BASE64) {
        struct base64_faults faults;
        if (!base64_transfer(&transfer, PADDING_RESTARTS, &faults))
            return NULL;
        report_base64(on, &faults, out.len);
    } else {
        struct qp_faults faults;
        if (!qp_transfer(&transfer, QP_RFC, &faults))
            return NULL;
        report_qp(on, &faults);
    }
    *region = (struct region){.bytes = buf_span(&out),
                              .outer = entity->region,
                              .outer_offset = entity->body_offset,
                              .kind = REGION_DECODED,
                              .map = offset_map_find,
                              .map_data = map};
    return region;
}

/* With `crlf`, each bare LF counts as CRLF. False if OpenSSL has no MD5. */
static bool md5_of(span bytes, bool crlf, unsigned char *digest) {
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    bool good = context && EVP_DigestInit_ex(context, EVP_md5(), NULL);
    for (size_t at = 0; good && at < bytes.len;) {
        struct line line = crlf ? line_at(bytes, at) : (struct line){bytes, bytes.len};
        good = EVP_DigestUpdate(context, line.text.ptr, line.text.len) &&
               (line.next == at + line.text.len || EVP_DigestUpdate(context, "\r\n", 2));
        at = line.next;
    }
    good = good && EVP_DigestFinal_ex(context, digest, NULL);
    EVP_MD_CTX_free(context);
    return good;
}

static void verify_md5(const struct subject *on, span bytes, bool lf_only, struct arena *scratch) {
    enum { MD5_SIZE = 16, MD5_TEXT_SIZE = 25 };
    const struct mime_entity *entity = on->entity;
    const struct mime_field *field = mime_field(entity, FIELD_CONTENT_MD5);
    span declared = field ? md5_field_digest(field) : NO_SPAN;
    if (!declared.ptr || entity->encoding == ENCODING_UNKNOWN)
        return;
    struct buf expected = buf_on(scratch);
    base64_decode(&expected, declared, PADDING_SKIPPED);
    bool stored_as_lf =
        lf_only && entity->encoding != ENCODING_BASE64 && entity->encoding != ENCODING_BINARY;
    unsigned char digest[MD5_SIZE], text[MD5_TEXT_SIZE];
    if (expected.failed || !md5_of(bytes, stored_as_lf || has_text_lines(entity), digest) ||
        span_eq(buf_span(&expected), span_of(digest, sizeof digest)))
        return;
    EVP_EncodeBlock(text, digest, sizeof digest);
    FAULT(on, MD5_MISMATCH, offset_of(on, declared), "Content-MD5 is %s, but the body's is \"%s\".",
          QUOTE(span_of(declared.ptr, declared.len + 2)), (const char *)text);
}

static const struct region *decoded_region(const struct subject *on, struct arena *scratch) {
    const struct mime_entity *leaf = on->entity;
    /* A multipart that was decoded in search of its delimiters, and had none. */
    if (leaf->inner_region != leaf->region)
        return leaf->inner_region;
    if (is_encoded(leaf))
        return decode_body(on, scratch);
    struct region *slice = ARENA_NEW(on->report->arena, struct region);
    if (slice)
        *slice = region_slice(leaf->region, leaf->body_offset, leaf->body.len);
    return slice;
}

const struct region *mime_decode(struct report *report, const struct mime_tree *tree,
                                 struct mime_entity *leaf, struct arena *scratch) {
    struct subject on = {.report = report, .entity = leaf, .region = leaf->region};
    const struct region *decoded = decoded_region(&on, scratch);
    if (decoded)
        verify_md5(&on, decoded->bytes, tree->lf_only, scratch);
    return decoded;
}

span mime_decoded_bytes(const struct mime_entity *leaf, struct arena *scratch) {
    if (!is_encoded(leaf))
        return leaf->body;
    struct buf out = buf_on(scratch);
    if (leaf->encoding == ENCODING_BASE64)
        base64_decode(&out, leaf->body, PADDING_RESTARTS);
    else
        qp_decode(&out, leaf->body, QP_RFC);
    return buf_span(&out);
}
