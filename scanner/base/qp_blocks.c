/* Quoted-printable, 64 bytes of text at a time. It works out every escape of a block at once and
 * then squeezes out the spent bytes, so its speed does not depend on how many there are. */
#include "scanner/base/avx2.h"
#include "scanner/base/qp_decoder.h"

#if HAVE_AVX2
/* A block is read this far past its end: an escape may start at its last byte. */
enum { BLOCK = QP_BLOCK, LOOKAHEAD = 2 };

/* A bit for each byte of a block. */
struct classes {
    uint64_t equals, soft; /* the second are among the first */
    uint64_t lf;           /* literal or escaped, and at a soft line break that has no CR */
    uint64_t faulty;       /* an escape in lower case, or an illegal octet */
    /* It has what only the plain form can take: an "=" that starts neither an escape nor a soft
     * line break, WSP before a line break, or an escaped CR. */
    bool irregular;
};

/* The less a form of the loop can take, the quicker it is. The rest is irregular to it. */
enum takes {
    TAKES_BREAKS, /* at most one soft line break in a block */
    TAKES_ESCAPES,
    TAKES_FAULTS,
};

/* After this many blocks without an escape, more such are likely. */
enum { CALM_BLOCKS = 6 };

/* `octets` gets the block with each "=" replaced by its escape's value. */
typedef struct classes classify_fn(const unsigned char *in, unsigned char *octets,
                                   enum takes takes);
typedef void squeeze_fn(unsigned char *out, const unsigned char *octets, uint64_t keep);

/* Decodes blocks while they are regular. With TAKES_ESCAPES it also stops once the text is calm,
 * and says whether it is. */
static inline __attribute__((always_inline)) bool decode_regular(struct qp_decoder *decoder,
                                                                 size_t *block, enum takes takes,
                                                                 classify_fn *classify,
                                                                 squeeze_fn *squeeze) {
    span text = decoder->text;
    size_t base = *block;
    struct qp_faults *faults = decoder->faults;
    unsigned char *out = decoder->out, octets[BLOCK];
    uint64_t *marks = decoder->marks;
    uint64_t needs_crlf = decoder->style == QP_CHROMIUM ? UINT64_MAX : 0;
    uint64_t spent = ((uint64_t)1 << (decoder->at - base)) - 1;
    size_t reach = BLOCK + (takes == TAKES_BREAKS ? BLOCK : LOOKAHEAD), calm = 0;
    for (size_t end = text.len - size_min(text.len, reach - 1); base < end && calm < CALM_BLOCKS;
         base += BLOCK) {
        prefetch_ahead(text.ptr + base);
        prefetch_ahead(out);
        struct classes is = classify(text.ptr + base, octets, takes);
        uint64_t without_cr = is.soft & is.lf;
        if (is.irregular || without_cr & needs_crlf)
            break;
        uint64_t two_long = is.equals & ~spent, three_long = two_long & ~without_cr;
        uint64_t keep = ~(spent | is.soft | two_long << 1 | three_long << 2);
        spent = two_long >> 63 | three_long >> 62;
        if (takes == TAKES_ESCAPES)
            calm = (calm + 1) & -(size_t)(is.equals == is.soft);
        squeeze(out, takes == TAKES_BREAKS ? text.ptr + base : octets, keep);
        out += __builtin_popcountll(keep);
        if (marks)
            marks[base / BLOCK] |= keep;
        tally_add_mask(&faults->hard_break, base, is.lf & keep & ~is.equals);
        if (takes != TAKES_BREAKS)
            tally_add_mask(&faults->escaped_half_break, base, is.lf & keep & is.equals);
        if (is.faulty) {
            tally_add_mask(&faults->lowercase_hex, base, is.faulty & keep & is.equals);
            tally_add_mask(&faults->illegal_octet, base, is.faulty & keep & ~is.equals);
        }
    }
    decoder->out = out;
    decoder->at = base + (size_t)__builtin_ctzll(~spent);
    *block = base;
    return calm == CALM_BLOCKS;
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

TARGET_AVX2 static inline void copy_block(unsigned char *out, const unsigned char *in) {
    _mm256_storeu_si256((void *)out, simd_load(in));
    _mm256_storeu_si256((void *)(out + BLOCK / 2), simd_load(in + BLOCK / 2));
}

/* For a mask of at most two runs, of which the second ends the block. It reads and writes as far as
 * two blocks. */
TARGET_AVX2 static inline void squeeze_two_runs(unsigned char *out, const unsigned char *octets,
                                                uint64_t keep) {
    uint64_t second = keep & (keep + (keep & -keep));
    copy_block(out, octets + _tzcnt_u64(keep));
    copy_block(out + __builtin_popcountll(keep ^ second), octets + _tzcnt_u64(second));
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
                                                unsigned char *out, unsigned at, enum takes takes) {
    bool thorough = takes == TAKES_FAULTS;
    __m256i text = simd_load(in + at), next = simd_load(in + at + 1),
            third = simd_load(in + at + 2);
    __m256i high = thorough ? capitals(next) : next, low = thorough ? capitals(third) : third;
    __m256i equals = simd_is(text, '=');
    __m256i values = digit_lookup(BY_DIGIT(SIXTEENS), high) | digit_lookup(BY_DIGIT(ONES), low);
    __m256i octets = takes == TAKES_BREAKS ? text : _mm256_blendv_epi8(text, values, equals);
    __m256i cr = simd_is(octets, '\r'), lf = simd_is(octets, '\n');
    __m256i before_digits = _mm256_andnot_si256(cr, is_digit(high) & is_digit(low));
    __m256i stray = takes == TAKES_BREAKS ? equals : _mm256_andnot_si256(before_digits, equals);
    __m256i before_lf = simd_is(next, '\n');
    __m256i before_break = before_lf | (simd_is(next, '\r') & simd_is(third, '\n'));
    __m256i illegal = simd_is_unusual(text);
    __m256i irregular = _mm256_blendv_epi8(stray, simd_is_wsp(text), before_break);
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
                                                       unsigned char *octets, enum takes takes) {
    struct classes is = {0};
    __m256i first = classify_half(&is, in, octets, 0, takes);
    __m256i second = classify_half(&is, in, octets, BLOCK / 2, takes);
    is.irregular = simd_mask(first | second);
    if (takes == TAKES_BREAKS) {
        is.soft = is.equals;
        is.irregular |= (is.equals & (is.equals - 1)) != 0;
    }
    return is;
}

/* Most text has no faults, and is spared the search for them until it has shown one. */
TARGET_AVX2 __attribute__((flatten)) static size_t decode_avx2(struct qp_decoder *decoder,
                                                               size_t base) {
    if (decoder->faults->lowercase_hex.count || decoder->faults->illegal_octet.count)
        decode_regular(decoder, &base, TAKES_FAULTS, classify_avx2, squeeze_avx2);
    else
        while (decode_regular(decoder, &base, TAKES_ESCAPES, classify_avx2, squeeze_avx2))
            decode_regular(decoder, &base, TAKES_BREAKS, classify_avx2, squeeze_two_runs);
    return base;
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
                                                           unsigned char *out, enum takes) {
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

TARGET_AVX512 __attribute__((flatten)) static size_t decode_avx512(struct qp_decoder *decoder,
                                                                   size_t base) {
    decode_regular(decoder, &base, TAKES_FAULTS, classify_avx512, squeeze_avx512);
    return base;
}

size_t qp_decode_blocks(struct qp_decoder *decoder, bool wide) {
    size_t base = decoder->at - decoder->at % BLOCK;
    return wide ? decode_avx512(decoder, base) : decode_avx2(decoder, base);
}
#endif
