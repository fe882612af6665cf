/* Finds known names through a perfect hash of their length and first eight bytes. It is inline
 * because the tokenizer calls it for every tag and attribute. */
#ifndef MHTSCAN_CONTENT_HTML_NAME_LOOKUP_H
#define MHTSCAN_CONTENT_HTML_NAME_LOOKUP_H

#include "scanner/content/html/names.h"

struct known_name {
    uint64_t head;
    char text[22];
    unsigned char len, traits;
};

#include "html_names.inc"

#define INLINE static inline __attribute__((always_inline))

/* Up to eight bytes of `name` in lower case, the first lowest. `room` bytes may be read. */
static inline uint64_t name_head(span name, size_t room) {
    const uint64_t ones = 0x0101010101010101;
    uint64_t word = 0;
    if (room >= 8) {
        memcpy(&word, name.ptr, 8);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
        word = __builtin_bswap64(word);
#endif
        word &= UINT64_MAX >> (64 - 8 * size_min(name.len, 8));
    } else {
        for (size_t i = 0; i < name.len; i++)
            word |= (uint64_t)name.ptr[i] << 8 * i;
    }
    uint64_t low = word & ones * 0x7f;
    uint64_t upper = (low + ones * (0x80 - 'A')) & ~(low + ones * (0x7f - 'Z')) & ~word;
    return word | (upper & ones * 0x80) >> 2;
}

static inline size_t name_slot(uint64_t head, size_t len, uint64_t multiplier) {
    return (size_t)((head + len) * multiplier >> (64 - NAME_SLOT_BITS));
}

INLINE bool name_is(const struct known_name *known, span name, uint64_t head) {
    return known->head == head && known->len == name.len &&
           (name.len <= 8 || span_ieq(span_from(name, 8), span_of(known->text + 8, name.len - 8)));
}

/* `name` is not empty. */
INLINE enum element element_find(span name, size_t room) {
    uint64_t head = name_head(name, room);
    unsigned id = element_slots[name_slot(head, name.len, ELEMENT_MULTIPLIER)];
    return name_is(&element_names[id], name, head) ? (enum element)id : ELEMENT_OTHER;
}

INLINE enum attribute attribute_find(span name, size_t room) {
    uint64_t head = name_head(name, room);
    unsigned id = attribute_slots[name_slot(head, name.len, ATTRIBUTE_MULTIPLIER)];
    if (name_is(&attribute_names[id], name, head))
        return (enum attribute)id;
    if (name.len > 5 && name.ptr[name.len - 5] == ':' && span_iends(name, SPAN("href")))
        return span_eq(name, SPAN("xmlns:href")) ? ATTRIBUTE_XMLNS : ATTRIBUTE_PREFIX_HREF;
    if ((head & 0xffff) == HEAD_ON)
        return ATTRIBUTE_ON;
    if ((head & 0xffffffffff) == HEAD_XMLNS)
        return ATTRIBUTE_XMLNS;
    return ATTRIBUTE_OTHER;
}

#endif
