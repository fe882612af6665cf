/* Searches over long runs. The portable forms also serve for what is shorter than a vector. */
#include "scanner/base/simd.h"

#include "scanner/base/avx2.h"
#include "scanner/base/lanes.h"

#if HAVE_AVX2
TARGET_AVX2 static inline __m256i load(span s, size_t at) {
    return simd_load(s.ptr + at);
}

/* `s` has room for a block. The last one may overlap what has been searched. */
TARGET_AVX2 static inline __attribute__((always_inline)) size_t
skip_blocks(span s, size_t at, __m256i (*marks)(span s, size_t at, span needle), span needle) {
    size_t end = s.len - needle.len + 1;
    for (; end - at >= 64; at += 64) {
        __m256i low = marks(s, at, needle), high = marks(s, at + 32, needle);
        if (simd_mask(low | high))
            return at + (size_t)__builtin_ctzll(simd_bits(low, high));
    }
    /* Two more blocks cover the rest, with no branch on how much that is. */
    size_t last = end - 32, first = size_min(at, last);
    uint64_t hits = (simd_mask(marks(s, first, needle)) |
                     (uint64_t)simd_mask(marks(s, last, needle)) << (last - first)) >>
                    (at - first);
    return hits ? at + (size_t)__builtin_ctzll(hits) : s.len;
}

TARGET_AVX2 static inline __m256i holds_high(span s, size_t at, span unused) {
    (void)unused;
    return load(s, at);
}

TARGET_AVX2 static size_t skip_ascii_avx2(span s, size_t at) {
    return skip_blocks(s, at, holds_high, SPAN(" "));
}

TARGET_AVX2 static inline __m256i holds_unusual(span s, size_t at, span unused) {
    (void)unused;
    __m256i bytes = load(s, at);
    __m256i layout = _mm256_shuffle_epi8(
        SIMD_TABLE(' ', 0, 0, 0, 0, 0, 0, 0, 0, '\t', '\n', 0, 0, '\r', 0, 0), bytes);
    __m256i unprintable =
        _mm256_cmpgt_epi8(_mm256_set1_epi8(' ' + 1), _mm256_add_epi8(bytes, _mm256_set1_epi8(1)));
    return _mm256_andnot_si256(_mm256_cmpeq_epi8(layout, bytes), unprintable);
}

TARGET_AVX2 static size_t skip_plain_avx2(span s, size_t at) {
    return skip_blocks(s, at, holds_unusual, SPAN(" "));
}

TARGET_AVX2 static inline __m256i holds(span s, size_t at, unsigned char byte) {
    return simd_is(load(s, at) | _mm256_set1_epi8(0x20), (char)(byte | 0x20));
}

TARGET_AVX2 static inline __m256i holds_likeness(span s, size_t at, span needle) {
    size_t middle = needle.len / 2, last = needle.len - 1;
    return holds(s, at, needle.ptr[0]) & holds(s, at + middle, needle.ptr[middle]) &
           holds(s, at + last, needle.ptr[last]);
}

TARGET_AVX2 static size_t skip_to_likeness_avx2(span s, size_t at, span needle) {
    return skip_blocks(s, at, holds_likeness, needle);
}

/* `s` has room for a block. */
TARGET_AVX2 static size_t count_avx2(span s, unsigned char byte) {
    size_t count = 0, at = 0;
    for (; s.len - at >= 64; at += 64)
        count += (size_t)__builtin_popcountll(
            simd_bits(simd_is(load(s, at), (char)byte), simd_is(load(s, at + 32), (char)byte)));
    size_t last = s.len - 32, first = size_min(at, last);
    uint64_t hits = simd_mask(simd_is(load(s, first), (char)byte)) |
                    (uint64_t)simd_mask(simd_is(load(s, last), (char)byte)) << (last - first);
    return count + (size_t)__builtin_popcountll(hits >> (at - first));
}
#endif

LANES_INLINE lane_mask is_high(lanes bytes, lanes next) {
    (void)next;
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

size_t span_skip_plain(span s, size_t from) {
#if HAVE_AVX2
    if (s.len >= 32 && from < s.len && cpu_has_avx2())
        return skip_plain_avx2(s, from);
#endif
    return lanes_find(s, from, is_unusual);
}

size_t span_skip_to_likeness(span s, size_t from, span needle) {
    if (from >= s.len || needle.len > s.len - from)
        return s.len;
    size_t last = needle.len - 1;
#if HAVE_AVX2
    if (s.len - last >= 32 && cpu_has_avx2())
        return skip_to_likeness_avx2(s, from, needle);
#endif
    for (size_t at = from; at < s.len - last; at++)
        if (!(((s.ptr[at] ^ needle.ptr[0]) | (s.ptr[at + last] ^ needle.ptr[last])) & ~0x20))
            return at;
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
