#include "scanner/base/lexicon.h"

#include "scanner/base/lanes.h"

static uint64_t places_of(unsigned char tag, const unsigned char *tags) {
    uint64_t places = 0;
#pragma GCC unroll 4
    for (size_t at = 0; at < LEXICON_BLOCK; at += LANES)
        places |= (uint64_t)lanes_bits(lanes_load(span_of(tags, LEXICON_BLOCK), at) == tag) << at;
    return places;
}

size_t lexicon_find(span text, const span *words, const unsigned char *tags, size_t count) {
    if (!text.len)
        return count;
    unsigned char tag = LEXICON_HASH(text.ptr, text.len);
    for (size_t block = 0; block < count; block += LEXICON_BLOCK) {
        for (uint64_t places = places_of(tag, tags + block); places; places &= places - 1) {
            size_t at = block + (size_t)__builtin_ctzll(places);
            if (at < count && words[at].len == text.len && same_but_for_case(text, words[at]))
                return at;
        }
    }
    return count;
}
