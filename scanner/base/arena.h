/* Memory that is charged to a budget and freed all at once. Any number of arenas may share a
 * budget. A failure gives NULL or an absent span and is recorded in the budget. */
#ifndef MHTSCAN_BASE_ARENA_H
#define MHTSCAN_BASE_ARENA_H

#include "scanner/base/budget.h"

#include <stdarg.h>

/* Under AddressSanitizer each allocation is a block of its own, so that overruns show. */
#if defined(__SANITIZE_ADDRESS__)
#define LARGEST_IN_CHUNK 0
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define LARGEST_IN_CHUNK 0
#endif
#endif
#ifndef LARGEST_IN_CHUNK
#define LARGEST_IN_CHUNK 4096
#endif

struct arena_block;

struct arena {
    struct budget *budget;
    struct arena_block *blocks;
    unsigned char *next; /* the unused end of the newest chunk */
    size_t left;
    size_t chunk_size; /* 0 before the first */
};

static inline struct arena arena_on(struct budget *budget) {
    return (struct arena){.budget = budget};
}

/* The same, but it starts in `room`, which is not charged, and so most need no malloc at all. */
static inline struct arena arena_in(struct budget *budget, max_align_t *room, size_t size) {
    return (struct arena){.budget = budget, .next = (unsigned char *)room, .left = size};
}

/* Declares an arena that starts on the stack. */
#define SCRATCH_ARENA(name, budget)                                                                \
    max_align_t name##_room[1024 / sizeof(max_align_t)];                                           \
    struct arena name = arena_in(budget, name##_room, sizeof name##_room)

void arena_free_blocks(struct arena *arena);

/* Frees everything. The arena can be used again. */
static inline void arena_free(struct arena *arena) {
    if (arena->blocks)
        arena_free_blocks(arena);
    *arena = arena_on(arena->budget);
}

unsigned char *arena_bytes_elsewhere(struct arena *arena, size_t size);

static inline unsigned char *arena_from_chunk(struct arena *arena, size_t size) {
    size_t rounded = (size_max(size, 1) + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (size_add(size, 1) > LARGEST_IN_CHUNK || rounded > arena->left)
        return NULL;
    arena->next += rounded;
    arena->left -= rounded;
    return arena->next - rounded;
}

/* Not zeroed. */
static inline unsigned char *arena_bytes(struct arena *arena, size_t size) {
    unsigned char *bytes = arena_from_chunk(arena, size);
    return bytes ? bytes : arena_bytes_elsewhere(arena, size);
}

/* Zeroed and aligned for any type. */
void *arena_alloc(struct arena *arena, size_t size);
/* A few stores clear a small struct, and the compiler drops those that are overwritten. */
static inline void *arena_new(struct arena *arena, size_t size) {
    void *bytes = size <= 80 ? arena_from_chunk(arena, size) : NULL;
    return bytes ? memset(bytes, 0, size) : arena_alloc(arena, size);
}

#define ARENA_NEW(arena, type) ((type *)arena_new(arena, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc(arena, size_mul(sizeof(type), count)))
/* These copies end in a NUL that `len` does not count. An absent span stays absent. */
span arena_copy(struct arena *arena, span text);
span arena_lower(struct arena *arena, span text);
span arena_printf(struct arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
span arena_vprintf(struct arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* A block that can grow or be freed early, for buf.h. Pass NULL to get a new one. */
void *arena_resize(struct arena *arena, void *block, size_t size);
void arena_release(struct arena *arena, void *block);

/* Bytes of the room that the arena started in, or NULL. No more than that can be lost if a buffer
 * leaves them. */
static inline unsigned char *arena_lodge(struct arena *arena, size_t size) {
    return arena->chunk_size ? NULL : arena_from_chunk(arena, size);
}

#endif
