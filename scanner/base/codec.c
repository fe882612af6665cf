#include "scanner/base/codec.h"

#include "scanner/base/loose_line.h"
#include "scanner/base/simd.h"
#include "scanner/base/transfer.h"

void base64_decode(struct buf *out, span text, enum base64_padding padding) {
    struct base64_faults ignored;
    base64_transfer(&(struct transfer){.text = text, .out = out}, padding, &ignored);
}

void qp_decode(struct buf *out, span text, enum qp_style style) {
    struct qp_faults ignored;
    qp_transfer(&(struct transfer){.text = text, .out = out}, style, &ignored);
}

void percent_decode(struct buf *out, span text) {
    for (size_t at = 0; at < text.len;) {
        size_t escape = span_skip_to(text, at, '%', '%', '%', '%');
        buf_add(out, span_between(text, at, escape));
        if (escape == text.len)
            break;
        int octet = hex_pair_value(text, escape + 1);
        buf_add_byte(out, octet < 0 ? '%' : (unsigned char)octet);
        at = escape + (octet < 0 ? 1 : 3);
    }
}

span percent_decoded(struct arena *arena, span text) {
    if (span_find_byte(text, 0, '%') == NO_OFFSET)
        return text;
    struct buf decoded = buf_on(arena);
    percent_decode(&decoded, text);
    return buf_span(&decoded);
}

/* Four of them, the first highest. One that is not there is a space that transport has stripped. */
static inline uint32_t uu_characters(span line, size_t at) {
    unsigned char padded[4] = {' ', ' ', ' ', ' '};
    if (at + sizeof padded <= line.len)
        return span_be32(line, at);
    for (size_t i = 0; at + i < line.len; i++)
        padded[i] = line.ptr[at + i];
    return span_be32(span_of(padded, sizeof padded), 0);
}

static void uu_decode_line(struct buf *out, span line) {
    size_t length = (uu_characters(line, 0) >> 24 ^ ' ') & 0x3f;
    unsigned char *room = buf_reserve(out, length + 2);
    if (!room)
        return;
    for (size_t made = 0, at = 1; made < length; made += 3, at += 4) {
        uint32_t values = (uu_characters(line, at) ^ 0x20202020) & 0x3f3f3f3f;
        uint32_t pairs = (values >> 2 & 0x0fc00fc0) | (values & 0x003f003f);
        uint32_t group = pairs >> 16 << 12 | (pairs & 0xfff);
        room[made] = (unsigned char)(group >> 16);
        room[made + 1] = (unsigned char)(group >> 8);
        room[made + 2] = (unsigned char)group;
    }
    out->len += length;
}

size_t uu_decode(struct buf *out, span text) {
    size_t at = 0;
    while (at < text.len) {
        size_t next = at;
        span line = loose_line(text, &next);
        if (span_ieq(span_trim(line), SPAN("end")))
            return next;
        /* The first character gives the length, so it is never a lower-case letter. */
        if (line.len && (line.ptr[0] < ' ' || line.ptr[0] > '`'))
            break;
        uu_decode_line(out, line);
        at = next;
    }
    return at;
}
