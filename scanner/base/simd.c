/* Searches over long runs. What a vector loop leaves is done by the portable loop after it. */
#include "scanner/base/simd.h"

#include "scanner/base/avx2.h"

#if HAVE_AVX2
TARGET_AVX2 static inline __m256i load(span s, size_t at) {
    return simd_load(s.ptr + at);
}

TARGET_AVX2 static size_t skip_ascii_blocks(span s, size_t at) {
    for (; s.len - at >= 64; at += 64) {
        __m256i low = load(s, at), high = load(s, at + 32);
        if (simd_mask(_mm256_or_si256(low, high)))
            return at + (size_t)__builtin_ctzll(simd_bits(low, high));
    }
    return at;
}

TARGET_AVX2 static inline __m256i holds(span s, size_t at, unsigned char byte) {
    return simd_is(load(s, at) | _mm256_set1_epi8(0x20), (char)(byte | 0x20));
}

TARGET_AVX2 static inline __m256i holds_likeness(span s, size_t at, span needle) {
    size_t middle = needle.len / 2, last = needle.len - 1;
    return holds(s, at, needle.ptr[0]) & holds(s, at + middle, needle.ptr[middle]) &
           holds(s, at + last, needle.ptr[last]);
}

/* `s` has room for a block of needles. The last block may overlap what has been searched. */
TARGET_AVX2 static size_t skip_to_likeness_avx2(span s, size_t at, span needle) {
    size_t end = s.len - needle.len + 1;
    for (; end - at >= 64; at += 64) {
        __m256i low = holds_likeness(s, at, needle), high = holds_likeness(s, at + 32, needle);
        if (simd_mask(low | high))
            return at + (size_t)__builtin_ctzll(simd_bits(low, high));
    }
    for (; at < end; at += 32) {
        size_t block = size_min(at, end - 32);
        uint32_t hits = simd_mask(holds_likeness(s, block, needle)) >> (at - block);
        if (hits)
            return at + (size_t)__builtin_ctz(hits);
    }
    return s.len;
}

TARGET_AVX2 static size_t count_blocks(span s, size_t *at, unsigned char byte) {
    const __m256i wanted = _mm256_set1_epi8((char)byte);
    size_t count = 0, i = 0;
    for (; s.len - i >= 64; i += 64)
        count += (size_t)__builtin_popcountll(simd_bits(
            _mm256_cmpeq_epi8(load(s, i), wanted), _mm256_cmpeq_epi8(load(s, i + 32), wanted)));
    for (; s.len - i >= 16; i += 16)
        count += (size_t)__builtin_popcount((unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(
            _mm_loadu_si128((const void *)(s.ptr + i)), _mm256_castsi256_si128(wanted))));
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
    size_t count = 0, at = 0;
#if HAVE_AVX2
    if (cpu_has_avx2())
        count = count_blocks(s, &at, byte);
#endif
    for (; at < s.len; at++)
        count += s.ptr[at] == byte;
    return count;
}
