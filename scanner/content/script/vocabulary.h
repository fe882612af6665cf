/* The names and words that the script analyser looks for, from the lists script-* in rules/packs.
 * Case is ignored, as VBScript and COM objects ignore it. */
#ifndef MHTSCAN_CONTENT_SCRIPT_VOCABULARY_H
#define MHTSCAN_CONTENT_SCRIPT_VOCABULARY_H

#include "scanner/content/analysis.h"

enum effect {
    EFFECT_DECODE,
    EFFECT_RUN,
    EFFECT_WRITE,
    EFFECT_NAVIGATE,
    EFFECT_OPEN,
    EFFECT_REQUEST,
    EFFECT_SOURCE,
    EFFECT_CREATE,
    EFFECT_WATCHED,
    EFFECTS
};

struct term {
    span name; /* in lower case */
    enum effect effect;
};

/* Tells from four bytes that no entry starts there, which is so for nearly every word. */
enum { FILTER_BITS = 13 };
struct word_filter {
    uint64_t bits[(1 << FILTER_BITS) / 64];
};

struct vocabulary {
    struct word_filter name_filter, word_filter;
    /* For each of a name's first bytes, by its low six bits: the groups of names that have it
     * there. */
    unsigned char groups[4][64];
    uint64_t lengths[32]; /* of the names, by the low bits of their first letter */
    struct table names;   /* struct term */
    const span *words;    /* the sensitive ones */
    size_t word_count;
};

static inline uint32_t filter_slot(uint32_t first_bytes) {
    return (first_bytes | 0x20202020) * 0x9E3779B1U >> (32 - FILTER_BITS);
}

static inline bool filter_passes(const struct word_filter *filter, uint32_t first_bytes) {
    uint32_t slot = filter_slot(first_bytes);
    return filter->bits[slot / 64] >> slot % 64 & 1;
}

/* Made once for each scan. NULL without memory. */
const struct vocabulary *vocabulary_of(const struct analysis *analysis);
/* NULL if the name is of no interest. */
const struct term *vocabulary_find(const struct vocabulary *vocabulary, span name);
span effect_name(enum effect effect);

#endif
