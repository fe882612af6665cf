/* Bytes together with the way back to the input, so that a fault found after any number of
 * decoding steps can be given a place in the file. */
#ifndef MHTSCAN_BASE_REGION_H
#define MHTSCAN_BASE_REGION_H

#include "scanner/base/span.h"

enum region_kind {
    REGION_SLICE,   /* the same bytes as in `outer` */
    REGION_DECODED, /* decoded or unpacked from `outer` */
    REGION_VIEW,    /* another spelling of `outer`, such as its text in UTF-8 */
};

struct region {
    span bytes;
    const struct region *outer; /* NULL for the input itself */
    size_t outer_offset;        /* where these bytes, or their source, start in `outer` */
    enum region_kind kind;
    /* Turns an offset in `bytes` into a distance from `outer_offset`. Without it, every offset in
     * a region that is no slice leads to `outer_offset`. */
    size_t (*map)(const void *map_data, size_t offset);
    const void *map_data;
};

struct place {
    size_t offset;         /* in the input */
    size_t decoded_offset; /* in the innermost decoded bytes, or NO_OFFSET if there are none */
};

static inline struct region region_slice(const struct region *outer, size_t offset, size_t len) {
    return (struct region){
        .bytes = span_sub(outer->bytes, offset, len), .outer = outer, .outer_offset = offset};
}

/* The offset in `outer` that an offset in the region leads to. */
static inline size_t region_outer_offset(const struct region *region, size_t offset) {
    if (region->kind != REGION_SLICE)
        offset = region->map ? region->map(region->map_data, offset) : 0;
    return size_add(offset, region->outer_offset);
}

/* Does not read the bytes of any region, so it works after they are freed. */
struct place region_place(const struct region *region, size_t offset);

#endif
