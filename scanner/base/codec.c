#include "scanner/base/codec.h"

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
