/* Each 64 bytes become one bit mask per class of byte; all the logic works on the masks, so the
 * vector and portable forms differ only in how they make them. */
#include "scanner/base/lines.h"

#include "scanner/base/avx2.h"
#include "scanner/base/utf8.h"

/* This is the first pass over an input, and the processor does not fetch ahead across pages. */
enum { BLOCK = 64, PREFETCH_DISTANCE = 2048 };

struct masks {
    uint64_t lf, cr, nul, high;
    uint64_t blank;        /* a space or below */
    uint64_t dashes, crlf; /* at the first of the pair, whose second may follow the block */
};

typedef struct masks classify_fn(const unsigned char *block);

static const uint64_t EACH_BYTE = 0x0101010101010101;

static uint64_t top_bits(uint64_t word) {
    return (word >> 7 & EACH_BYTE) * 0x0102040810204080 >> 56;
}

static uint64_t bytes_equal(uint64_t word, unsigned char byte) {
    uint64_t low = EACH_BYTE * 0x7f, differences = word ^ EACH_BYTE * byte;
    return top_bits(~(((differences & low) + low) | differences));
}

static inline struct masks classify_portable(const unsigned char *block) {
    struct masks masks = {0};
    for (unsigned i = 0; i < BLOCK; i += 8) {
        uint64_t word = span_le64(span_of(block, BLOCK), i);
        masks.lf |= bytes_equal(word, '\n') << i;
        masks.cr |= bytes_equal(word, '\r') << i;
        masks.blank |= (bytes_equal(word, ' ') | bytes_equal(word & EACH_BYTE * 0xe0, 0)) << i;
        masks.dashes |= bytes_equal(word, '-') << i;
        masks.nul |= bytes_equal(word, 0) << i;
        masks.high |= top_bits(word) << i;
    }
    masks.dashes &= masks.dashes >> 1 | (uint64_t)(block[BLOCK] == '-') << 63;
    masks.crlf = masks.cr & (masks.lf >> 1 | (uint64_t)(block[BLOCK] == '\n') << 63);
    return masks;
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
        tally_add(&scan->counts.over_76, start + ENCODED_LINE_MAX);
    if (line.len > LINE_HARD_MAX) {
        tally_add(&scan->counts.over_998, start + LINE_HARD_MAX);
    } else if (line.len > LINE_ADVISED_MAX) {
        size_t excess = first_excess_character(line);
        if (excess != NO_OFFSET)
            tally_add(&scan->counts.over_78, start + excess);
    }
}

/* What one block tells the next. */
struct carry {
    size_t line_start;
    uint64_t after_cr;
    uint64_t only_count_lf, only_count_high; /* all ones once the tally has all its places */
};

static inline uint64_t has_its_places(const struct tally *tally) {
    return -(uint64_t)(tally->count >= TALLY_PLACES);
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

/* Counts the block at `at` up to its first possible delimiter, whose bit it returns, if any. */
static inline __attribute__((always_inline)) uint64_t
count_block(struct line_scan *scan, size_t at, struct masks m, struct carry *carry) {
    uint64_t stop = m.dashes & (m.blank << 1 | 1), lf = m.lf, crlf = m.crlf << 1 | carry->after_cr;
    uint64_t bare_lf = lf ^ crlf, bare_cr = m.cr ^ m.crlf;

    struct line_counts *counts = &scan->counts;
    if (__builtin_expect((stop | bare_cr | m.nul | (bare_lf & ~carry->only_count_lf) |
                          (m.high & ~carry->only_count_high)) != 0,
                         0)) {
        stop = stop ? first_opening_line(scan, at, stop) : 0;
        uint64_t before = stop - 1;
        lf &= before;
        crlf &= before;
        tally_add_mask(&counts->bare_lf, at, bare_lf & before);
        tally_add_mask(&counts->high, at, m.high & before);
        tally_add_mask(&counts->bare_cr, at, bare_cr & before);
        tally_add_mask(&counts->nul, at, m.nul & before);
        carry->only_count_lf = has_its_places(&counts->bare_lf);
        carry->only_count_high = has_its_places(&counts->high);
    } else {
        counts->bare_lf.count += (size_t)__builtin_popcountll(bare_lf);
        counts->high.count += (size_t)__builtin_popcountll(m.high);
    }
    counts->crlf += (size_t)__builtin_popcountll(crlf);

    /* Only the first line that ends in a block can be long. Whether one ends here is too hard to
     * predict for a branch. */
    size_t any = -(size_t)(lf != 0), first = (size_t)__builtin_ctzll(lf | (uint64_t)1 << 63);
    size_t len = (at + first - (size_t)(crlf >> first & 1) - carry->line_start) & any;
    if (len > ENCODED_LINE_MAX)
        count_long_line(scan, carry->line_start, len);
    size_t last_start = at + BLOCK - (size_t)__builtin_clzll(lf | 1);
    carry->line_start = size_max(carry->line_start, last_start & any);
    carry->after_cr = m.crlf >> 63;

    return stop;
}

static inline __attribute__((always_inline)) bool scan_blocks(struct line_scan *scan,
                                                              classify_fn *classify) {
    span text = scan->text;
    struct carry carry = {.line_start = scan->line_start};
    size_t at = scan->at, last_whole = text.len - size_min(text.len, BLOCK);
    uint64_t stop = 0;
    for (; at < last_whole; at += BLOCK) {
        __builtin_prefetch(
            (const void *)((uintptr_t)(text.ptr + at) + PREFETCH_DISTANCE)); // NOLINT(*-int-to-ptr)
        if ((stop = count_block(scan, at, classify(text.ptr + at), &carry)))
            break;
    }
    if (!stop && at < text.len) {
        unsigned char padded[BLOCK + 1];
        memcpy(memset(padded, 'x', sizeof padded), text.ptr + at, text.len - at);
        stop = count_block(scan, at, classify(padded), &carry);
    }
    if (stop) {
        scan->at = at + (size_t)__builtin_ctzll(stop);
        scan->line_start = carry.line_start;
        return true;
    }
    scan->at = text.len;
    scan->line_start = carry.line_start;
    count_long_line(scan, carry.line_start, text.len - carry.line_start);
    return false;
}

#if HAVE_AVX2
TARGET_AVX2 static inline __m256i is_pair(const unsigned char *bytes, char first, char second) {
    return _mm256_and_si256(simd_is(simd_load(bytes), first),
                            simd_is(simd_load(bytes + 1), second));
}

TARGET_AVX2 static inline struct masks classify_avx2(const unsigned char *block) {
    __m256i low = simd_load(block), high = simd_load(block + 32);
    return (struct masks){
        .lf = simd_bits(simd_is(low, '\n'), simd_is(high, '\n')),
        .cr = simd_bits(simd_is(low, '\r'), simd_is(high, '\r')),
        .blank = simd_bits(simd_is_blank(low), simd_is_blank(high)),
        .dashes = simd_bits(is_pair(block, '-', '-'), is_pair(block + 32, '-', '-')),
        .crlf = simd_bits(is_pair(block, '\r', '\n'), is_pair(block + 32, '\r', '\n')),
        .nul = simd_bits(simd_is(low, 0), simd_is(high, 0)),
        .high = simd_bits(low, high),
    };
}

TARGET_AVX2 static bool scan_avx2(struct line_scan *scan) {
    return scan_blocks(scan, classify_avx2);
}

TARGET_AVX512 static inline struct masks classify_avx512(const unsigned char *block) {
    __m512i bytes = _mm512_loadu_si512(block), next = _mm512_loadu_si512(block + 1);
    return (struct masks){
        .lf = wide_is(bytes, '\n'),
        .cr = wide_is(bytes, '\r'),
        .blank = _mm512_cmple_epu8_mask(bytes, _mm512_set1_epi8(' ')),
        .dashes = _mm512_mask_cmpeq_epi8_mask(wide_is(bytes, '-'), bytes, next),
        .crlf = _mm512_mask_cmpeq_epi8_mask(wide_is(bytes, '\r'), next, _mm512_set1_epi8('\n')),
        .nul = wide_is(bytes, 0),
        .high = _mm512_movepi8_mask(bytes)};
}

TARGET_AVX512 static bool scan_avx512(struct line_scan *scan) {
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
