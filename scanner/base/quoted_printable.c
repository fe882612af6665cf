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
/* A bit for each byte of a block. */
struct classes {
    uint64_t equals, escapes; /* at an "=" */
    uint64_t before_crlf, before_lf;
    uint64_t lf; /* literal or escaped */
    /* What only the plain form can take: WSP before a line break, and an escaped CR. */
    uint64_t irregular;
    uint64_t faulty; /* an escape in lower case, or an illegal octet */
};

/* `octets` gets the block with each "=" replaced by its escape's value. */
typedef struct classes classify_fn(const unsigned char *in, unsigned char *octets);
typedef void squeeze_fn(unsigned char *out, const unsigned char *octets, uint64_t keep);

/* Decodes whole blocks from `base` while they are regular, and returns the first that is not. */
static inline __attribute__((always_inline)) size_t decode_regular(struct decoder *decoder,
                                                                   size_t base,
                                                                   classify_fn *classify,
                                                                   squeeze_fn *squeeze) {
    span text = decoder->text;
    struct qp_faults *faults = decoder->faults;
    unsigned char *out = decoder->out, octets[BLOCK];
    uint64_t *marks = decoder->marks;
    uint64_t lf_breaks_softly = decoder->style == QP_CHROMIUM ? 0 : UINT64_MAX;
    uint64_t spent = ((uint64_t)1 << (decoder->at - base)) - 1;
    for (; text.len - base >= BLOCK + LOOKAHEAD; base += BLOCK) {
        prefetch_ahead(text.ptr + base);
        prefetch_ahead(out);
        struct classes is = classify(text.ptr + base, octets);
        uint64_t equals = is.equals & ~spent, escapes = is.escapes & ~spent;
        uint64_t soft = equals & (is.before_crlf | (is.before_lf & lf_breaks_softly));
        uint64_t two_long = escapes | soft, three_long = escapes | (soft & is.before_crlf);
        if ((is.irregular & ~spent) | (equals ^ two_long))
            break;
        uint64_t keep = ~(spent | soft | two_long << 1 | three_long << 2);
        spent = two_long >> 63 | three_long >> 62;
        squeeze(out, octets, keep);
        out += __builtin_popcountll(keep);
        if (marks)
            marks[base / BLOCK] |= keep;
        tally_add_mask(&faults->hard_break, base, is.lf & keep & ~escapes);
        tally_add_mask(&faults->escaped_half_break, base, is.lf & escapes);
        if (is.faulty) {
            tally_add_mask(&faults->lowercase_hex, base, is.faulty & escapes);
            tally_add_mask(&faults->illegal_octet, base, is.faulty & keep & ~escapes);
        }
    }
    decoder->out = out;
    decoder->at = base + (size_t)__builtin_ctzll(~spent);
    return base;
}

/* For each mask of eight bytes to keep, the shuffle that moves them to the front. */
#define BITS_IN(m) ((((m) * 0x08040201U) >> 3 & 0x11111111U) % 15)
#define MOVE(m, i) ((uint64_t)((m) >> (i) & 1) * (i) << 8 * BITS_IN((m) & ((1U << (i)) - 1)))
#define SQUEEZE(m)                                                                                 \
    (MOVE(m, 1) | MOVE(m, 2) | MOVE(m, 3) | MOVE(m, 4) | MOVE(m, 5) | MOVE(m, 6) | MOVE(m, 7))
static const uint64_t SQUEEZES[256] = {FOR_EACH_BYTE(SQUEEZE)};

TARGET_AVX2 static inline unsigned char *store_kept_8(unsigned char *out, __m128i bytes,
                                                      uint8_t keep) {
    __m128i order = _mm_loadl_epi64((const __m128i *)(const void *)&SQUEEZES[keep]);
    _mm_storel_epi64((__m128i *)(void *)out, _mm_shuffle_epi8(bytes, order));
    return out + __builtin_popcount(keep);
}

TARGET_AVX2 static inline void squeeze_avx2(unsigned char *out, const unsigned char *octets,
                                            uint64_t keep) {
#pragma GCC unroll 4
    for (unsigned i = 0; i < BLOCK; i += 16) {
        __m128i bytes = _mm_loadu_si128((const void *)(octets + i));
        out = store_kept_8(out, bytes, (uint8_t)(keep >> i));
        out = store_kept_8(out, _mm_srli_si128(bytes, 8), (uint8_t)(keep >> (i + 8)));
    }
}

/* The value of each hex digit of either case, and more than 15 for any other byte. */
TARGET_AVX2 static inline __m256i hex_values(__m256i bytes) {
    __m256i digit = _mm256_add_epi8(bytes, _mm256_set1_epi8((char)(0xff - '9')));
    digit = _mm256_sub_epi8(_mm256_subs_epu8(digit, _mm256_set1_epi8(6)), _mm256_set1_epi8(-16));
    __m256i upper = _mm256_andnot_si256(_mm256_set1_epi8(0x20), bytes);
    __m256i letter = _mm256_sub_epi8(upper, _mm256_set1_epi8('A'));
    return _mm256_min_epu8(digit, _mm256_adds_epu8(letter, _mm256_set1_epi8(10)));
}

TARGET_AVX2 static inline void classify_half(struct classes *is, const unsigned char *in,
                                             unsigned char *out, unsigned at) {
    __m256i text = simd_load(in + at), next = simd_load(in + at + 1),
            third = simd_load(in + at + 2);
    __m256i high = hex_values(next), low = hex_values(third), equals = simd_is(text, '=');
    __m256i is_hex = simd_is(_mm256_subs_epu8(_mm256_or_si256(high, low), _mm256_set1_epi8(15)), 0);
    __m256i escapes = _mm256_and_si256(equals, is_hex);
    __m256i shifted = _mm256_slli_epi16(_mm256_and_si256(high, escapes), 4);
    __m256i octets = _mm256_blendv_epi8(text, _mm256_or_si256(shifted, low), escapes);
    __m256i printable =
        _mm256_cmpgt_epi8(_mm256_add_epi8(text, _mm256_set1_epi8(1)), _mm256_set1_epi8(' '));
    __m256i small = _mm256_cmpgt_epi8(_mm256_max_epu8(next, third), _mm256_set1_epi8('F'));
    __m256i before_lf = simd_is(next, '\n'), wsp = simd_is_wsp(text);
    __m256i before_crlf = simd_is(next, '\r') & simd_is(third, '\n');
    __m256i cr = simd_is(octets, '\r'), lf = simd_is(octets, '\n');
    __m256i irregular = (wsp & (before_crlf | before_lf)) | (escapes & cr);
    __m256i faulty = (escapes & small) | ~(printable | wsp | cr | lf);
    _mm256_storeu_si256((void *)(out + at), octets);
    is->equals |= (uint64_t)simd_mask(equals) << at;
    is->escapes |= (uint64_t)simd_mask(escapes) << at;
    is->before_crlf |= (uint64_t)simd_mask(before_crlf) << at;
    is->before_lf |= (uint64_t)simd_mask(before_lf) << at;
    is->lf |= (uint64_t)simd_mask(lf) << at;
    is->irregular |= (uint64_t)simd_mask(irregular) << at;
    is->faulty |= (uint64_t)simd_mask(faulty) << at;
}

TARGET_AVX2 static inline struct classes classify_avx2(const unsigned char *in,
                                                       unsigned char *octets) {
    struct classes is = {0};
    classify_half(&is, in, octets, 0);
    classify_half(&is, in, octets, BLOCK / 2);
    return is;
}

TARGET_AVX2 __attribute__((flatten)) static size_t decode_avx2(struct decoder *decoder,
                                                               size_t base) {
    return decode_regular(decoder, base, classify_avx2, squeeze_avx2);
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
                                                           unsigned char *out) {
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
    uint64_t before_lf = wide_is(next, '\n');
    __m512i small = _mm512_maskz_mov_epi8(escapes, (high | low) & _mm512_set1_epi8(IS_SMALL));
    return (struct classes){
        .equals = equals,
        .escapes = escapes,
        .before_crlf = before_crlf,
        .before_lf = before_lf,
        .lf = wide_is(octets, '\n'),
        .irregular =
            _mm512_mask_test_epi8_mask(before_crlf | before_lf, kind, _mm512_set1_epi8(IS_WSP)) |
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
    return decode_regular(decoder, base, classify_avx512, squeeze_avx512);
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
