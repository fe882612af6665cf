/* Memory that is charged to a budget and freed all at once. Any number of arenas may share a
 * budget. A failure gives NULL or an absent span and is recorded in the budget. */
#ifndef MHTSCAN_BASE_ARENA_H
#define MHTSCAN_BASE_ARENA_H

#include "scanner/base/budget.h"

#include <stdarg.h>

struct arena_block;

struct arena {
    struct budget *budget;
    struct arena_block *blocks;
    unsigned char *next; /* the unused end of the newest chunk */
    size_t left;
    size_t chunk_size;
};

static inline struct arena arena_on(struct budget *budget) {
    return (struct arena){.budget = budget};
}

/* Frees everything. The arena can be used again. */
void arena_free(struct arena *arena);

/* Zeroed and aligned for any type. */
void *arena_alloc(struct arena *arena, size_t size);
#define ARENA_NEW(arena, type) ((type *)arena_alloc(arena, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc(arena, size_mul(sizeof(type), count)))
/* Not zeroed. */
unsigned char *arena_bytes(struct arena *arena, size_t size);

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

#endif
