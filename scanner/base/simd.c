/* Searches over long runs. Each vector loop does whole blocks and leaves the rest to the portable
 * loop after it. */
#include "scanner/base/simd.h"

#if HAVE_AVX2
#include <immintrin.h>

TARGET_AVX2 static inline __m256i load(span s, size_t at) {
    return _mm256_loadu_si256((const __m256i *)(const void *)(s.ptr + at));
}

TARGET_AVX2 static size_t skip_ascii_blocks(span s, size_t at) {
    while (s.len - at >= 64 &&
           !_mm256_movemask_epi8(_mm256_or_si256(load(s, at), load(s, at + 32))))
        at += 64;
    return at;
}

TARGET_AVX2 static size_t skip_pair_blocks(span s, size_t at, unsigned char first, size_t distance,
                                           unsigned char last) {
    const __m256i fold = _mm256_set1_epi8(0x20);
    const __m256i firsts = _mm256_set1_epi8((char)first), lasts = _mm256_set1_epi8((char)last);
    for (; s.len - at - distance >= 32; at += 32) {
        __m256i a = _mm256_cmpeq_epi8(_mm256_or_si256(load(s, at), fold), firsts);
        __m256i b = _mm256_cmpeq_epi8(_mm256_or_si256(load(s, at + distance), fold), lasts);
        unsigned hits = (unsigned)_mm256_movemask_epi8(_mm256_and_si256(a, b));
        if (hits)
            return at + (size_t)__builtin_ctz(hits);
    }
    return at;
}

TARGET_AVX2 static size_t count_blocks(span s, size_t *at, unsigned char byte) {
    const __m256i wanted = _mm256_set1_epi8((char)byte);
    size_t count = 0, i = 0;
    for (; s.len - i >= 32; i += 32)
        count += (size_t)__builtin_popcount(
            (unsigned)_mm256_movemask_epi8(_mm256_cmpeq_epi8(load(s, i), wanted)));
    *at = i;
    return count;
}
#endif

size_t span_skip_ascii(span s, size_t from) {
    size_t at = size_min(from, s.len);
#if HAVE_AVX2
    if (cpu_has_avx2())
        at = skip_ascii_blocks(s, at);
#endif
    for (uint64_t word; s.len - at >= sizeof word; at += sizeof word) {
        memcpy(&word, s.ptr + at, sizeof word);
        if (word & 0x8080808080808080U)
            break;
    }
    while (at < s.len && s.ptr[at] < 0x80)
        at++;
    return at;
}

size_t span_skip_to_pair(span s, size_t from, unsigned char first, size_t distance,
                         unsigned char last) {
    if (from >= s.len || distance >= s.len - from)
        return s.len;
    first |= 0x20;
    last |= 0x20;
    size_t at = from;
#if HAVE_AVX2
    if (cpu_has_avx2())
        at = skip_pair_blocks(s, at, first, distance, last);
#endif
    for (; at < s.len - distance; at++)
        if ((s.ptr[at] | 0x20) == first && (s.ptr[at + distance] | 0x20) == last)
            return at;
    return s.len;
}

size_t span_count_byte(span s, unsigned char byte) {
    size_t count = 0, at = 0;
#if HAVE_AVX2
    if (cpu_has_avx2())
        count = count_blocks(s, &at, byte);
#endif
    for (; at < s.len; at++)
        count += s.ptr[at] == byte;
    return count;
}
