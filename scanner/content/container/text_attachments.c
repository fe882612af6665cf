/* Files inside plain text, which mail programs show as attachments: uuencode, yEnc and BinHex. An
 * armoured PGP message is recognised and not read. */
#include "scanner/base/codec.h"
#include "scanner/base/loose_line.h"
#include "scanner/base/uuencode.h"
#include "scanner/content/container.h"
#include "scanner/content/container/readers.h"

static bool take_mode(span *heading) {
    *heading = span_trim_start(*heading);
    size_t digits = 0;
    while (ascii_is_digit(span_at(*heading, digits)))
        digits++;
    *heading = span_from(*heading, digits);
    return digits;
}

static bool has_full_line(span lines) {
    enum { FULL_LENGTH = 61 };
    while (lines.len) {
        span line = loose_cut_line(&lines);
        if (line.len >= FULL_LENGTH && line.ptr[0] == 'M' && uu_is_line(line))
            return true;
    }
    return false;
}

/* Each decoder is given the rest of the opening line, and moves `*rest` past what it decodes. It
 * gives the file's name, or an absent span if this was only prose. */
static span decode_uu(span heading, span *rest, struct buf *out) {
    if (!take_mode(&heading))
        return NO_SPAN;
    span first = *rest;
    struct uu_extent extent = uu_decode(out, *rest);
    /* Decoders forgive any line, so it need not begin well. */
    if (!uu_is_line(loose_cut_line(&first)) && !(extent.closed && out->len) &&
        !has_full_line(span_sub(*rest, 0, extent.length)))
        return NO_SPAN;
    *rest = span_from(*rest, extent.length);
    return span_trim(heading);
}

static span decode_uu_base64(span heading, span *rest, struct buf *out) {
    if (!take_mode(&heading))
        return NO_SPAN;
    span data = span_sub(*rest, 0, loose_find_line(*rest, 0, SPAN("====")));
    base64_decode(out, data, PADDING_RESTARTS);
    *rest = span_from(*rest, data.len);
    return span_trim(heading);
}

static span decode_yenc(span heading, span *rest, struct buf *out) {
    size_t name_at = span_find(heading, 0, SPAN(" name="));
    if (name_at == NO_OFFSET)
        return NO_SPAN;
    for (span line; rest->len && !span_starts(line = loose_cut_line(rest), SPAN("=yend"));)
        for (size_t i = span_starts(line, SPAN("=ypart")) ? line.len : 0; i < line.len; i++) {
            unsigned byte = line.ptr[i] == '=' ? span_at(line, ++i) - 64U : line.ptr[i];
            buf_add_byte(out, (unsigned char)(byte - 42));
        }
    return span_trim(span_from(heading, name_at + strlen(" name=")));
}

/* Expands runs (RFC 1741 appendix A) only as far as the budget could pay for them. */
static void add_binhex_byte(struct buf *out, unsigned char byte, bool *in_run) {
    enum { RUN = 0x90, LONGEST_HEADER = 512 };
    size_t most = size_add(out->arena->budget->unpacked_left, LONGEST_HEADER);
    if (*in_run && byte && out->len) {
        for (; byte > 1 && out->len < most; byte--)
            buf_add_byte(out, out->ptr[out->len - 1]);
        *in_run = false;
    } else if (*in_run || byte != RUN) {
        buf_add_byte(out, *in_run ? RUN : byte);
        *in_run = false;
    } else {
        *in_run = true;
    }
}

/* Keeps the data fork. */
static span decode_binhex(span, span *rest, struct buf *out) {
    static const span alphabet =
        SPAN_INIT("!\"#$%&'()*+,-012345689@ABCDEFGHIJKLMNPQRSTUVXYZ[`abcdefhijklmpqr");
    enum { AFTER_NAME = 21, DATA_LENGTH = 11 };
    span_cut(rest, ':');
    span text = span_cut(rest, ':');
    bool in_run = false;
    uint32_t bits = 0, count = 0;
    unsigned char places[256] = {0}; /* in the alphabet, from 1 */
    for (size_t i = 0; i < alphabet.len; i++)
        places[alphabet.ptr[i]] = (unsigned char)(i + 1);
    for (size_t i = 0; i < text.len; i++) {
        unsigned place = places[text.ptr[i]];
        if (!place && ascii_is_space(text.ptr[i]))
            continue;
        if (!place)
            break;
        bits = bits << 6 | (place - 1);
        if ((count += 6) >= 8)
            add_binhex_byte(out, (unsigned char)(bits >> (count -= 8)), &in_run);
    }
    span file = buf_span(out), name = span_sub(file, 1, span_at(file, 0));
    span data =
        span_sub(file, 1 + name.len + AFTER_NAME, span_be32(file, 1 + name.len + DATA_LENGTH));
    if (file.len < 1 + name.len + AFTER_NAME)
        return NO_SPAN;
    name = arena_copy(out->arena, name);
    memmove(out->ptr, data.ptr, data.len);
    out->len = data.len;
    return name;
}

static const struct encoding {
    span opening;
    const char *name;
    span (*decode)(span heading, span *rest, struct buf *out);
    bool says_begin; /* in its opening */
} encodings[] = {
    {SPAN_INIT("begin "), "uuencode", decode_uu, true},
    {SPAN_INIT("begin-base64 "), "uuencode", decode_uu_base64, true},
    {SPAN_INIT("=ybegin "), "yenc", decode_yenc, true},
    {SPAN_INIT("(This file must be converted with BinHex"), "binhex", decode_binhex, false},
};

static void decode_all(const struct analysis *analysis, const struct encoding *encoding) {
    struct unpacker unpacker = unpacker_on(analysis, encoding->name);
    span text = analysis_bytes(analysis);
    for (size_t at = 0; (at = loose_find_line(text, at, encoding->opening)) != NO_OFFSET &&
                        unpack_continues(&unpacker);) {
        span rest = span_from(text, at + encoding->opening.len);
        struct buf content = buf_on(analysis->arena);
        span name = encoding->decode(loose_cut_line(&rest), &rest, &content);
        if (name.ptr && unpack_charge(&unpacker, content.len))
            unpack_child(&unpacker, (struct child){.origin = encoding->name,
                                                   .bytes = buf_span(&content),
                                                   .offset = at,
                                                   .filename = member_name(analysis->arena, name),
                                                   .steps = span_cstr(encoding->name)});
        buf_free(&content);
        at = text.len - rest.len;
    }
}

bool text_may_hold_attachment(span text) {
    for (size_t i = 0; i < COUNT_OF(encodings); i++)
        if (loose_find_line(text, 0, encodings[i].opening) != NO_OFFSET)
            return true;
    return false;
}

void text_attachments_open(const struct analysis *analysis) {
    span text = analysis_bytes(analysis);
    /* One search stands in for four. */
    bool begins = span_icontains(text, SPAN("begin"));
    for (size_t i = 0; i < COUNT_OF(encodings); i++)
        if (begins || !encodings[i].says_begin)
            decode_all(analysis, &encodings[i]);
    size_t at = begins ? loose_find_line(text, 0, SPAN("-----BEGIN PGP MESSAGE")) : NO_OFFSET;
    /* Early programs gave a detached signature this armour too. */
    if (at != NO_OFFSET &&
        !span_eq(analysis->document.part->declared_type, SPAN("application/pgp-signature")))
        report_gap(analysis->report, GAP_ENCRYPTED, "pgp", analysis_site(analysis, at),
                   "This text holds an encrypted PGP message.");
}
