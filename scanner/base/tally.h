/* How often something occurs, and where it occurs first. */
#ifndef MHTSCAN_BASE_TALLY_H
#define MHTSCAN_BASE_TALLY_H

#include "scanner/base/span.h"

enum { TALLY_PLACES = 5 };

struct tally {
    size_t count;
    size_t at[TALLY_PLACES];
};

static inline void tally_add(struct tally *tally, size_t offset) {
    if (tally->count < TALLY_PLACES)
        tally->at[tally->count] = offset;
    tally->count++;
}

/* Adds `base` + n for each bit n of `mask`. */
static inline void tally_add_mask(struct tally *tally, size_t base, uint64_t mask) {
    for (; tally->count < TALLY_PLACES && mask; mask &= mask - 1)
        tally->at[tally->count++] = base + (size_t)__builtin_ctzll(mask);
    tally->count += (size_t)__builtin_popcountll(mask);
}

static inline void tally_append(struct tally *tally, const struct tally *later) {
    for (size_t i = 0; i < later->count && tally->count + i < TALLY_PLACES; i++)
        tally->at[tally->count + i] = later->at[i];
    tally->count += later->count;
}

#endif
