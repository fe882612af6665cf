#include "scanner/base/offset_map.h"

#include "scanner/base/simd.h"

enum { CHECKPOINT_WORDS = 8 };

bool offset_map_start(struct offset_map *map, struct arena *arena, size_t text_len) {
    map->text_len = text_len;
    map->word_count = (text_len - offset_map_regular_end(map)) / 64 + 2;
    map->marks = ARENA_ARRAY(arena, uint64_t, map->word_count);
    map->checkpoints = ARENA_ARRAY(arena, size_t, map->word_count / CHECKPOINT_WORDS + 1);
    return map->marks && map->checkpoints;
}

static inline __attribute__((always_inline)) void count_marks(struct offset_map *map) {
    size_t total = 0;
    const uint64_t *marks = map->marks;
    size_t *checkpoints = map->checkpoints;
    for (size_t group = 0, count = (map->word_count - 1) / CHECKPOINT_WORDS; group < count;
         group++) {
#pragma GCC unroll 8
        for (size_t i = 0; i < CHECKPOINT_WORDS; i++)
            total += (size_t)__builtin_popcountll(*marks++);
        checkpoints[group + 1] = total;
    }
}

#if HAVE_AVX2
TARGET_AVX2 static void count_marks_avx2(struct offset_map *map) {
    count_marks(map);
}
#endif

void offset_map_finish(struct offset_map *map) {
#if HAVE_AVX2
    if (cpu_has_avx2()) {
        count_marks_avx2(map);
        return;
    }
#endif
    count_marks(map);
}

/* The position of the mark that has `rank` marks before it, or NO_OFFSET. */
static size_t find_mark(const struct offset_map *map, size_t rank) {
    size_t low = 0, high = (map->word_count - 1) / CHECKPOINT_WORDS;
    while (low < high) {
        size_t middle = high - (high - low) / 2;
        if (map->checkpoints[middle] <= rank)
            low = middle;
        else
            high = middle - 1;
    }
    rank -= map->checkpoints[low];
    for (size_t word = low * CHECKPOINT_WORDS; word < map->word_count; word++) {
        uint64_t marks = map->marks[word];
        size_t count = (size_t)__builtin_popcountll(marks);
        if (rank < count) {
            for (; rank; rank--)
                marks &= marks - 1;
            return word * 64 + (size_t)__builtin_ctzll(marks);
        }
        rank -= count;
    }
    return NO_OFFSET;
}

size_t offset_map_find(const void *map_data, size_t offset) {
    const struct offset_map *map = map_data;
    size_t regular = map->lines * map->line_octets;
    if (offset < regular) {
        size_t in_line = offset % map->line_octets;
        return map->first_line + offset / map->line_octets * map->line_stride + in_line / 3 * 4 +
               in_line % 3;
    }
    size_t mark = find_mark(map, offset - regular);
    return mark == NO_OFFSET ? map->text_len : offset_map_regular_end(map) + mark;
}
