/* Each 64 bytes become one bit mask per class of byte; all the logic works on the masks, so the
 * vector and portable forms differ only in how they make them. */
#include "scanner/base/lines.h"

#include "scanner/base/avx2.h"
#include "scanner/base/lanes.h"
#include "scanner/base/utf8.h"

enum { BLOCK = 64 };

struct masks {
    uint64_t lf, cr, nul, high;
    /* NULs, and the first of two dashes that open the block or follow a space or below. The second
     * dash may follow the block. */
    uint64_t rare;
    bool has_rare; /* which may take fewer steps to learn */
};

typedef struct masks classify_fn(const unsigned char *block);

static const uint64_t EACH_BYTE = 0x0101010101010101, LAST_BIT = (uint64_t)1 << 63;

static uint64_t top_bits(uint64_t word) {
    return (word >> 7 & EACH_BYTE) * 0x0102040810204080 >> 56;
}

static uint64_t bytes_equal(uint64_t word, unsigned char byte) {
    uint64_t low = EACH_BYTE * 0x7f, differences = word ^ EACH_BYTE * byte;
    return top_bits(~(((differences & low) + low) | differences));
}

static inline uint64_t after_blanks(uint64_t bits, uint64_t blank) {
    return bits & (blank << 1 | 1);
}

static inline struct masks classify_portable(const unsigned char *block) {
    struct masks masks = {0};
    uint64_t blank = 0, dashes = 0;
    for (unsigned i = 0; i < BLOCK; i += 8) {
        uint64_t word = span_le64(span_of(block, BLOCK), i);
        masks.lf |= bytes_equal(word, '\n') << i;
        masks.cr |= bytes_equal(word, '\r') << i;
        blank |= (bytes_equal(word, ' ') | bytes_equal(word & EACH_BYTE * 0xe0, 0)) << i;
        dashes |= bytes_equal(word, '-') << i;
        masks.nul |= bytes_equal(word, 0) << i;
        masks.high |= top_bits(word) << i;
    }
    dashes &= dashes >> 1 | (uint64_t)(block[BLOCK] == '-') << 63;
    masks.rare = masks.nul | after_blanks(dashes, blank);
    masks.has_rare = masks.rare != 0;
    return masks;
}

/* As if only the first `count` bytes, which are at least one, had been classified. */
static inline struct masks cut_to(struct masks m, size_t count) {
    uint64_t kept = UINT64_MAX >> (BLOCK - count);
    uint64_t rare = m.rare & (kept >> 1 | (m.nul & kept));
    return (struct masks){m.lf & kept, m.cr & kept, m.nul & kept, m.high & kept, rare, rare != 0};
}

/* The offset in `line` of the character after the advised last one, or NO_OFFSET. */
static size_t first_excess_character(span line) {
    if (span_skip_ascii(span_sub(line, 0, LINE_ADVISED_MAX), 0) == LINE_ADVISED_MAX ||
        utf8_find_invalid(line) != NO_OFFSET)
        return LINE_ADVISED_MAX;
    size_t characters = 0;
    for (size_t at = 0; at < line.len; at++)
        if ((line.ptr[at] & 0xc0) != 0x80 && characters++ == LINE_ADVISED_MAX)
            return at;
    return NO_OFFSET;
}

__attribute__((noinline)) static void count_long_line(struct line_scan *scan, size_t start,
                                                      size_t len) {
    span line = span_sub(scan->text, start, len);
    while (len > ENCODED_LINE_MAX && ascii_is_wsp(line.ptr[len - 1]))
        len--;
    if (len > ENCODED_LINE_MAX)
        tally_add(&scan->counts->over_76, start + ENCODED_LINE_MAX);
    if (line.len > LINE_HARD_MAX) {
        tally_add(&scan->counts->over_998, start + LINE_HARD_MAX);
    } else if (line.len > LINE_ADVISED_MAX) {
        size_t excess = first_excess_character(line);
        if (excess != NO_OFFSET)
            tally_add(&scan->counts->over_78, start + excess);
    }
}

/* What one block tells the next. */
struct carry {
    size_t line_start;
    uint64_t after_cr;
};

/* All ones, until the tally has all its places. */
static inline uint64_t wants_places(const struct tally *tally) {
    return -(uint64_t)(tally->count < TALLY_PLACES);
}

/* The bit of the first of `dashes` that only WSP separates from the start of a line. */
__attribute__((noinline)) static uint64_t first_opening_line(const struct line_scan *scan,
                                                             size_t at, uint64_t dashes) {
    for (; dashes; dashes &= dashes - 1) {
        size_t start = at + (size_t)__builtin_ctzll(dashes);
        while (start > scan->line_start && ascii_is_wsp(scan->text.ptr[start - 1]))
            start--;
        if (start == scan->line_start || ascii_is_break(scan->text.ptr[start - 1]))
            break;
    }
    return dashes & -dashes;
}

static inline size_t count_bits(uint64_t bits) {
    return (size_t)__builtin_popcountll(bits);
}

/* Counts the block at `at` up to its first possible delimiter, whose bit it returns, if any. */
static inline __attribute__((always_inline)) uint64_t count_block(struct line_scan *scan, size_t at,
                                                                  struct masks m,
                                                                  struct carry *carry) {
    struct line_counts *counts = scan->counts;
    uint64_t stop = m.rare & ~m.nul, after_cr = m.cr << 1 | carry->after_cr;
    stop = stop ? first_opening_line(scan, at, stop) : 0;
    uint64_t before = stop - 1, lf = m.lf & before;
    tally_add_mask(&counts->bare_lf, at, lf & ~after_cr);
    if ((after_cr & ~m.lf) | m.high | m.nul) {
        tally_add_mask(&counts->bare_cr, at - 1, after_cr & ~m.lf & (before | stop));
        tally_add_mask(&counts->high, at, m.high & before);
        tally_add_mask(&counts->nul, at, m.nul & before);
    }
    counts->crlf += count_bits(lf & after_cr);
    carry->after_cr = m.cr >> 63;
    if (lf) {
        /* Only the first line that ends in a block can be long. */
        size_t first = (size_t)__builtin_ctzll(lf);
        size_t len = at + first - (size_t)(after_cr >> first & 1) - carry->line_start;
        if (len > ENCODED_LINE_MAX)
            count_long_line(scan, carry->line_start, len);
        carry->line_start = at + BLOCK - (size_t)__builtin_clzll(lf);
    }
    return stop;
}

/* Passes the blocks in which nothing needs more than to be counted, and gives the first other. */
static inline __attribute__((always_inline)) size_t pass_usual_blocks(struct line_scan *scan,
                                                                      size_t at, size_t end,
                                                                      struct carry *carry,
                                                                      classify_fn *classify) {
    struct line_counts *counts = scan->counts;
    const unsigned char *text = scan->text.ptr;
    uint64_t lf_is_news = wants_places(&counts->bare_lf),
             high_is_news = wants_places(&counts->high);
    uint64_t cr_before = carry->after_cr;
    size_t column = at - carry->line_start, breaks = 0, crlf = 0, high = 0;
    for (; at < end; at += BLOCK) {
        prefetch_ahead(text + at);
        struct masks m = classify(text + at);
        uint64_t after_cr = m.cr << 1 | cr_before, ends = m.cr | m.lf;
        size_t len = column - cr_before + (size_t)__builtin_ctzll(ends | LAST_BIT);
        uint64_t long_line = m.lf & -(uint64_t)(len > ENCODED_LINE_MAX);
        if (m.has_rare ||
            ((after_cr ^ m.lf) & (after_cr | lf_is_news)) | (m.high & high_is_news) | long_line)
            break;
        breaks += count_bits(m.lf);
        crlf += count_bits(after_cr);
        high += count_bits(m.high);
        /* Whether a line ends here is too hard to predict for a branch. */
        column = (size_t)__builtin_clzll(m.lf | 1) + ((column + 1) & -(size_t)!m.lf);
        cr_before = m.cr >> 63;
    }
    counts->bare_lf.count += breaks - crlf;
    counts->crlf += crlf;
    counts->high.count += high;
    *carry = (struct carry){at - column, cr_before};
    return at;
}

LANES_INLINE lane_mask is_blank_or_high(lanes bytes, lanes) {
    return (lane_mask)bytes <= ' ';
}

/* `len` is from one block to a block and a quarter. */
LANES_INLINE bool is_one_word(const unsigned char *line, size_t len) {
    lane_mask visible = (lane_mask)lanes_load(span_of(line + len - LANES, LANES), 0) > ' ';
#pragma GCC unroll 4
    for (size_t at = 0; at < BLOCK; at += LANES)
        visible &= (lane_mask)lanes_load(span_of(line, BLOCK), at) > ' ';
    return lanes_bits(visible) == (1U << LANES) - 1;
}

/* Base64 comes in lines of one length, each a single word, which need only be confirmed. */
static inline __attribute__((always_inline)) void pass_even_lines(struct line_scan *scan) {
    span rest = span_from(scan->text, scan->at);
    size_t len = lanes_find(span_sub(rest, 0, ENCODED_LINE_MAX), 0, is_blank_or_high), count = 0;
    if (len < BLOCK)
        return;
    bool crlf = span_at(rest, len) == '\r';
    size_t stride = len + crlf + 1;
    for (const unsigned char *line = rest.ptr; count < rest.len / stride; count++, line += stride) {
        prefetch_ahead(line);
        if (!is_one_word(line, len) || line[0] == '-' || line[len] != (crlf ? '\r' : '\n') ||
            line[stride - 1] != '\n')
            break;
        if (!crlf)
            tally_add(&scan->counts->bare_lf, scan->at + count * stride + len);
    }
    scan->counts->crlf += crlf ? count : 0;
    scan->line_start = scan->at += count * stride;
}

static inline __attribute__((always_inline)) bool scan_blocks(struct line_scan *scan,
                                                              classify_fn *classify) {
    span text = scan->text;
    if (scan->at == scan->line_start)
        pass_even_lines(scan);
    struct carry carry = {.line_start = scan->line_start};
    size_t at = scan->at, last_whole = text.len - size_min(text.len, BLOCK);
    uint64_t stop = 0;
    while (!stop && (at = pass_usual_blocks(scan, at, last_whole, &carry, classify)) < last_whole) {
        stop = count_block(scan, at, classify(text.ptr + at), &carry);
        at += stop ? 0 : BLOCK;
    }
    if (!stop && at < text.len) {
        unsigned char padded[BLOCK + 1];
        const unsigned char *block = text.ptr + at;
        if (scan->readable - at < sizeof padded)
            block = memcpy(memset(padded, 'x', sizeof padded), block, text.len - at);
        stop = count_block(scan, at, cut_to(classify(block), text.len - at), &carry);
    }
    scan->line_start = carry.line_start;
    scan->at = stop ? at + (size_t)__builtin_ctzll(stop) : text.len;
    if (stop)
        return true;
    if (carry.after_cr)
        tally_add(&scan->counts->bare_cr, text.len - 1);
    if (text.len - carry.line_start > ENCODED_LINE_MAX)
        count_long_line(scan, carry.line_start, text.len - carry.line_start);
    return false;
}

#if HAVE_AVX2
TARGET_AVX2 static inline __m256i is_pair(const unsigned char *bytes, char first, char second) {
    return _mm256_and_si256(simd_is(simd_load(bytes), first),
                            simd_is(simd_load(bytes + 1), second));
}

/* Zero at each space or below that two dashes follow. */
TARGET_AVX2 static inline __m256i unlike_opening(const unsigned char *bytes) {
    const __m256i dash = _mm256_set1_epi8('-');
    return _mm256_subs_epu8(simd_load(bytes), _mm256_set1_epi8(' ')) |
           (simd_load(bytes + 1) ^ dash) | (simd_load(bytes + 2) ^ dash);
}

TARGET_AVX2 static inline struct masks classify_avx2(const unsigned char *block) {
    __m256i low = simd_load(block), high = simd_load(block + 32);
    uint64_t nul = simd_bits(simd_is(low, 0), simd_is(high, 0));
    uint64_t dashes = simd_bits(is_pair(block, '-', '-'), is_pair(block + 32, '-', '-'));
    __m256i openings = _mm256_min_epu8(unlike_opening(block), unlike_opening(block + 31));
    return (struct masks){
        .lf = simd_bits(simd_is(low, '\n'), simd_is(high, '\n')),
        .cr = simd_bits(simd_is(low, '\r'), simd_is(high, '\r')),
        .nul = nul,
        .high = simd_bits(low, high),
        .rare = nul | after_blanks(dashes, simd_bits(simd_is_blank(low), simd_is_blank(high))),
        .has_rare = simd_mask(simd_is(_mm256_min_epu8(openings, _mm256_min_epu8(low, high)), 0)) ||
                    span_starts(span_of(block, BLOCK), SPAN("--")),
    };
}

TARGET_AVX2 __attribute__((flatten)) static bool scan_avx2(struct line_scan *scan) {
    return scan_blocks(scan, classify_avx2);
}

#define PREVIOUS(i) (unsigned char)((i) - 1)
static const unsigned char PREVIOUS_BYTES[BLOCK] = {FOR_64_BYTES(PREVIOUS, 0)};

TARGET_AVX512 static inline struct masks classify_avx512(const unsigned char *block) {
    enum { EITHER_DIFFERS_FROM_THIRD = 0x7e };
    __m512i bytes = _mm512_loadu_si512(block), next = _mm512_loadu_si512(block + 1);
    __m512i previous =
        _mm512_maskz_permutexvar_epi8(~1ULL, _mm512_loadu_si512(PREVIOUS_BYTES), bytes);
    __m512i no_opening = _mm512_or_si512(
        _mm512_ternarylogic_epi32(bytes, next, _mm512_set1_epi8('-'), EITHER_DIFFERS_FROM_THIRD),
        _mm512_subs_epu8(previous, _mm512_set1_epi8(' ')));
    uint64_t rare = wide_is(_mm512_min_epu8(no_opening, bytes), 0);
    return (struct masks){.lf = wide_is(bytes, '\n'),
                          .cr = wide_is(bytes, '\r'),
                          .nul = wide_is(bytes, 0),
                          .high = _mm512_movepi8_mask(bytes),
                          .rare = rare,
                          .has_rare = rare != 0};
}

TARGET_AVX512 __attribute__((flatten)) static bool scan_avx512(struct line_scan *scan) {
    return scan_blocks(scan, classify_avx512);
}
#endif

bool lines_next_dashes(struct line_scan *scan) {
#if HAVE_AVX2
    if (scan->vectors == VECTORS_BEST && cpu_has_avx512())
        return scan_avx512(scan);
    if (scan->vectors != VECTORS_NONE && cpu_has_avx2())
        return scan_avx2(scan);
#endif
    return scan_blocks(scan, classify_portable);
}
