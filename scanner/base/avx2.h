/* Small steps that the AVX2 and AVX-512 kernels share. */
#ifndef MHTSCAN_BASE_AVX2_H
#define MHTSCAN_BASE_AVX2_H

#include "scanner/base/simd.h"

#if HAVE_AVX2
#include <immintrin.h>

/* A table for _mm256_shuffle_epi8: the same sixteen bytes in each lane. */
#define SIMD_TABLE(...) _mm256_setr_epi8(__VA_ARGS__, __VA_ARGS__)
#define WSP_BY_LOW_NIBBLE ' ', 0, 0, 0, 0, 0, 0, 0, 0, '\t', 0, 0, 0, 0, 0, 0
#define LAYOUT_BY_LOW_NIBBLE ' ', 0, 0, 0, 0, 0, 0, 0, 0, '\t', '\n', 0, 0, '\r', 0, 0

TARGET_AVX2 static inline __m256i simd_load(const unsigned char *bytes) {
    return _mm256_loadu_si256((const __m256i *)(const void *)bytes);
}

TARGET_AVX2 static inline __m256i simd_is(__m256i bytes, char byte) {
    return _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(byte));
}

TARGET_AVX2 static inline __m256i simd_is_wsp(__m256i bytes) {
    return _mm256_cmpeq_epi8(_mm256_shuffle_epi8(SIMD_TABLE(WSP_BY_LOW_NIBBLE), bytes), bytes);
}

/* Neither printable ASCII, a tab, CR nor LF. */
TARGET_AVX2 static inline __m256i simd_is_unusual(__m256i bytes) {
    __m256i layout = _mm256_shuffle_epi8(SIMD_TABLE(LAYOUT_BY_LOW_NIBBLE), bytes);
    __m256i unprintable =
        _mm256_cmpgt_epi8(_mm256_set1_epi8(' ' + 1), _mm256_add_epi8(bytes, _mm256_set1_epi8(1)));
    return _mm256_andnot_si256(_mm256_cmpeq_epi8(layout, bytes), unprintable);
}

/* A space or below. */
TARGET_AVX2 static inline __m256i simd_is_blank(__m256i bytes) {
    return _mm256_cmpeq_epi8(_mm256_min_epu8(bytes, _mm256_set1_epi8(' ')), bytes);
}

TARGET_AVX2 static inline uint32_t simd_mask(__m256i bytes) {
    return (uint32_t)_mm256_movemask_epi8(bytes);
}

/* The top bit of each of 64 bytes. */
TARGET_AVX2 static inline uint64_t simd_bits(__m256i low, __m256i high) {
    return simd_mask(low) | (uint64_t)simd_mask(high) << 32;
}

#define WIDE_TABLE(...) _mm512_broadcast_i32x4(_mm_setr_epi8(__VA_ARGS__))

TARGET_AVX512 static inline uint64_t wide_is(__m512i bytes, char byte) {
    return _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8(byte));
}

TARGET_AVX512 static inline uint64_t wide_is_wsp(__m512i bytes) {
    return _mm512_cmpeq_epi8_mask(_mm512_shuffle_epi8(WIDE_TABLE(WSP_BY_LOW_NIBBLE), bytes), bytes);
}
#endif

#endif
