/* Open addressing, at most a quarter full, so that most misses meet an empty slot at once. */
#include "rules/engine/text_set.h"

static size_t hash_folded(span text) {
    const uint64_t odd = 0x9e3779b97f4a7c15;
    const uint64_t case_bits = 0x2020202020202020;
    uint64_t hash = text.len;
    if (text.len >= 8) {
        for (size_t at = 0; at + 8 < text.len; at += 8) {
            hash = (hash ^ (span_le64(text, at) | case_bits)) * odd;
            hash ^= hash >> 32;
        }
        hash ^= span_le64(text, text.len - 8) | case_bits;
    } else if (text.len >= 4) {
        hash ^= (uint64_t)span_le32(text, 0) << 32 | span_le32(text, text.len - 4) | case_bits;
    } else {
        for (size_t at = 0; at < text.len; at++)
            hash = hash << 8 | text.ptr[at] | 0x20;
    }
    hash *= odd;
    return (size_t)((hash ^ hash >> 32) * odd >> 32);
}

/* The slot that holds the text, or the empty one where it belongs. */
static uint32_t *slot_for(const struct text_set *set, span text) {
    size_t at = hash_folded(text) & set->mask;
    while (set->slots[at] && !span_ieq(set->items[set->slots[at] - 1], text))
        at = (at + 1) & set->mask;
    return &set->slots[at];
}

bool text_set_build(struct text_set *set, struct arena *arena, const span *items, size_t count) {
    size_t capacity = 4;
    while (capacity / 4 < count)
        capacity *= 2;
    *set = (struct text_set){.items = items, .count = count, .mask = capacity - 1};
    set->slots = ARENA_ARRAY(arena, uint32_t, capacity);
    if (!set->slots)
        return false;
    for (size_t i = 0; i < count; i++) {
        uint32_t *slot = slot_for(set, items[i]);
        if (!*slot)
            *slot = (uint32_t)i + 1;
        set->marks |= text_mark(items[i]);
        set->longest = size_max(set->longest, items[i].len);
    }
    return true;
}

size_t text_set_probe(const struct text_set *set, span text) {
    if (set->count == 1)
        return span_ieq(set->items[0], text) ? 0 : NO_OFFSET;
    uint32_t slot = *slot_for(set, text);
    return slot ? slot - 1 : NO_OFFSET;
}
