/* A fixed set of texts that ignores ASCII case. Rules choose its members and inputs only look them
 * up, so unlike table.h it needs no keyed hash. */
#ifndef MHTSCAN_RULES_TEXT_SET_H
#define MHTSCAN_RULES_TEXT_SET_H

#include "scanner/base/arena.h"

struct text_set {
    const span *items;
    size_t count;
    uint32_t *slots; /* an item's index plus 1 */
    size_t mask;
    uint64_t marks; /* the text_mark of each item */
    size_t longest;
};

/* Borrows `items`. False without memory. */
bool text_set_build(struct text_set *set, struct arena *arena, const span *items, size_t count);
size_t text_set_probe(const struct text_set *set, span text);

/* One of 64 bits, which tells most texts from those of a small set. */
static inline uint64_t text_mark(span text) {
    return (uint64_t)1 << (text.len * 11 + (span_at(text, 0) | 0x20U) +
                           (span_at(text, text.len - 1) | 0x20U) * 5) %
                              64;
}

/* The index of the first equal item, or NO_OFFSET. */
static inline size_t text_set_find(const struct text_set *set, span text) {
    bool possible = set->marks & text_mark(text) && text.len <= set->longest;
    return possible ? text_set_probe(set, text) : NO_OFFSET;
}

#endif
