/* Quoted-printable (RFC 2045 §6.7), 64 bytes of text at a time. The vector form works out every
 * escape of a block at once and then squeezes out the spent bytes, so its speed does not depend
 * on how many there are. It leaves a block with anything irregular to the plain form. */
#include "scanner/base/avx2.h"
#include "scanner/base/transfer.h"

/* The vector form reads this far past a block: an escape may start at its last byte. */
enum { BLOCK = 64, LOOKAHEAD = 2 };

struct decoder {
    span text;
    enum qp_style style;
    size_t at;
    unsigned char *out;
    uint64_t *marks; /* of the offset map, or NULL */
    struct qp_faults *faults;
    size_t literal_until;    /* bytes before this are known to stand for themselves */
    size_t escaped_cr;       /* the latest "=0D" while it may yet be half of a CRLF, or NO_OFFSET */
    size_t after_escaped_cr; /* where an "=0A" would complete an escaped CRLF */
};

static inline void emit(struct decoder *decoder, unsigned char octet, size_t length) {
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

static void take_wsp(struct decoder *decoder) {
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

static void give_up_on_crlf(struct decoder *decoder) {
    if (decoder->escaped_cr != NO_OFFSET)
        tally_add(&decoder->faults->escaped_half_break, decoder->escaped_cr);
    decoder->escaped_cr = NO_OFFSET;
}

static void take_escaped_break(struct decoder *decoder, bool is_cr) {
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

static bool take_hex(struct decoder *decoder) {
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

static bool take_soft_break(struct decoder *decoder) {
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

static void take_as_python(struct decoder *decoder) {
    unsigned char next = span_at(decoder->text, decoder->at + 1);
    if (ascii_is_break(next) || decoder->at + 1 == decoder->text.len)
        decoder->at = size_min(size_add(span_find_byte(decoder->text, decoder->at, '\n'), 1),
                               decoder->text.len);
    else
        emit(decoder, '=', next == '=' ? 2 : 1);
}

static void take_equals(struct decoder *decoder) {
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
/* A bit for each byte of a block. */
struct classes {
    uint64_t equals, soft; /* the second are among the first */
    uint64_t lf;           /* literal or escaped, and at a soft line break that has no CR */
    uint64_t faulty;       /* an escape in lower case, or an illegal octet */
    /* It has what only the plain form can take: an "=" that starts neither an escape nor a soft
     * line break, WSP before a line break, or an escaped CR. */
    bool irregular;
};

/* `octets` gets the block with each "=" replaced by its escape's value. Unless it is `thorough`, it
 * may give what is faulty as irregular. */
typedef struct classes classify_fn(const unsigned char *in, unsigned char *octets, bool thorough);
typedef void squeeze_fn(unsigned char *out, const unsigned char *octets, uint64_t keep);

/* Decodes whole blocks from `base` while they are regular, and returns the first that is not. */
static inline __attribute__((always_inline)) size_t decode_regular(struct decoder *decoder,
                                                                   size_t base, bool thorough,
                                                                   classify_fn *classify,
                                                                   squeeze_fn *squeeze) {
    span text = decoder->text;
    struct qp_faults *faults = decoder->faults;
    unsigned char *out = decoder->out, octets[BLOCK];
    uint64_t *marks = decoder->marks;
    uint64_t needs_crlf = decoder->style == QP_CHROMIUM ? UINT64_MAX : 0;
    uint64_t spent = ((uint64_t)1 << (decoder->at - base)) - 1;
    for (size_t end = text.len - size_min(text.len, BLOCK + LOOKAHEAD - 1); base < end;
         base += BLOCK) {
        prefetch_ahead(text.ptr + base);
        prefetch_ahead(out);
        struct classes is = classify(text.ptr + base, octets, thorough);
        uint64_t without_cr = is.soft & is.lf;
        if (is.irregular || without_cr & needs_crlf)
            break;
        uint64_t two_long = is.equals & ~spent, three_long = two_long & ~without_cr;
        uint64_t keep = ~(spent | is.soft | two_long << 1 | three_long << 2);
        spent = two_long >> 63 | three_long >> 62;
        squeeze(out, octets, keep);
        out += __builtin_popcountll(keep);
        if (marks)
            marks[base / BLOCK] |= keep;
        tally_add_mask(&faults->hard_break, base, is.lf & keep & ~is.equals);
        tally_add_mask(&faults->escaped_half_break, base, is.lf & keep & is.equals);
        if (is.faulty) {
            tally_add_mask(&faults->lowercase_hex, base, is.faulty & keep & is.equals);
            tally_add_mask(&faults->illegal_octet, base, is.faulty & keep & ~is.equals);
        }
    }
    decoder->out = out;
    decoder->at = base + (size_t)__builtin_ctzll(~spent);
    return base;
}

/* For each mask of eight bytes to keep, the shuffle that moves them to the front: from the first
 * half of sixteen, and from the second. A load takes two entries, and the second is not used. */
#define BITS_IN(m) ((((m) * 0x08040201U) >> 3 & 0x11111111U) % 15)
#define MOVE(m, i) ((uint64_t)((m) >> (i) & 1) * (i) << 8 * BITS_IN((m) & ((1U << (i)) - 1)))
#define SQUEEZE(m)                                                                                 \
    (MOVE(m, 1) | MOVE(m, 2) | MOVE(m, 3) | MOVE(m, 4) | MOVE(m, 5) | MOVE(m, 6) | MOVE(m, 7))
#define SQUEEZE_SECOND(m) (SQUEEZE(m) | 0x0808080808080808)
static const uint64_t SQUEEZES[2][256 + 1] = {{FOR_EACH_BYTE(SQUEEZE)},
                                              {FOR_EACH_BYTE(SQUEEZE_SECOND)}};

TARGET_AVX2 static inline void squeeze_avx2(unsigned char *out, const unsigned char *octets,
                                            uint64_t keep) {
#pragma GCC unroll 8
    for (size_t i = 0; i < BLOCK / 8; i++) {
        uint64_t kept = keep >> 8 * i & 0xff;
        __m128i order = _mm_loadu_si128((const void *)&SQUEEZES[i % 2][kept]);
        __m128i sixteen = _mm_loadu_si128((const void *)(octets + i / 2 * 16));
        _mm_storeu_si64(out, _mm_shuffle_epi8(sixteen, order));
        out += __builtin_popcountll(kept);
    }
}

/* The distance from "@" gives each capital hex digit a low nibble of its own. */
#define BY_DIGIT(f)                                                                                \
    SIMD_TABLE(f(0), f(10), f(11), f(12), f(13), f(14), f(15), f(9), f(8), f(7), f(6), f(5), f(4), \
               f(3), f(2), f(1))
#define DIGIT(value) (char)((value) < 10 ? '0' + (value) : 'A' - 10 + (value))
#define ONES(value) (value)
#define SIXTEENS(value) (char)((value) * 16)

TARGET_AVX2 static inline __m256i digit_lookup(__m256i table, __m256i bytes) {
    return _mm256_shuffle_epi8(table,
                               _mm256_abs_epi8(_mm256_sub_epi8(bytes, _mm256_set1_epi8('@'))));
}

TARGET_AVX2 static inline __m256i is_digit(__m256i bytes) {
    return _mm256_cmpeq_epi8(digit_lookup(BY_DIGIT(DIGIT), bytes), bytes);
}

TARGET_AVX2 static inline __m256i is_small(__m256i bytes) {
    return _mm256_cmpgt_epi8(bytes, _mm256_set1_epi8('a' - 1));
}

TARGET_AVX2 static inline __m256i capitals(__m256i bytes) {
    return bytes ^ (is_small(bytes) & _mm256_set1_epi8(0x20));
}

/* Gives what is irregular. */
TARGET_AVX2 static inline __m256i classify_half(struct classes *is, const unsigned char *in,
                                                unsigned char *out, unsigned at, bool thorough) {
    __m256i text = simd_load(in + at), next = simd_load(in + at + 1),
            third = simd_load(in + at + 2);
    __m256i high = thorough ? capitals(next) : next, low = thorough ? capitals(third) : third;
    __m256i equals = simd_is(text, '=');
    __m256i values = digit_lookup(BY_DIGIT(SIXTEENS), high) | digit_lookup(BY_DIGIT(ONES), low);
    __m256i octets = _mm256_blendv_epi8(text, values, equals);
    __m256i cr = simd_is(octets, '\r'), lf = simd_is(octets, '\n');
    __m256i before_digits = _mm256_andnot_si256(cr, is_digit(high) & is_digit(low));
    __m256i before_lf = simd_is(next, '\n');
    __m256i before_break = before_lf | (simd_is(next, '\r') & simd_is(third, '\n'));
    __m256i illegal = simd_is_unusual(text);
    __m256i irregular = _mm256_blendv_epi8(_mm256_andnot_si256(before_digits, equals),
                                           simd_is_wsp(text), before_break);
    _mm256_storeu_si256((void *)(out + at), octets);
    is->equals |= (uint64_t)simd_mask(equals) << at;
    is->soft |= (uint64_t)simd_mask(equals & before_break) << at;
    is->lf |= (uint64_t)simd_mask(lf | (equals & before_lf)) << at;
    if (!thorough)
        return irregular | illegal;
    is->faulty |= (uint64_t)simd_mask(illegal | (equals & (is_small(next) | is_small(third))))
                  << at;
    return irregular;
}

TARGET_AVX2 static inline struct classes classify_avx2(const unsigned char *in,
                                                       unsigned char *octets, bool thorough) {
    struct classes is = {0};
    __m256i first = classify_half(&is, in, octets, 0, thorough);
    __m256i second = classify_half(&is, in, octets, BLOCK / 2, thorough);
    is.irregular = simd_mask(first | second);
    return is;
}

/* Most text has no faults, and is spared the search for them until it has shown one. */
TARGET_AVX2 __attribute__((flatten)) static size_t decode_avx2(struct decoder *decoder,
                                                               size_t base) {
    return decoder->faults->lowercase_hex.count || decoder->faults->illegal_octet.count
               ? decode_regular(decoder, base, true, classify_avx2, squeeze_avx2)
               : decode_regular(decoder, base, false, classify_avx2, squeeze_avx2);
}

/* What each ASCII byte is, with a hex digit's value in the low half. */
enum { IS_HEX = 0x80, IS_SMALL = 0x40, IS_WSP = 0x20, IS_ILLEGAL = 0x10 };
#define KIND(c)                                                                                    \
    (unsigned char)((c) >= '0' && (c) <= '9'    ? IS_HEX | ((c) - '0')                             \
                    : (c) >= 'A' && (c) <= 'F'  ? IS_HEX | ((c) - 'A' + 10)                        \
                    : (c) >= 'a' && (c) <= 'f'  ? IS_HEX | IS_SMALL | ((c) - 'a' + 10)             \
                    : (c) == ' ' || (c) == '\t' ? IS_WSP                                           \
                    : (c) == '\r' || (c) == '\n' || ((c) > ' ' && (c) < 127) ? 0                   \
                                                                             : IS_ILLEGAL)
static const unsigned char KINDS[128] = {FOR_64_BYTES(KIND, 0), FOR_64_BYTES(KIND, 64)};

TARGET_AVX512 static inline __m512i kinds_of(__m512i bytes) {
    __m512i ascii = _mm512_min_epu8(bytes, _mm512_set1_epi8(127));
    return _mm512_permutex2var_epi8(_mm512_loadu_si512(KINDS), ascii,
                                    _mm512_loadu_si512(KINDS + 64));
}

TARGET_AVX512 static inline struct classes classify_avx512(const unsigned char *in,
                                                           unsigned char *out, bool) {
    enum { FIRST_CHOOSES = 0xca };
    __m512i text = _mm512_loadu_si512(in), next = _mm512_loadu_si512(in + 1),
            third = _mm512_loadu_si512(in + 2);
    __m512i kind = kinds_of(text), high = kinds_of(next), low = kinds_of(third);
    uint64_t equals = wide_is(text, '=');
    uint64_t escapes =
        _mm512_mask_test_epi8_mask(equals, high & low, _mm512_set1_epi8((char)IS_HEX));
    __m512i values = _mm512_ternarylogic_epi32(_mm512_set1_epi8(15), low,
                                               _mm512_slli_epi16(high, 4), FIRST_CHOOSES);
    __m512i octets = _mm512_mask_mov_epi8(text, escapes, values);
    _mm512_storeu_si512(out, octets);
    uint64_t before_crlf =
        wide_is((next ^ _mm512_set1_epi8('\r')) | (third ^ _mm512_set1_epi8('\n')), 0);
    uint64_t before_lf = wide_is(next, '\n'), before_break = before_crlf | before_lf;
    __m512i small = _mm512_maskz_mov_epi8(escapes, (high | low) & _mm512_set1_epi8(IS_SMALL));
    return (struct classes){
        .equals = equals,
        .soft = equals & before_break,
        .lf = wide_is(octets, '\n') | (equals & before_lf),
        .irregular = (equals & ~(escapes | before_break)) |
                     _mm512_mask_test_epi8_mask(before_break, kind, _mm512_set1_epi8(IS_WSP)) |
                     _mm512_mask_cmpeq_epi8_mask(escapes, values, _mm512_set1_epi8('\r')),
        .faulty = ~wide_is(small | (kind & _mm512_set1_epi8(IS_ILLEGAL)), 0),
    };
}

TARGET_AVX512 static inline void squeeze_avx512(unsigned char *out, const unsigned char *octets,
                                                uint64_t keep) {
    _mm512_storeu_si512(out, _mm512_maskz_compress_epi8(keep, _mm512_loadu_si512(octets)));
}

TARGET_AVX512 __attribute__((flatten)) static size_t decode_avx512(struct decoder *decoder,
                                                                   size_t base) {
    return decode_regular(decoder, base, true, classify_avx512, squeeze_avx512);
}

static void decode_in_blocks(struct decoder *decoder, bool wide) {
    while (decoder->at < decoder->text.len) {
        size_t base = decoder->at - decoder->at % BLOCK;
        /* The vector form knows nothing of what the plain form remembers. */
        if (decoder->at >= decoder->literal_until && decoder->at != decoder->after_escaped_cr) {
            give_up_on_crlf(decoder);
            base = wide ? decode_avx512(decoder, base) : decode_avx2(decoder, base);
        }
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
