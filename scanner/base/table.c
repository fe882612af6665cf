#include "scanner/base/table.h"

#include "scanner/base/lanes.h"

/* Both halves of the 128-bit product, folded together. */
static uint64_t mix(uint64_t a, uint64_t b) {
#ifdef __SIZEOF_INT128__
    __extension__ unsigned __int128 product = (unsigned __int128)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
#else
    uint64_t high = (a >> 32) * (b >> 32) + (((a >> 32) * (uint32_t)b) >> 32) +
                    (((b >> 32) * (uint32_t)a) >> 32);
    return a * b ^ high;
#endif
}

/* Each factor is masked with a secret, so no input can force a product of zero. */
uint64_t table_hash(uint64_t secret, span bytes) {
    uint64_t mask = mix(secret ^ 0x243f6a8885a308d3U, 0x9e3779b97f4a7c15U);
    uint64_t state = secret ^ mix(bytes.len + 1, mask), words[2] = {0, 0};
    size_t at = 0;
    for (; bytes.len - at > sizeof words; at += sizeof words) {
        memcpy(words, bytes.ptr + at, sizeof words);
        state = mix(words[0] ^ mask, words[1] ^ state);
    }
    if (bytes.len >= sizeof words) {
        memcpy(words, bytes.ptr + bytes.len - sizeof words, sizeof words);
    } else {
        lanes few = lanes_load_few(bytes);
        memcpy(words, &few, sizeof words);
    }
    return mix(mix(words[0] ^ mask, words[1] ^ state), 0x9e3779b97f4a7c15U);
}

static inline struct table_entry *probe(const struct table *table, uint64_t hash, span key) {
    for (size_t i = (size_t)hash;; i++) {
        struct table_entry *entry = &table->entries[i & (table->capacity - 1)];
        if (!entry->hash || (entry->hash == hash && span_eq(entry->key, key)))
            return entry;
    }
}

/* Up to this capacity, a block of its own costs more than is lost without one. */
enum { SMALL_TABLE = 32 };

void table_free(struct table *table) {
    if (table->capacity > SMALL_TABLE)
        arena_release(table->arena, table->entries);
    *table = table_on(table->arena);
}

static bool grow(struct table *table) {
    struct table bigger = *table;
    bigger.capacity =
        table->capacity ? size_mul(table->capacity, table->capacity < 256 ? 4 : 2) : 8;
    size_t size = size_mul(bigger.capacity, sizeof *bigger.entries);
    bigger.entries = bigger.capacity <= SMALL_TABLE ? (void *)arena_bytes(table->arena, size)
                                                    : arena_resize(table->arena, NULL, size);
    if (!bigger.entries)
        return false;
    memset(bigger.entries, 0, size);
    for (size_t i = 0; i < table->capacity; i++)
        if (table->entries[i].hash)
            *probe(&bigger, table->entries[i].hash, table->entries[i].key) = table->entries[i];
    table_free(table);
    *table = bigger;
    return true;
}

void *table_get_hashed(const struct table *table, const struct table_key *key) {
    return table->count ? probe(table, key->hash, key->text)->value : NULL;
}

struct table_entry *table_put_hashed(struct table *table, const struct table_key *key) {
    enum { ROOMY_BELOW = 4096 }; /* a small table can afford to be emptier, and so quicker */
    size_t most = table->capacity / 4 * (table->capacity < ROOMY_BELOW ? 2 : 3);
    if (table->count >= most && !grow(table))
        return NULL;
    struct table_entry *entry = probe(table, key->hash, key->text);
    if (!entry->hash) {
        *entry = (struct table_entry){.key = key->text, .hash = key->hash};
        table->count++;
    }
    return entry;
}

void *table_get(const struct table *table, span key) {
    if (!table->count)
        return NULL;
    struct table_key hashed = table_key(table->arena, key);
    return table_get_hashed(table, &hashed);
}

struct table_entry *table_put(struct table *table, span key) {
    struct table_key hashed = table_key(table->arena, key);
    return table_put_hashed(table, &hashed);
}
