/* How vector kernels are chosen. A kernel has a portable form and, where HAVE_AVX2 is set, a form
 * marked TARGET_AVX2, and the hottest also one marked TARGET_AVX512. All give the same result, and
 * tests compare them. Short searches use SSE2 inline, which every x86-64 processor has.
 * -DMHTSCAN_PORTABLE leaves out all of these. */
#ifndef MHTSCAN_BASE_SIMD_H
#define MHTSCAN_BASE_SIMD_H

#include "scanner/base/span.h"

/* The widest form that a kernel may take. Only tests ask for less than the best. */
enum vectors { VECTORS_BEST, VECTORS_AVX2, VECTORS_NONE, VECTOR_CHOICES };

#if defined(__x86_64__) && !defined(MHTSCAN_PORTABLE)
#define HAVE_SSE2 1
#define HAVE_AVX2 1
#define TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt")))
#define TARGET_AVX512                                                                              \
    __attribute__((target("avx512bw,avx512vbmi,avx512vbmi2,bmi,bmi2,lzcnt,popcnt")))
#include <emmintrin.h>

static inline bool cpu_has_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}

/* The processors before VBMI2 also lower their clock for these instructions. */
static inline bool cpu_has_avx512(void) {
    return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi") &&
           __builtin_cpu_supports("avx512vbmi2");
}
#else
#define HAVE_SSE2 0
#define HAVE_AVX2 0
#endif

/* For long passes, since the processor does not fetch ahead across pages. Any address will do. */
static inline void prefetch_ahead(const unsigned char *bytes) {
    __builtin_prefetch((const void *)((uintptr_t)bytes + 2048)); // NOLINT(*-int-to-ptr)
}

#if HAVE_SSE2
static inline unsigned block_has(const unsigned char *bytes, unsigned char a, unsigned char b,
                                 unsigned char c, unsigned char d) {
    __m128i block = _mm_loadu_si128((const __m128i *)(const void *)bytes);
    __m128i ab = _mm_or_si128(_mm_cmpeq_epi8(block, _mm_set1_epi8((char)a)),
                              _mm_cmpeq_epi8(block, _mm_set1_epi8((char)b)));
    __m128i cd = _mm_or_si128(_mm_cmpeq_epi8(block, _mm_set1_epi8((char)c)),
                              _mm_cmpeq_epi8(block, _mm_set1_epi8((char)d)));
    return (unsigned)_mm_movemask_epi8(_mm_or_si128(ab, cd));
}
#endif

/* The offset of the first of four bytes at or after `from`, or `s.len`. Repeat a byte to look for
 * fewer. */
static inline __attribute__((always_inline)) size_t span_skip_to(span s, size_t from,
                                                                 unsigned char a, unsigned char b,
                                                                 unsigned char c, unsigned char d) {
    size_t at = size_min(from, s.len);
#if HAVE_SSE2
    if (s.len >= 16) {
        size_t last = s.len - 16;
        for (; at < last; at += 16) {
            unsigned hits = block_has(s.ptr + at, a, b, c, d);
            if (hits)
                return at + (size_t)__builtin_ctz(hits);
        }
        /* The last block overlaps what has been searched. */
        return at + (size_t)__builtin_ctz((block_has(s.ptr + last, a, b, c, d) | 1 << 16) >>
                                          (at - last));
    }
#endif
    while (at < s.len && s.ptr[at] != a && s.ptr[at] != b && s.ptr[at] != c && s.ptr[at] != d)
        at++;
    return at;
}

/* The offset of the first byte over 127 at or after `from`, or `s.len`. */
size_t span_skip_ascii(span s, size_t from);
/* The same for a byte that is neither printable ASCII, a tab, CR nor LF. Most text has none, so one
 * such pass can spare several for particular bytes. */
size_t span_skip_plain_with(span s, size_t from, enum vectors vectors);

static inline size_t span_skip_plain(span s, size_t from) {
    return span_skip_plain_with(s, from, VECTORS_BEST);
}

/* The first offset at or after `from` that may hold `needle`, which is not empty, in either case;
 * or `s.len`. It looks at a few bytes only, so it can give false hits, but it skips no true one. */
size_t span_skip_to_likeness_with(span s, size_t from, span needle, enum vectors vectors);

static inline size_t span_skip_to_likeness(span s, size_t from, span needle) {
    return span_skip_to_likeness_with(s, from, needle, VECTORS_BEST);
}

size_t span_count_byte(span s, unsigned char byte);

#endif
