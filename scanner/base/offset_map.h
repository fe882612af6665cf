/* The way from an offset in decoded bytes back to the encoded text, which it never reads. Lines of
 * regular base64 at the start follow a formula; after them, one bit marks each byte of the text
 * with which a decoded byte begins. */
#ifndef MHTSCAN_BASE_OFFSET_MAP_H
#define MHTSCAN_BASE_OFFSET_MAP_H

#include "scanner/base/arena.h"

struct offset_map {
    size_t first_line; /* only line breaks come before it */
    size_t lines, line_octets, line_stride;
    size_t text_len;
    size_t word_count;
    uint64_t *marks;     /* bit 0 is the byte after the regular lines */
    size_t *checkpoints; /* the number of marks before every eighth word */
};

static inline size_t offset_map_regular_end(const struct offset_map *map) {
    return map->first_line + map->lines * map->line_stride;
}

/* Makes room for the marks, once the regular lines are known. */
bool offset_map_start(struct offset_map *map, struct arena *arena, size_t text_len);

/* Sets `bits` from `offset`, which counts from the end of the regular lines. */
static inline void offset_map_mark(struct offset_map *map, size_t offset, uint64_t bits) {
    map->marks[offset / 64] |= bits << offset % 64;
    map->marks[offset / 64 + 1] |= bits >> 1 >> (63 - offset % 64);
}

void offset_map_finish(struct offset_map *map);
/* Fits `map` in struct region. An offset past the decoded bytes leads to the end of the text. */
size_t offset_map_find(const void *map_data, size_t offset);

#endif
