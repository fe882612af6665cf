/* Borrowed bytes with a length. Slicing clamps and reads past the end give zero, so no offset
 * taken from an input can leave its span. A null `ptr` means absent, as opposed to empty. */
#ifndef MHTSCAN_BASE_SPAN_H
#define MHTSCAN_BASE_SPAN_H

#include "scanner/base/ascii.h"

#include <endian.h>
#include <stdckdint.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const unsigned char *ptr;
    size_t len;
} span;

/* SPAN_INIT is the form for static tables. */
#define SPAN_INIT(literal) {(const unsigned char *)"" literal, sizeof(literal) - 1}
#define SPAN(literal) ((span)SPAN_INIT(literal))
#define NO_SPAN ((span){NULL, 0})
#define NO_OFFSET SIZE_MAX
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline size_t size_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t size_max(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline int size_compare(size_t a, size_t b) {
    return (a > b) - (a < b);
}

/* Saturating arithmetic: SIZE_MAX is a size that no budget grants. */
static inline size_t size_add(size_t a, size_t b) {
    size_t sum;
    return ckd_add(&sum, a, b) ? SIZE_MAX : sum;
}

static inline size_t size_mul(size_t a, size_t b) {
    size_t product;
    return ckd_mul(&product, a, b) ? SIZE_MAX : product;
}

static inline span span_of(const void *ptr, size_t len) {
    return (span){ptr, len};
}

static inline span span_cstr(const char *text) {
    return text ? span_of(text, strlen(text)) : NO_SPAN;
}

static inline span span_sub(span s, size_t offset, size_t len) {
    offset = size_min(offset, s.len);
    // NOLINTNEXTLINE(clang-analyzer-core.NullPointerArithm): an absent span has no length
    return (span){offset ? s.ptr + offset : s.ptr, size_min(len, s.len - offset)};
}

static inline span span_from(span s, size_t offset) {
    return span_sub(s, offset, SIZE_MAX);
}

static inline span span_between(span s, size_t start, size_t end) {
    return span_sub(s, start, end > start ? end - start : 0);
}

/* Where `inner` starts in `outer`, or NO_OFFSET if it lies elsewhere. */
static inline size_t span_offset(span outer, span inner) {
    size_t distance = (uintptr_t)inner.ptr - (uintptr_t)outer.ptr;
    return distance <= outer.len ? distance : NO_OFFSET;
}

static inline unsigned char span_at(span s, size_t offset) {
    return offset < s.len ? s.ptr[offset] : 0;
}

static inline bool span_eq(span a, span b) {
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

/* Whether the `size` bytes at `a` and `b`, which are at most eight, differ in more than case. */
static inline __attribute__((always_inline)) bool
word_differs(const unsigned char *a, const unsigned char *b, size_t size) {
    const uint64_t ones = 0x0101010101010101;
    uint64_t x = 0, y = 0;
    memcpy(&x, a, size);
    memcpy(&y, b, size);
    /* For a literal, the rest folds into one mask. */
    if (!__builtin_constant_p(y) && x == y)
        return false;
    /* The additions carry into a byte's top bit from 'a' on, and from past 'z' on. */
    uint64_t small = (y | 0x20 * ones) & 0x7f * ones;
    uint64_t letters = (small + (0x80 - 'a') * ones) & ~(small + (0x7f - 'z') * ones) & ~y;
    return (x ^ y) & ~((letters & 0x80 * ones) >> 2);
}

/* For spans of one length. */
static inline __attribute__((always_inline)) bool same_but_for_case(span a, span b) {
    size_t len = b.len;
    if (len >= 8) {
        for (size_t at = 0; at + 8 < len; at += 8)
            if (word_differs(a.ptr + at, b.ptr + at, 8))
                return false;
        return !word_differs(a.ptr + len - 8, b.ptr + len - 8, 8);
    }
    if (len >= 4)
        return !word_differs(a.ptr, b.ptr, 4) && !word_differs(a.ptr + len - 4, b.ptr + len - 4, 4);
    if (len >= 2)
        return !word_differs(a.ptr, b.ptr, 2) && !word_differs(a.ptr + len - 2, b.ptr + len - 2, 2);
    return !len || !word_differs(a.ptr, b.ptr, 1);
}

bool span_same_but_for_case(span a, span b);

/* The functions with an `i` ignore ASCII case. They are quickest with a literal second. */
static inline __attribute__((always_inline)) bool span_ieq(span a, span b) {
    return a.len == b.len &&
           (__builtin_constant_p(b.len)
                ? same_but_for_case(a, b)
                : !b.len || (!((a.ptr[0] ^ b.ptr[0]) & ~0x20) && span_same_but_for_case(a, b)));
}

static inline bool span_starts(span s, span prefix) {
    return s.len >= prefix.len && span_eq(span_of(s.ptr, prefix.len), prefix);
}

static inline __attribute__((always_inline)) bool span_istarts(span s, span prefix) {
    return s.len >= prefix.len && span_ieq(span_of(s.ptr, prefix.len), prefix);
}

static inline bool span_ends(span s, span suffix) {
    return s.len >= suffix.len && span_eq(span_from(s, s.len - suffix.len), suffix);
}

static inline bool span_iends(span s, span suffix) {
    return s.len >= suffix.len && span_ieq(span_from(s, s.len - suffix.len), suffix);
}

/* The searches start at `from` and give an offset in `s`, or NO_OFFSET. All are linear. */
static inline size_t span_find_byte(span s, size_t from, unsigned char byte) {
    const unsigned char *hit = from < s.len ? memchr(s.ptr + from, byte, s.len - from) : NULL;
    return hit ? (size_t)(hit - s.ptr) : NO_OFFSET;
}

size_t span_find(span s, size_t from, span needle);
/* For short, fixed needles. */
size_t span_ifind(span s, size_t from, span needle);
size_t span_rfind_byte(span s, unsigned char byte);

static inline bool span_icontains(span s, span needle) {
    return span_ifind(s, 0, needle) != NO_OFFSET;
}

/* These two give the offset after the run that starts at `at`. */
static inline size_t span_skip_wsp(span s, size_t at) {
    while (ascii_is_wsp(span_at(s, at)))
        at++;
    return at;
}

static inline size_t span_skip_space(span s, size_t at) {
    while (ascii_is_space(span_at(s, at)))
        at++;
    return at;
}

void copy_lowered(unsigned char *out, span text);
/* Two digits for each byte, in lower case. */
void copy_as_hex(unsigned char *out, span bytes);
/* Orders like memcmp, the shorter first. */
int span_compare(span a, span b);

/* The first of `count` spans that `s` equals, ignoring case; or else `count`. */
static inline __attribute__((always_inline)) size_t span_index(span s, const span *set,
                                                               size_t count) {
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++)
        if (span_ieq(s, set[i]))
            return i;
    return count;
}

static inline __attribute__((always_inline)) bool span_in(span s, const span *set, size_t count) {
    return span_index(s, set, count) < count;
}

/* Without leading and trailing white space. */
span span_trim(span s);
/* Without leading white space. */
static inline span span_trim_start(span s) {
    return span_from(s, span_skip_space(s, 0));
}

/* What follows the last slash of either kind. */
span span_last_step(span path);
/* Returns what comes before the next `separator` and moves `*rest` past it. */
span span_cut(span *rest, unsigned char separator);
/* Reads `s`, which must be all digits, as a number that saturates at SIZE_MAX. */
bool span_to_size(span s, size_t *value);

enum { DECIMAL_SIZE = 20 };
/* The digits of `value`, at the end of `room`. */
span span_decimal(unsigned char room[DECIMAL_SIZE], size_t value);

/* A number that does not fit reads as 0. */
static inline __attribute__((always_inline)) uint64_t span_le(span s, size_t offset, size_t size) {
    uint64_t word = 0;
    if (s.len >= size && offset <= s.len - size)
        memcpy(&word, s.ptr + offset, size);
    return le64toh(word);
}

static inline uint16_t span_le16(span s, size_t offset) {
    return (uint16_t)span_le(s, offset, 2);
}

static inline uint32_t span_le32(span s, size_t offset) {
    return (uint32_t)span_le(s, offset, 4);
}

static inline uint64_t span_le64(span s, size_t offset) {
    return span_le(s, offset, 8);
}

static inline uint16_t span_be16(span s, size_t offset) {
    return __builtin_bswap16(span_le16(s, offset));
}

static inline uint32_t span_be32(span s, size_t offset) {
    return __builtin_bswap32(span_le32(s, offset));
}

#endif
