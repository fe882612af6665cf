/* Searches over long runs. Each is a test that marks bytes, which one loop for each width of vector
 * applies. The portable forms also serve for what is too short for AVX2. */
#include "scanner/base/simd.h"

#include "scanner/base/avx2.h"
#include "scanner/base/lanes.h"

#define STEP static inline __attribute__((always_inline))

/* For the tests that look at one byte and need no needle. */
#define ONE_BYTE SPAN(" ")

#if HAVE_AVX2
typedef __m256i test_avx2(const unsigned char *bytes, span needle);
/* It reads only the bytes in `present`, and those of a needle that starts at one of them. */
typedef uint64_t test_avx512(const unsigned char *bytes, uint64_t present, span needle);

/* The marks from `at` to `end`, which are under 64. Two blocks cover them, and may overlap. */
TARGET_AVX2 STEP uint64_t last_marks(span s, size_t at, size_t end, test_avx2 *test, span needle) {
    size_t last = end - 32, first = size_min(at, last);
    uint64_t low = simd_mask(test(s.ptr + first, needle)),
             high = simd_mask(test(s.ptr + last, needle));
    return (low | high << (last - first)) >> (at - first);
}

/* `s` has room for a block of needles. */
TARGET_AVX2 STEP size_t skip_avx2(span s, size_t at, test_avx2 *test, span needle) {
    size_t end = s.len - needle.len + 1;
    for (; end - at >= 64; at += 64) {
        prefetch_ahead(s.ptr + at);
        __m256i low = test(s.ptr + at, needle), high = test(s.ptr + at + 32, needle);
        if (simd_mask(low | high))
            return at + (size_t)__builtin_ctzll(simd_bits(low, high));
    }
    uint64_t marks = last_marks(s, at, end, test, needle);
    return marks ? at + (size_t)__builtin_ctzll(marks) : s.len;
}

/* `s` has room for a needle at `at`. */
TARGET_AVX512 STEP size_t skip_avx512(span s, size_t at, test_avx512 *test, span needle) {
    size_t end = s.len - needle.len + 1;
    uint64_t marks;
    for (; end - at >= 64; at += 64)
        if ((marks = test(s.ptr + at, UINT64_MAX, needle)))
            return at + (size_t)__builtin_ctzll(marks);
    uint64_t present = (UINT64_C(1) << (end - at)) - 1;
    marks = test(s.ptr + at, present, needle) & present;
    return marks ? at + (size_t)__builtin_ctzll(marks) : s.len;
}

TARGET_AVX2 STEP __m256i high_avx2(const unsigned char *bytes, span) {
    return simd_load(bytes);
}

TARGET_AVX2 static size_t skip_ascii_avx2(span s, size_t at) {
    return skip_avx2(s, at, high_avx2, ONE_BYTE);
}

TARGET_AVX2 STEP __m256i unusual_avx2(const unsigned char *at, span) {
    return simd_is_unusual(simd_load(at));
}

TARGET_AVX2 static size_t skip_plain_avx2(span s, size_t at) {
    return skip_avx2(s, at, unusual_avx2, ONE_BYTE);
}

TARGET_AVX512 STEP uint64_t unusual_avx512(const unsigned char *at, uint64_t present, span) {
    __m512i bytes = _mm512_maskz_loadu_epi8(present, at);
    __m512i layout = _mm512_shuffle_epi8(WIDE_TABLE(LAYOUT_BY_LOW_NIBBLE), bytes);
    uint64_t unprintable =
        _mm512_cmple_epi8_mask(_mm512_add_epi8(bytes, _mm512_set1_epi8(1)), _mm512_set1_epi8(' '));
    return _mm512_mask_cmpneq_epi8_mask(unprintable, layout, bytes);
}

TARGET_AVX512 static size_t skip_plain_avx512(span s, size_t at) {
    return skip_avx512(s, at, unusual_avx512, ONE_BYTE);
}

TARGET_AVX2 STEP __m256i alike_at(const unsigned char *bytes, span needle, size_t at) {
    return simd_is(simd_load(bytes + at) | _mm256_set1_epi8(0x20), (char)(needle.ptr[at] | 0x20));
}

TARGET_AVX2 STEP __m256i likeness_avx2(const unsigned char *bytes, span needle) {
    return alike_at(bytes, needle, 0) & alike_at(bytes, needle, needle.len / 2) &
           alike_at(bytes, needle, needle.len - 1);
}

TARGET_AVX2 static size_t skip_to_likeness_avx2(span s, size_t at, span needle) {
    return skip_avx2(s, at, likeness_avx2, needle);
}

TARGET_AVX512 STEP __m512i difference_at(const unsigned char *bytes, uint64_t present, span needle,
                                         size_t at) {
    return _mm512_maskz_loadu_epi8(present, bytes + at) ^ _mm512_set1_epi8((char)needle.ptr[at]);
}

TARGET_AVX512 STEP uint64_t likeness_avx512(const unsigned char *bytes, uint64_t present,
                                            span needle) {
    __m512i differences = difference_at(bytes, present, needle, 0) |
                          difference_at(bytes, present, needle, needle.len / 2) |
                          difference_at(bytes, present, needle, needle.len - 1);
    return _mm512_testn_epi8_mask(differences, _mm512_set1_epi8(~0x20));
}

TARGET_AVX512 static size_t skip_to_likeness_avx512(span s, size_t at, span needle) {
    return skip_avx512(s, at, likeness_avx512, needle);
}

TARGET_AVX2 STEP __m256i equal_avx2(const unsigned char *bytes, span needle) {
    return simd_is(simd_load(bytes), (char)needle.ptr[0]);
}

/* `s` has room for a block. */
TARGET_AVX2 static size_t count_avx2(span s, unsigned char byte) {
    span needle = span_of(&byte, 1);
    size_t count = 0, at = 0;
    for (; s.len - at >= 64; at += 64)
        count += (size_t)__builtin_popcountll(
            simd_bits(equal_avx2(s.ptr + at, needle), equal_avx2(s.ptr + at + 32, needle)));
    return count + (size_t)__builtin_popcountll(last_marks(s, at, s.len, equal_avx2, needle));
}
#endif

LANES_INLINE lane_mask is_high(lanes bytes, lanes) {
    return (lane_mask)bytes < 0;
}

size_t span_skip_ascii(span s, size_t from) {
#if HAVE_AVX2
    if (s.len >= 32 && from < s.len && cpu_has_avx2())
        return skip_ascii_avx2(s, from);
#endif
    return lanes_find(s, from, is_high);
}

LANES_INLINE lane_mask is_unusual(lanes bytes, lanes next) {
    return lanes_unprintable(bytes, next) & ~lanes_between(bytes, '\t', '\n') & (bytes != '\r');
}

size_t span_skip_plain_with(span s, size_t from, enum vectors vectors) {
#if HAVE_AVX2
    if (from < s.len && vectors == VECTORS_BEST && cpu_has_avx512())
        return skip_plain_avx512(s, from);
    if (from < s.len && s.len >= 32 && vectors != VECTORS_NONE && cpu_has_avx2())
        return skip_plain_avx2(s, from);
#endif
    (void)vectors;
    return lanes_find(s, from, is_unusual);
}

size_t span_skip_to_likeness_with(span s, size_t from, span needle, enum vectors vectors) {
    if (from >= s.len || needle.len > s.len - from)
        return s.len;
    size_t last = needle.len - 1;
#if HAVE_AVX2
    if (vectors == VECTORS_BEST && cpu_has_avx512())
        return skip_to_likeness_avx512(s, from, needle);
    if (s.len - last >= 32 && vectors != VECTORS_NONE && cpu_has_avx2())
        return skip_to_likeness_avx2(s, from, needle);
#endif
    (void)vectors;
    for (size_t at = from; at < s.len - last; at += LANES) {
        lanes differences =
            (lanes_load(s, at) ^ needle.ptr[0]) | (lanes_load(s, at + last) ^ needle.ptr[last]);
        size_t hit = (size_t)__builtin_ctz(lanes_bits((differences | 0x20) == 0x20) | 1U << LANES);
        if (hit < size_min(LANES, s.len - last - at))
            return at + hit;
    }
    return s.len;
}

size_t span_count_byte(span s, unsigned char byte) {
#if HAVE_AVX2
    if (s.len >= 32 && cpu_has_avx2())
        return count_avx2(s, byte);
#endif
    size_t count = 0;
    for (size_t at = 0; at < s.len; at++)
        count += s.ptr[at] == byte;
    return count;
}
