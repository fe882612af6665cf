/* Each text is filed under its rarest four bytes. The search hashes every four bytes of the input
 * into a sparse table, with no branch, and then looks closer at the few places that it marked. */
#include "rules/engine/literal_search.h"

enum { SLOTS_PER_ITEM = 64, SLOTS_PER_CHAIN_LOG = 4, BLOCK = 1024, CROWDING_COST = 6 };

struct link {
    uint32_t gram;
    uint32_t offset; /* of the gram in its item */
    uint32_t next;   /* an item's index plus 1, or 0 */
};

struct literal_search {
    const span *items;
    unsigned shift;
    unsigned char *marked;
    uint32_t *chains;
    struct link *links; /* by item */
    uint32_t short_items;
};

size_t literal_rarity(span text) {
    size_t rarity = 0;
    for (size_t i = 0; i < text.len; i++) {
        unsigned char byte = ascii_lower(text.ptr[i]);
        if (!byte || strchr(" etaoinsr", byte) || (i && text.ptr[i - 1] == text.ptr[i]))
            rarity += 3;
        else
            rarity += strchr("lcdpmhuf\"<>/.=-:;(),0\n\r\t", byte) ? 4 : 6;
    }
    return rarity;
}

/* Setting bit 5 folds letter case, and a few other bytes, which the closer look tells apart. */
static inline uint32_t gram_at(const unsigned char *bytes) {
    uint32_t gram;
    memcpy(&gram, bytes, sizeof gram);
    return gram | 0x20202020;
}

static inline uint32_t slot_of(uint32_t gram, unsigned shift) {
    return gram * 0x9e3779b1U >> shift;
}

static uint32_t *chain_of(const struct literal_search *search, uint32_t gram) {
    return &search->chains[slot_of(gram, search->shift) >> SLOTS_PER_CHAIN_LOG];
}

static size_t crowding(const struct literal_search *search, uint32_t gram) {
    enum { MOST = 32 };
    size_t count = 0;
    for (uint32_t at = *chain_of(search, gram); at && count < MOST; at = search->links[at - 1].next)
        count++;
    return count;
}

static void add_item(struct literal_search *search, uint32_t index) {
    span item = search->items[index];
    struct link *link = &search->links[index];
    uint32_t *chain = &search->short_items;
    size_t lowest = SIZE_MAX;
    for (uint32_t at = 0; at + LITERAL_GRAM <= size_min(item.len, 64); at++) {
        uint32_t gram = gram_at(item.ptr + at);
        size_t cost = 100 + CROWDING_COST * crowding(search, gram) -
                      literal_rarity(span_sub(item, at, LITERAL_GRAM));
        if (cost < lowest) {
            lowest = cost;
            *link = (struct link){.gram = gram, .offset = at};
            chain = chain_of(search, gram);
        }
    }
    if (item.len >= LITERAL_GRAM)
        search->marked[slot_of(link->gram, search->shift)] = 1;
    link->next = *chain;
    *chain = index + 1;
}

const struct literal_search *literal_search_build(struct arena *arena, const span *items,
                                                  size_t count) {
    unsigned bits = 12;
    while (bits < 24 && (size_t)1 << bits < count * SLOTS_PER_ITEM)
        bits++;
    struct literal_search *search = ARENA_NEW(arena, struct literal_search);
    if (!search)
        return NULL;
    *search = (struct literal_search){
        .items = items,
        .shift = 32 - bits,
        .marked = arena_alloc(arena, (size_t)1 << bits),
        .chains = ARENA_ARRAY(arena, uint32_t, (size_t)1 << (bits - SLOTS_PER_CHAIN_LOG)),
        .links = ARENA_ARRAY(arena, struct link, count),
    };
    if (!search->marked || !search->chains || !search->links)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        add_item(search, i);
    return search;
}

static size_t mark_block(const struct literal_search *search, const unsigned char *bytes,
                         size_t length, uint16_t *places) {
    const unsigned char *marked = search->marked;
    unsigned shift = search->shift;
    size_t count = 0;
#pragma GCC unroll 8
    for (size_t at = 0; at < length; at++) {
        places[count] = (uint16_t)at;
        count += marked[slot_of(gram_at(bytes + at), shift)];
    }
    return count;
}

static bool visit_place(const struct literal_search *search, span text, size_t place,
                        literal_visitor *visit, void *context) {
    uint32_t gram = gram_at(text.ptr + place);
    for (uint32_t at = *chain_of(search, gram); at; at = search->links[at - 1].next) {
        const struct link *link = &search->links[at - 1];
        if (link->gram == gram && link->offset <= place &&
            span_istarts(span_from(text, place - link->offset), search->items[at - 1]) &&
            !visit(context, at - 1, place - link->offset))
            return false;
    }
    return true;
}

static bool visit_item(const span *items, size_t item, span text, literal_visitor *visit,
                       void *context) {
    for (size_t at = 0; (at = span_ifind(text, at, items[item])) != NO_OFFSET; at++)
        if (!visit(context, item, at))
            return false;
    return true;
}

bool literal_search_run(const struct literal_search *search, span text, literal_visitor *visit,
                        void *context) {
    size_t starts = text.len < LITERAL_GRAM ? 0 : text.len - LITERAL_GRAM + 1;
    for (size_t block = 0; block < starts; block += BLOCK) {
        uint16_t places[BLOCK];
        size_t count =
            mark_block(search, text.ptr + block, size_min(BLOCK, starts - block), places);
        for (size_t i = 0; i < count; i++)
            if (!visit_place(search, text, block + places[i], visit, context))
                return false;
    }
    for (uint32_t at = search->short_items; at; at = search->links[at - 1].next)
        if (!visit_item(search->items, at - 1, text, visit, context))
            return false;
    return true;
}

bool literal_search_each(const span *items, size_t count, span text, literal_visitor *visit,
                         void *context) {
    for (size_t i = 0; i < count; i++)
        if (!visit_item(items, i, text, visit, context))
            return false;
    return true;
}
