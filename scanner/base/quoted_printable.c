/* Quoted-printable (RFC 2045 §6.7), 32 bytes of text at a time. The vector form works out every
 * escape of a block at once and then squeezes out the spent bytes, so its speed does not depend
 * on how many there are. It leaves a block with anything irregular to the plain form. */
#include "scanner/base/avx2.h"
#include "scanner/base/transfer.h"

/* The vector form reads this far past a block: an escape may start at its last byte. */
enum { BLOCK = 32, LOOKAHEAD = 2 };

struct decoder {
    span text;
    enum qp_style style;
    size_t at;
    unsigned char *out;
    uint64_t *marks; /* of the offset map, or NULL */
    struct qp_faults *faults;
    size_t literal_until;    /* bytes before this are known to stand for themselves */
    size_t escaped_cr;       /* the latest "=0D" */
    size_t after_escaped_cr; /* where an "=0A" would complete an escaped CRLF */
};

static inline void emit(struct decoder *decoder, unsigned char octet, size_t length) {
    if (decoder->marks)
        decoder->marks[decoder->at / 64] |= (uint64_t)1 << decoder->at % 64;
    *decoder->out++ = octet;
    decoder->at += length;
}

static size_t skip_wsp(span text, size_t at) {
    while (ascii_is_wsp(span_at(text, at)))
        at++;
    return at;
}

static size_t break_length(span text, size_t at) {
    if (span_at(text, at) == '\r')
        return span_at(text, at + 1) == '\n' ? 2 : 0;
    return span_at(text, at) == '\n';
}

static void take_wsp(struct decoder *decoder) {
    size_t end = skip_wsp(decoder->text, decoder->at);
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

static bool take_hex(struct decoder *decoder) {
    size_t at = decoder->at;
    int octet = hex_pair_value(decoder->text, at + 1);
    if (octet < 0)
        return false;
    if (decoder->text.ptr[at + 1] >= 'a' || decoder->text.ptr[at + 2] >= 'a')
        tally_add(&decoder->faults->lowercase_hex, at);
    decoder->faults->escaped_break |= octet == '\r' || octet == '\n';
    if (octet == '\r') {
        decoder->escaped_cr = at;
        decoder->after_escaped_cr = at + 3;
    } else if (octet == '\n' && at == decoder->after_escaped_cr) {
        tally_add(&decoder->faults->escaped_crlf, decoder->escaped_cr);
    }
    emit(decoder, (unsigned char)octet, 3);
    return true;
}

static bool take_soft_break(struct decoder *decoder) {
    span text = decoder->text;
    size_t at = decoder->at;
    bool exact = decoder->style == QP_CHROMIUM;
    size_t end = exact ? at + 1 : skip_wsp(text, at + 1), length = break_length(text, end);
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

static void take_equals(struct decoder *decoder) {
    if (take_hex(decoder) || take_soft_break(decoder))
        return;
    if (decoder->text.len - decoder->at <= 2)
        decoder->faults->cut_escape = size_min(decoder->faults->cut_escape, decoder->at);
    else
        tally_add(&decoder->faults->bad_escape, decoder->at);
    decoder->literal_until = decoder->at + (decoder->style == QP_CHROMIUM ? 3 : 1);
}

static void take_literal(struct decoder *decoder, unsigned char c) {
    size_t at = decoder->at;
    if (c == '\n')
        tally_add(&decoder->faults->hard_break, at);
    else if ((c < ' ' && c != '\t' && c != '\r') || c > '~')
        tally_add(&decoder->faults->illegal_octet, at);
    emit(decoder, c, 1);
}

/* Decodes all that starts before `end`. */
static void decode_plainly(struct decoder *decoder, size_t end) {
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
/* For each mask of eight bytes to keep, the shuffle that moves them to the front. */
#define BITS_IN(m) ((((m)*0x08040201U) >> 3 & 0x11111111U) % 15)
#define MOVE(m, i) ((uint64_t)((m) >> (i)&1) * (i) << 8 * BITS_IN((m) & ((1U << (i)) - 1)))
#define SQUEEZE(m)                                                                                 \
    (MOVE(m, 1) | MOVE(m, 2) | MOVE(m, 3) | MOVE(m, 4) | MOVE(m, 5) | MOVE(m, 6) | MOVE(m, 7))
static const uint64_t SQUEEZES[256] = {FOR_EACH_BYTE(SQUEEZE)};

TARGET_AVX2 static inline unsigned char *store_kept_8(unsigned char *out, __m128i bytes,
                                                      uint8_t keep) {
    __m128i order = _mm_loadl_epi64((const __m128i *)(const void *)&SQUEEZES[keep]);
    _mm_storel_epi64((__m128i *)(void *)out, _mm_shuffle_epi8(bytes, order));
    return out + __builtin_popcount(keep);
}

TARGET_AVX2 static inline unsigned char *store_kept(unsigned char *out, __m256i bytes,
                                                    uint32_t keep) {
    __m128i low = _mm256_castsi256_si128(bytes), high = _mm256_extracti128_si256(bytes, 1);
    out = store_kept_8(out, low, (uint8_t)keep);
    out = store_kept_8(out, _mm_unpackhi_epi64(low, low), (uint8_t)(keep >> 8));
    out = store_kept_8(out, high, (uint8_t)(keep >> 16));
    return store_kept_8(out, _mm_unpackhi_epi64(high, high), (uint8_t)(keep >> 24));
}

/* The value of each hex digit of either case, and more than 15 for any other byte. */
TARGET_AVX2 static inline __m256i hex_values(__m256i bytes) {
    __m256i digit = _mm256_add_epi8(bytes, _mm256_set1_epi8((char)(0xff - '9')));
    digit = _mm256_sub_epi8(_mm256_subs_epu8(digit, _mm256_set1_epi8(6)), _mm256_set1_epi8(-16));
    __m256i upper = _mm256_andnot_si256(_mm256_set1_epi8(0x20), bytes);
    __m256i letter = _mm256_sub_epi8(upper, _mm256_set1_epi8('A'));
    return _mm256_min_epu8(digit, _mm256_adds_epu8(letter, _mm256_set1_epi8(10)));
}

struct block {
    __m256i octets; /* the text, with each "=" replaced by its escape's value */
    uint32_t escapes, soft_crlf, soft_lf; /* each at its "=" */
    uint32_t lowercase, illegal;
    uint32_t lf;        /* literal or escaped */
    uint32_t irregular; /* trailing WSP, a bad escape, or an escaped CR */
};

TARGET_AVX2 static inline struct block read_block(const unsigned char *in) {
    __m256i text = simd_load(in), next = simd_load(in + 1), third = simd_load(in + 2);
    __m256i high = hex_values(next), low = hex_values(third), equals = simd_is(text, '=');
    __m256i is_hex = simd_is(_mm256_subs_epu8(_mm256_or_si256(high, low), _mm256_set1_epi8(15)), 0);
    __m256i escapes = _mm256_and_si256(equals, is_hex);
    __m256i shifted = _mm256_slli_epi16(_mm256_and_si256(high, escapes), 4);
    __m256i octets = _mm256_blendv_epi8(text, _mm256_or_si256(shifted, low), escapes);

    __m256i crlf_next = _mm256_and_si256(simd_is(next, '\r'), simd_is(third, '\n'));
    __m256i lf_next = simd_is(next, '\n'), wsp = simd_is_wsp(text);
    __m256i break_next = _mm256_or_si256(crlf_next, lf_next);
    uint32_t trailing = simd_mask(_mm256_and_si256(wsp, break_next));
    __m256i is_lf = simd_is(octets, '\n'), is_cr = simd_is(octets, '\r');
    __m256i is_break = _mm256_or_si256(is_lf, is_cr);
    __m256i printable =
        _mm256_cmpgt_epi8(_mm256_add_epi8(text, _mm256_set1_epi8(1)), _mm256_set1_epi8(' '));
    __m256i small = _mm256_cmpgt_epi8(_mm256_max_epu8(next, third), _mm256_set1_epi8('F'));

    struct block block = {
        .octets = octets,
        .escapes = simd_mask(escapes),
        .soft_crlf = simd_mask(_mm256_and_si256(equals, crlf_next)),
        .soft_lf = simd_mask(_mm256_and_si256(equals, lf_next)),
        .illegal = ~simd_mask(_mm256_or_si256(_mm256_or_si256(printable, wsp), is_break)),
        .lf = simd_mask(is_lf),
    };
    block.lowercase = block.escapes & simd_mask(small);
    block.irregular = trailing | (block.escapes & simd_mask(is_cr)) |
                      (simd_mask(equals) & ~(block.escapes | block.soft_crlf | block.soft_lf));
    return block;
}

/* Decodes whole blocks from `base` while they are regular, and returns the first that is not. */
TARGET_AVX2 static size_t decode_regular(struct decoder *decoder, size_t base) {
    span text = decoder->text;
    struct qp_faults *faults = decoder->faults;
    unsigned char *out = decoder->out;
    uint64_t *marks = decoder->marks;
    uint32_t lf_is_irregular = decoder->style == QP_CHROMIUM ? UINT32_MAX : 0, escaped_lf = 0;
    uint64_t spent = ((uint64_t)1 << (decoder->at - base)) - 1;
    for (; text.len - base >= BLOCK + LOOKAHEAD; base += BLOCK, spent >>= BLOCK) {
        struct block block = read_block(text.ptr + base);
        if ((block.irregular | (block.soft_lf & lf_is_irregular)) & ~spent)
            break;
        uint64_t fresh = ~spent;
        spent |= (block.escapes & fresh) * 6 | (block.soft_crlf & fresh) * 7 |
                 (block.soft_lf & fresh) * 3;
        uint32_t keep = ~(uint32_t)spent;
        out = store_kept(out, block.octets, keep);
        if (marks)
            marks[base / 64] |= (uint64_t)keep << base % 64;
        tally_add_mask(&faults->hard_break, base, block.lf & keep & ~block.escapes);
        escaped_lf |= block.lf & keep & block.escapes;
        if (block.lowercase | block.illegal) {
            tally_add_mask(&faults->lowercase_hex, base, block.lowercase & keep);
            tally_add_mask(&faults->illegal_octet, base, block.illegal & keep);
        }
    }
    faults->escaped_break |= escaped_lf != 0;
    decoder->out = out;
    decoder->at = base + (size_t)__builtin_ctzll(~spent);
    return base;
}

static void decode_avx2(struct decoder *decoder) {
    while (decoder->at < decoder->text.len) {
        size_t base = decoder->at - decoder->at % BLOCK;
        /* The vector form knows nothing of what the plain form remembers. */
        if (decoder->at >= decoder->literal_until && decoder->at != decoder->after_escaped_cr)
            base = decode_regular(decoder, base);
        decode_plainly(decoder, size_min(base + BLOCK, decoder->text.len));
    }
}
#endif

bool qp_transfer(const struct transfer *transfer, enum qp_style style, struct qp_faults *faults) {
    span text = transfer->text;
    struct offset_map *map = transfer->map;
    *faults = (struct qp_faults){.cut_escape = NO_OFFSET};
    unsigned char *out = buf_reserve(transfer->out, size_add(text.len, BLOCK));
    if (!out || (map && !offset_map_start(map, transfer->map_arena, text.len)))
        return false;
    struct decoder decoder = {.text = text,
                              .style = style,
                              .out = out,
                              .marks = map ? map->marks : NULL,
                              .faults = faults,
                              .after_escaped_cr = NO_OFFSET};
#if HAVE_AVX2
    if (!transfer->portable && cpu_has_avx2())
        decode_avx2(&decoder);
#endif
    decode_plainly(&decoder, text.len);
    if (map)
        offset_map_finish(map);
    transfer->out->len += (size_t)(decoder.out - out);
    return true;
}
