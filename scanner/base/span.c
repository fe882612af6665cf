#include "scanner/base/span.h"

#include "scanner/base/lanes.h"

enum { SHORT_NEEDLE = 16 };

static inline __attribute__((always_inline)) size_t find_by_ends(span s, size_t from, span needle,
                                                                 bool (*starts)(span, span)) {
    if (needle.len == 0)
        return from;
    for (size_t at = from;; at++) {
        at = span_skip_to_likeness(s, at, needle);
        if (at == s.len)
            return NO_OFFSET;
        if (starts(span_from(s, at), needle))
            return at;
    }
}

size_t span_find(span s, size_t from, span needle) {
    if (from > s.len || needle.len > s.len - from)
        return NO_OFFSET;
    if (needle.len == 1)
        return span_find_byte(s, from, needle.ptr[0]);
    /* memmem takes long to start, but is linear for any needle. */
    if (needle.len <= SHORT_NEEDLE)
        return find_by_ends(s, from, needle, span_starts);
    const unsigned char *hit = memmem(s.ptr + from, s.len - from, needle.ptr, needle.len);
    return hit ? (size_t)(hit - s.ptr) : NO_OFFSET;
}

size_t span_ifind(span s, size_t from, span needle) {
    return from > s.len ? NO_OFFSET : find_by_ends(s, from, needle, span_istarts);
}

size_t span_rfind_byte(span s, unsigned char byte) {
    const unsigned char *hit = s.len ? memrchr(s.ptr, byte, s.len) : NULL;
    return hit ? (size_t)(hit - s.ptr) : NO_OFFSET;
}

bool span_same_but_for_case(span a, span b) {
    return same_but_for_case(a, b);
}

void copy_lowered(unsigned char *out, span text) {
    for (size_t at = 0; text.len < LANES && at < text.len; at++)
        out[at] = ascii_lower(text.ptr[at]);
    for (size_t at = 0; text.len >= LANES && at < text.len; at += LANES) {
        size_t start = size_min(at, text.len - LANES);
        lanes bytes = lanes_load(text, start);
        bytes |= (lanes)lanes_between(bytes, 'A', 'Z') & 0x20;
        memcpy(out + start, &bytes, LANES);
    }
}

static inline lanes hex_digits(lanes values) {
    return values + '0' + ((lanes)((lane_mask)values > 9) & ('a' - '0' - 10));
}

void copy_as_hex(unsigned char *out, span bytes) {
    for (size_t at = 0; at < bytes.len; at += LANES) {
        lanes block = lanes_load(bytes, at), high = hex_digits(block >> 4),
              low = hex_digits(block & 15);
        lanes digits[] = {__builtin_shufflevector(high, low, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5,
                                                  21, 6, 22, 7, 23),
                          __builtin_shufflevector(high, low, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28,
                                                  13, 29, 14, 30, 15, 31)};
        if (bytes.len - at >= LANES)
            memcpy(out + 2 * at, digits, sizeof digits);
        else
            memcpy(out + 2 * at, digits, 2 * (bytes.len - at));
    }
}

int span_compare(span a, span b) {
    size_t common = size_min(a.len, b.len);
    int order = common ? memcmp(a.ptr, b.ptr, common) : 0;
    return order ? order : size_compare(a.len, b.len);
}

span span_trim(span s) {
    size_t start = 0, end = s.len;
    while (start < end && ascii_is_space(s.ptr[start]))
        start++;
    while (end > start && ascii_is_space(s.ptr[end - 1]))
        end--;
    return span_between(s, start, end);
}

span span_last_step(span path) {
    size_t at = path.len;
    while (at && !ascii_is_slash(path.ptr[at - 1]))
        at--;
    return span_from(path, at);
}

span span_cut(span *rest, unsigned char separator) {
    size_t at = span_find_byte(*rest, 0, separator);
    span head = span_sub(*rest, 0, at);
    *rest = span_from(*rest, size_add(at, 1));
    return head;
}

bool span_to_size(span s, size_t *value) {
    *value = 0;
    for (size_t i = 0; i < s.len; i++) {
        if (!ascii_is_digit(s.ptr[i]))
            return false;
        *value = size_add(size_mul(*value, 10), (size_t)(s.ptr[i] - '0'));
    }
    return s.len > 0;
}

span span_decimal(unsigned char room[DECIMAL_SIZE], size_t value) {
    size_t start = DECIMAL_SIZE;
    do
        room[--start] = (unsigned char)('0' + value % 10);
    while (value /= 10);
    return span_of(room + start, DECIMAL_SIZE - start);
}
