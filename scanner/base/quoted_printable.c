/* Quoted-printable (RFC 2045 §6.7). This is the plain form, which takes any text. The vector form
 * leaves to it each block with anything irregular. */
#include "scanner/base/qp_decoder.h"

static inline void emit(struct qp_decoder *decoder, unsigned char octet, size_t length) {
    if (decoder->marks)
        decoder->marks[decoder->at / 64] |= (uint64_t)1 << decoder->at % 64;
    *decoder->out++ = octet;
    decoder->at += length;
}

static size_t break_length(span text, size_t at) {
    if (span_at(text, at) == '\r')
        return span_at(text, at + 1) == '\n' ? 2 : 0;
    return span_at(text, at) == '\n';
}

static void take_wsp(struct qp_decoder *decoder) {
    size_t end = span_skip_wsp(decoder->text, decoder->at);
    if (end < decoder->text.len && !break_length(decoder->text, end)) {
        decoder->literal_until = end;
        return;
    }
    /* The vector form has kept any part of the run that lay in earlier blocks. */
    size_t start = decoder->at;
    for (; start && ascii_is_wsp(decoder->text.ptr[start - 1]); start--, decoder->out--)
        if (decoder->marks)
            decoder->marks[(start - 1) / 64] &= ~((uint64_t)1 << (start - 1) % 64);
    tally_add(&decoder->faults->trailing_wsp, start);
    decoder->at = end;
}

static void give_up_on_crlf(struct qp_decoder *decoder) {
    if (decoder->escaped_cr != NO_OFFSET)
        tally_add(&decoder->faults->escaped_half_break, decoder->escaped_cr);
    decoder->escaped_cr = NO_OFFSET;
}

static void take_escaped_break(struct qp_decoder *decoder, bool is_cr) {
    if (!is_cr && decoder->at == decoder->after_escaped_cr) {
        tally_add(&decoder->faults->escaped_crlf, decoder->escaped_cr);
        decoder->escaped_cr = NO_OFFSET;
        return;
    }
    give_up_on_crlf(decoder);
    if (is_cr) {
        decoder->escaped_cr = decoder->at;
        decoder->after_escaped_cr = decoder->at + 3;
    } else {
        tally_add(&decoder->faults->escaped_half_break, decoder->at);
    }
}

static bool take_hex(struct qp_decoder *decoder) {
    size_t at = decoder->at;
    int octet = hex_pair_value(decoder->text, at + 1);
    if (octet < 0)
        return false;
    if (decoder->text.ptr[at + 1] >= 'a' || decoder->text.ptr[at + 2] >= 'a')
        tally_add(&decoder->faults->lowercase_hex, at);
    if (octet == '\r' || octet == '\n')
        take_escaped_break(decoder, octet == '\r');
    emit(decoder, (unsigned char)octet, 3);
    return true;
}

static bool take_soft_break(struct qp_decoder *decoder) {
    span text = decoder->text;
    size_t at = decoder->at;
    bool exact = decoder->style == QP_CHROMIUM;
    size_t end = exact ? at + 1 : span_skip_wsp(text, at + 1), length = break_length(text, end);
    if (decoder->style == QP_LOOSE && !length)
        length = span_at(text, end) == '\r';
    if (exact ? length != 2 : !length && end < text.len)
        return false;
    if (!length)
        decoder->faults->cut_escape = at;
    if (end > at + 1) {
        decoder->faults->padded_soft_break = true;
        tally_add(&decoder->faults->trailing_wsp, at + 1);
    }
    decoder->at = end + length;
    if (decoder->after_escaped_cr == at)
        decoder->after_escaped_cr = decoder->at;
    return true;
}

static void take_as_python(struct qp_decoder *decoder) {
    unsigned char next = span_at(decoder->text, decoder->at + 1);
    if (ascii_is_break(next) || decoder->at + 1 == decoder->text.len)
        decoder->at = size_min(size_add(span_find_byte(decoder->text, decoder->at, '\n'), 1),
                               decoder->text.len);
    else
        emit(decoder, '=', next == '=' ? 2 : 1);
}

static void take_equals(struct qp_decoder *decoder) {
    if (take_hex(decoder))
        return;
    if (decoder->style == QP_PYTHON) {
        take_as_python(decoder);
        return;
    }
    if (take_soft_break(decoder))
        return;
    if (decoder->text.len - decoder->at <= 2)
        decoder->faults->cut_escape = size_min(decoder->faults->cut_escape, decoder->at);
    else
        tally_add(&decoder->faults->bad_escape, decoder->at);
    decoder->literal_until = decoder->at + (decoder->style == QP_CHROMIUM ? 3 : 1);
}

static void take_literal(struct qp_decoder *decoder, unsigned char c) {
    size_t at = decoder->at;
    if (c == '\n')
        tally_add(&decoder->faults->hard_break, at);
    else if ((c < ' ' && c != '\t' && c != '\r') || c > '~')
        tally_add(&decoder->faults->illegal_octet, at);
    emit(decoder, c, 1);
}

/* Decodes all that starts before `end`. */
static void decode_plainly(struct qp_decoder *decoder, size_t end) {
    while (decoder->at < end) {
        unsigned char c = decoder->text.ptr[decoder->at];
        bool literal = decoder->at < decoder->literal_until;
        if (c == '=' && !literal)
            take_equals(decoder);
        else if (ascii_is_wsp(c) && !literal && decoder->style == QP_RFC)
            take_wsp(decoder);
        else
            take_literal(decoder, c);
    }
}

#if HAVE_AVX2
static void decode_in_blocks(struct qp_decoder *decoder, bool wide) {
    while (decoder->at < decoder->text.len) {
        size_t base = decoder->at - decoder->at % QP_BLOCK;
        /* The vector form knows nothing of what the plain form remembers. */
        if (decoder->at >= decoder->literal_until && decoder->at != decoder->after_escaped_cr) {
            give_up_on_crlf(decoder);
            base = qp_decode_blocks(decoder, wide);
        }
        decode_plainly(decoder, size_min(base + QP_BLOCK, decoder->text.len));
    }
}
#endif

bool qp_transfer(const struct transfer *transfer, enum qp_style style, struct qp_faults *faults) {
    span text = transfer->text;
    struct offset_map *map = transfer->map;
    *faults = (struct qp_faults){.cut_escape = NO_OFFSET};
    unsigned char *out = buf_reserve(transfer->out, size_add(text.len, QP_BLOCK));
    if (!out || (map && !offset_map_start(map, transfer->map_arena, text.len)))
        return false;
    struct qp_decoder decoder = {.text = text,
                                 .style = style,
                                 .out = out,
                                 .marks = map ? map->marks : NULL,
                                 .faults = faults,
                                 .escaped_cr = NO_OFFSET,
                                 .after_escaped_cr = NO_OFFSET};
#if HAVE_AVX2
    if (transfer->vectors != VECTORS_NONE && cpu_has_avx2())
        decode_in_blocks(&decoder, transfer->vectors == VECTORS_BEST && cpu_has_avx512());
#endif
    decode_plainly(&decoder, text.len);
    give_up_on_crlf(&decoder);
    if (map)
        offset_map_finish(map);
    transfer->out->len += (size_t)(decoder.out - out);
    return true;
}
