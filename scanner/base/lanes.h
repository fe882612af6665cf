/* Searches that test sixteen bytes at a time. They are written with the compiler's generic vectors,
 * so that one form serves every processor. */
#ifndef MHTSCAN_BASE_LANES_H
#define MHTSCAN_BASE_LANES_H

#include "scanner/base/simd.h"
#include "scanner/base/tally.h"

enum { LANES = 16 };
typedef unsigned char lanes __attribute__((vector_size(LANES)));
typedef signed char lane_mask __attribute__((vector_size(LANES)));

/* Marks the lanes that are sought. `next` holds the byte after each one, or 0 at the end. */
typedef lane_mask lane_test(lanes bytes, lanes next);

#define LANES_INLINE static inline __attribute__((always_inline))

LANES_INLINE lane_mask lanes_between(lanes bytes, unsigned char low, unsigned char high) {
    /* SSE2 compares only with a sign. */
    return (lane_mask)(bytes + (unsigned char)(0x7f - high)) >= (signed char)(0x7f - (high - low));
}

LANES_INLINE lane_mask lanes_unprintable(lanes bytes, lanes) {
    return (lane_mask)(bytes + 1) <= ' ';
}

/* As ascii_is_base64. */
LANES_INLINE lane_mask lanes_base64(lanes bytes, lanes) {
    return lanes_between(bytes | 0x20, 'a', 'z') | lanes_between(bytes, '/', '9') | (bytes == '+');
}

/* A bit for each marked lane, the first lowest. */
LANES_INLINE unsigned lanes_bits(lane_mask mask) {
#if HAVE_SSE2
    return (unsigned)_mm_movemask_epi8((__m128i)mask);
#else
    unsigned marks = 0;
    uint64_t halves[2];
    memcpy(halves, &mask, sizeof halves);
    for (unsigned lane = 0; (halves[0] | halves[1]) && lane < LANES; lane++)
        marks |= (mask[lane] ? 1U : 0) << lane;
    return marks;
#endif
}

/* Fewer than LANES bytes, then zeros. The pieces overlap, since a copy of unknown length would be a
 * call. */
LANES_INLINE lanes lanes_load_few(span text) {
    typedef uint64_t halves __attribute__((vector_size(LANES)));
    size_t count = text.len;
    uint64_t low = 0, high = 0;
    if (count >= 8) {
        low = span_le64(text, 0);
        high = span_le64(text, count - 8) >> 8 >> 8 * (15 - count);
    } else if (count >= 4) {
        low = span_le32(text, 0) | (uint64_t)span_le32(text, count - 4) << 8 * (count - 4);
    } else if (count) {
        low = text.ptr[0] | (uint64_t)text.ptr[count / 2] << 8 * (count / 2) |
              (uint64_t)text.ptr[count - 1] << 8 * (count - 1);
    }
    return (lanes)(halves){htole64(low), htole64(high)};
}

/* The bytes from `at`, which is not past the end of `s`, with zeros after that end. */
LANES_INLINE lanes lanes_load(span s, size_t at) {
    lanes bytes;
    if (s.len - at < LANES)
        return lanes_load_few(span_of(s.ptr + at, s.len - at));
    memcpy(&bytes, s.ptr + at, LANES);
    return bytes;
}

/* The marks of the bytes from `at`, with the first in bit 0. `at` is inside `s`. */
LANES_INLINE unsigned lanes_marks(span s, size_t at, lane_test *test) {
    lanes bytes, next;
    size_t left = s.len - at, overlap = 0;
    if (left > LANES) {
        memcpy(&bytes, s.ptr + at, LANES);
        memcpy(&next, s.ptr + at + 1, LANES);
    } else {
        overlap = s.len >= LANES ? LANES - left : 0;
        bytes = lanes_load(s, at - overlap);
        next = __builtin_shufflevector(bytes, (lanes){0}, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13,
                                       14, 15, 16);
    }
    unsigned marks = lanes_bits(test(bytes, next));
    return left > LANES ? marks : marks >> overlap & ((1U << left) - 1);
}

/* The offset of the first marked byte at or after `from`, or `s.len`. */
LANES_INLINE size_t lanes_find(span s, size_t from, lane_test *test) {
    size_t at = from;
    for (; at < s.len && s.len - at > LANES; at += LANES) {
        unsigned marks = lanes_marks(s, at, test);
        if (marks)
            return at + (size_t)__builtin_ctz(marks);
    }
    unsigned marks = at < s.len ? lanes_marks(s, at, test) : 0;
    return marks ? at + (size_t)__builtin_ctz(marks) : s.len;
}

/* The offset after the last marked byte at or after `floor`, or else `floor`. The test gets no
 * `next`. */
LANES_INLINE size_t lanes_find_back(span s, size_t floor, lane_test *test) {
    for (size_t end = s.len; end > floor;) {
        size_t count = size_min(end - floor, LANES), start = end - size_min(end, LANES);
        unsigned marks = lanes_bits(test(lanes_load(s, start), (lanes){0}));
        // NOLINTNEXTLINE(clang-analyzer-core.BitwiseShift): by less than LANES
        marks = marks >> (end - count - start) & ((1U << count) - 1);
        end -= count;
        if (marks)
            return end + 32 - (size_t)__builtin_clz(marks);
    }
    return floor;
}

LANES_INLINE size_t lanes_count(span s, lane_test *test) {
    size_t count = 0;
    for (size_t at = 0; at < s.len; at += LANES)
        count += (size_t)__builtin_popcount(lanes_marks(s, at, test));
    return count;
}

LANES_INLINE struct tally lanes_tally(span s, size_t from, lane_test *test) {
    struct tally tally = {0};
    for (size_t at = from; at < s.len; at += LANES) {
        unsigned marks = lanes_marks(s, at, test);
        if (marks)
            tally_add_mask(&tally, at, marks);
    }
    return tally;
}

#endif
