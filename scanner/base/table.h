/* A hash table from spans to pointers. The hash is keyed, so an input cannot choose collisions.
 * There is no iteration, because its order would differ from run to run. */
#ifndef MHTSCAN_BASE_TABLE_H
#define MHTSCAN_BASE_TABLE_H

#include "scanner/base/arena.h"

struct table_entry {
    span key; /* borrowed; the caller may point it at an equal copy */
    void *value;
    uint64_t hash;
};

struct table {
    struct arena *arena;
    struct table_entry *entries;
    size_t count;
    size_t capacity;
};

static inline struct table table_on(struct arena *arena) {
    return (struct table){.arena = arena};
}

/* Gives the memory back before the arena goes. The table can be used again. */
void table_free(struct table *table);

/* A key with its hash, which serves all the tables of one budget. */
struct table_key {
    span text;
    uint64_t hash; /* never 0, which marks a free entry */
};

uint64_t table_hash(uint64_t secret, span bytes);

static inline struct table_key table_key(const struct arena *arena, span text) {
    return (struct table_key){text, table_hash(arena->budget->hash_key, text) | (uint64_t)1 << 63};
}

void *table_get_hashed(const struct table *table, const struct table_key *key);
/* The entry for `key`, made with a NULL value if it is new, or NULL without memory. It is valid
 * until the next call. */
struct table_entry *table_put_hashed(struct table *table, const struct table_key *key);

/* The same two, for a key that is used once. */
void *table_get(const struct table *table, span key);
struct table_entry *table_put(struct table *table, span key);

#endif
