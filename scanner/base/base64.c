/* Base64 (RFC 2045 §6.8). Lines of one length at the start are decoded whole; what follows goes
 * by runs of complete groups, and byte by byte between them. */
#include "scanner/base/avx2.h"
#include "scanner/base/transfer.h"

enum { VECTOR = 32, WIDE_VECTOR = 64, NOT_BASE64 = 0xff };

#define VALUE(c)                                                                                   \
    ((c) >= 'A' && (c) <= 'Z'   ? (c) - 'A'                                                        \
     : (c) >= 'a' && (c) <= 'z' ? (c) - 'a' + 26                                                   \
     : (c) >= '0' && (c) <= '9' ? (c) - '0' + 52                                                   \
     : (c) == '+'               ? 62                                                               \
     : (c) == '/'               ? 63                                                               \
                                : NOT_BASE64)
#define BYTE_VALUE(c) (unsigned char)VALUE(c)
static const unsigned char VALUES[256] = {FOR_EACH_BYTE(BYTE_VALUE)};

int base64_value(unsigned char c) {
    return VALUES[c] == NOT_BASE64 ? -1 : VALUES[c];
}

struct decoder {
    span text;
    unsigned char *out_start, *out;
    struct offset_map *map;
    size_t map_base;
    struct base64_faults *faults;
    bool vector;
    uint32_t bits;     /* of the group so far */
    unsigned length;   /* of the group so far */
    size_t group_at;   /* its first character */
    size_t last_at;    /* its latest character */
    size_t pads;       /* in the current run of "=" */
    size_t padding_at; /* where that run starts */
};

#if HAVE_AVX2
/* Decodes 32 characters and stores 32 bytes, of which 24 count. The result is not zero at each
 * character outside the alphabet. The method is Muła and Lemire's. */
TARGET_AVX2 static inline __m256i decode_vector(const unsigned char *in, unsigned char *out) {
    const __m256i bad_rows = SIMD_TABLE(0x15, 0x11, 0x11, 0x11, 0x11, 0x11, 0x11, 0x11, 0x11, 0x11,
                                        0x13, 0x1a, 0x1b, 0x1b, 0x1b, 0x1a);
    const __m256i row_bit = SIMD_TABLE(0x10, 0x10, 0x01, 0x02, 0x04, 0x08, 0x04, 0x08, 0x10, 0x10,
                                       0x10, 0x10, 0x10, 0x10, 0x10, 0x10);
    const __m256i shifts = SIMD_TABLE(0, 63 - '/', 62 - '+', 52 - '0', -'A', -'A', 26 - 'a',
                                      26 - 'a', 0, 0, 0, 0, 0, 0, 0, 0);
    const __m256i order = SIMD_TABLE(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1);
    __m256i text = simd_load(in), nibble = _mm256_set1_epi8(0x0f);
    __m256i row = _mm256_and_si256(_mm256_srli_epi32(text, 4), nibble);
    __m256i shift = _mm256_shuffle_epi8(shifts, _mm256_add_epi8(row, simd_is(text, '/')));
    __m256i pairs = _mm256_maddubs_epi16(_mm256_add_epi8(text, shift), _mm256_set1_epi16(0x0140));
    __m256i groups = _mm256_madd_epi16(pairs, _mm256_set1_epi32(0x00011000));
    __m256i octets = _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8(groups, order),
                                                 _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 7, 7));
    _mm256_storeu_si256((__m256i *)(void *)out, octets);
    return _mm256_and_si256(_mm256_shuffle_epi8(bad_rows, _mm256_and_si256(text, nibble)),
                            _mm256_shuffle_epi8(row_bit, row));
}

/* `width` is a multiple of four, and at least one vector. The last two vectors may overlap. */
TARGET_AVX2 static inline bool decode_line(const unsigned char *in, size_t width,
                                           unsigned char *out) {
    __m256i bad = _mm256_setzero_si256();
    size_t last = width - VECTOR;
    for (size_t at = 0, made = 0; at < last; at += VECTOR, made += VECTOR / 4 * 3)
        bad = _mm256_or_si256(bad, decode_vector(in + at, out + made));
    bad = _mm256_or_si256(bad, decode_vector(in + last, out + last / 4 * 3));
    return _mm256_testz_si256(bad, bad);
}

#define OCTET_PLACE(i) (unsigned char)((i) / 3 * 4 + 2 - (i) % 3)
static const unsigned char OCTET_PLACES[WIDE_VECTOR] = {FOR_64_BYTES(OCTET_PLACE, 0)};

/* The same for 64 characters, but the result has its top bit set at each outside the alphabet. */
TARGET_AVX512 static inline __m512i decode_wide_vector(const unsigned char *in,
                                                       unsigned char *out) {
    __m512i text = _mm512_loadu_si512(in);
    __m512i values = _mm512_permutex2var_epi8(_mm512_loadu_si512(VALUES), text,
                                              _mm512_loadu_si512(VALUES + WIDE_VECTOR));
    __m512i pairs = _mm512_maddubs_epi16(values, _mm512_set1_epi16(0x0140));
    __m512i groups = _mm512_madd_epi16(pairs, _mm512_set1_epi32(0x00011000));
    _mm512_storeu_si512(out, _mm512_permutexvar_epi8(_mm512_loadu_si512(OCTET_PLACES), groups));
    return values | text;
}

TARGET_AVX512 static inline bool decode_wide_line(const unsigned char *in, size_t width,
                                                  unsigned char *out) {
    if (width < WIDE_VECTOR)
        return decode_line(in, width, out);
    __m512i bad = _mm512_setzero_si512();
    size_t last = width - WIDE_VECTOR;
    for (size_t at = 0, made = 0; at < last; at += WIDE_VECTOR, made += WIDE_VECTOR / 4 * 3)
        bad |= decode_wide_vector(in + at, out + made);
    return !_mm512_movepi8_mask(bad | decode_wide_vector(in + last, out + last / 4 * 3));
}

static size_t skip_empty_lines(span text) {
    size_t at = 0;
    while (span_at(text, at + (span_at(text, at) == '\r')) == '\n')
        at++;
    return at;
}

/* Decodes the lines that have the length and line break of the first. */
static inline __attribute__((always_inline)) struct offset_map
decode_regular_lines(span text, unsigned char *out,
                     bool (*decode)(const unsigned char *, size_t, unsigned char *)) {
    size_t width = span_skip_to(text, 0, '\r', '\n', '=', '=');
    size_t stride = width + (span_at(text, width) == '\r' ? 2 : 1), octets = width / 4 * 3;
    if (width < VECTOR || width % 4)
        return (struct offset_map){0};
    if (span_at(text, stride - 1) != '\n') {
        bool whole = decode(text.ptr, width, out);
        return (struct offset_map){.lines = whole, .line_octets = octets, .line_stride = width};
    }
    size_t lines = 0;
    const unsigned char *in = text.ptr;
    for (size_t most = text.len / stride; lines < most; lines++, in += stride, out += octets) {
        prefetch_ahead(in);
        prefetch_ahead(out);
        if (in[width] != text.ptr[width] || in[stride - 1] != '\n' || !decode(in, width, out))
            break;
    }
    return (struct offset_map){.lines = lines, .line_octets = octets, .line_stride = stride};
}

TARGET_AVX2 __attribute__((flatten)) static struct offset_map
decode_lines_avx2(span text, unsigned char *out) {
    return decode_regular_lines(text, out, decode_line);
}

TARGET_AVX512 __attribute__((flatten)) static struct offset_map
decode_lines_avx512(span text, unsigned char *out) {
    return decode_regular_lines(text, out, decode_wide_line);
}

/* How many of 32 characters make complete groups. */
TARGET_AVX2 static size_t decode_groups_avx2(const unsigned char *in, unsigned char *out) {
    return _tzcnt_u32(~simd_mask(simd_is(decode_vector(in, out), 0))) & ~3U;
}
#endif

static size_t decode_groups_portable(const unsigned char *in, size_t len, unsigned char *out) {
    size_t at = 0;
    for (; len - at >= 4; at += 4, out += 3) {
        uint32_t a = VALUES[in[at]], b = VALUES[in[at + 1]];
        uint32_t c = VALUES[in[at + 2]], d = VALUES[in[at + 3]];
        if ((a | b | c | d) > 63)
            break;
        uint32_t group = a << 18 | b << 12 | c << 6 | d;
        out[0] = (unsigned char)(group >> 16);
        out[1] = (unsigned char)(group >> 8);
        out[2] = (unsigned char)group;
    }
    return at;
}

static size_t decode_groups(const struct decoder *decoder, size_t at) {
    size_t len = size_min(decoder->text.len - at, VECTOR);
#if HAVE_AVX2
    if (decoder->vector && len == VECTOR)
        return decode_groups_avx2(decoder->text.ptr + at, decoder->out);
#endif
    return decode_groups_portable(decoder->text.ptr + at, len, decoder->out);
}

static void mark(struct decoder *decoder, size_t at, uint64_t bits) {
    if (decoder->map)
        offset_map_mark(decoder->map, at - decoder->map_base, bits);
}

/* Returns the offset after the complete groups that start at `at`. */
static size_t take_groups(struct decoder *decoder, size_t at) {
    size_t taken;
    do {
        taken = decode_groups(decoder, at);
        mark(decoder, at, 0x77777777 & (((uint64_t)1 << taken) - 1));
        decoder->out += taken / 4 * 3;
        at += taken;
    } while (taken == VECTOR);
    return at;
}

static void end_padding(struct decoder *decoder) {
    unsigned spare_bits = decoder->length * 6 % 8;
    if (decoder->length < 2 || decoder->length + decoder->pads != 4)
        tally_add(&decoder->faults->bad_padding, decoder->padding_at);
    if (decoder->length >= 2 && decoder->bits & ((1U << spare_bits) - 1))
        tally_add(&decoder->faults->pad_bits, decoder->last_at);
    decoder->length = 0;
    decoder->pads = 0;
}

static void take_character(struct decoder *decoder, size_t at, unsigned value) {
    if (decoder->pads) {
        end_padding(decoder);
        if (!decoder->faults->data_after_padding.count)
            decoder->faults->octets_before_padding = (size_t)(decoder->out - decoder->out_start);
        tally_add(&decoder->faults->data_after_padding, at);
    }
    decoder->bits = decoder->bits << 6 | value;
    if (decoder->length == 0) {
        decoder->group_at = at;
    } else {
        *decoder->out++ = (unsigned char)(decoder->bits >> (6 - 2 * decoder->length));
        mark(decoder, decoder->last_at, 1);
    }
    decoder->last_at = at;
    decoder->length = (decoder->length + 1) % 4;
}

static void take_byte(struct decoder *decoder, size_t at, enum base64_padding padding) {
    unsigned char c = decoder->text.ptr[at];
    if (VALUES[c] != NOT_BASE64) {
        take_character(decoder, at, VALUES[c]);
    } else if (c == '=') {
        if (padding == PADDING_RESTARTS && decoder->pads++ == 0)
            decoder->padding_at = at;
    } else if (ascii_is_wsp(c) || (c == '\r' && span_at(decoder->text, at + 1) != '\n')) {
        decoder->faults->has_blanks = true;
    } else if (c != '\r' && c != '\n') {
        tally_add(&decoder->faults->bad_char, at);
    }
}

static void decode_rest(struct decoder *decoder, size_t at, enum base64_padding padding) {
    span text = decoder->text;
    for (; at < text.len; at++) {
        if (!decoder->length && !decoder->pads && VALUES[text.ptr[at]] != NOT_BASE64)
            at = take_groups(decoder, at);
        if (at < text.len)
            take_byte(decoder, at, padding);
    }
    if (decoder->pads)
        end_padding(decoder);
    decoder->faults->cut_group = decoder->group_at;
    decoder->faults->cut_length = decoder->length;
}

bool base64_transfer(const struct transfer *transfer, enum base64_padding padding,
                     struct base64_faults *faults) {
    span text = transfer->text;
    *faults = (struct base64_faults){0};
    unsigned char *out = buf_reserve(transfer->out, text.len / 4 * 3 + WIDE_VECTOR);
    if (!out)
        return false;
    struct decoder decoder = {.text = text, .out_start = out, .faults = faults};
    struct offset_map regular = {0};
#if HAVE_AVX2
    decoder.vector = transfer->vectors != VECTORS_NONE && cpu_has_avx2();
    if (decoder.vector) {
        size_t first_line = skip_empty_lines(text);
        bool wide = transfer->vectors == VECTORS_BEST && cpu_has_avx512();
        regular =
            (wide ? decode_lines_avx512 : decode_lines_avx2)(span_from(text, first_line), out);
        regular.first_line = first_line;
    }
#endif
    decoder.out = out + regular.lines * regular.line_octets;
    decoder.map_base = offset_map_regular_end(&regular);
    decoder.map = transfer->map;
    if (decoder.map) {
        *decoder.map = regular;
        if (!offset_map_start(decoder.map, transfer->map_arena, text.len))
            return false;
    }
    decode_rest(&decoder, decoder.map_base, padding);
    if (decoder.map)
        offset_map_finish(decoder.map);
    transfer->out->len += (size_t)(decoder.out - out);
    return true;
}
