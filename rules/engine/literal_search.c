/* The search hashes the four bytes at every second place into a sparse table, with no branch, and
 * then looks closer at the few places that it marked. So each text is filed under two neighbouring
 * runs of four bytes, the rarest that it has. */
#include "rules/engine/literal_search.h"

enum { SLOTS_PER_LINK = 32, SLOTS_PER_CHAIN_LOG = 3, STRIDE = 2, BLOCK = 32, CROWDING_COST = 4 };
enum { CASE_BIT = 0x20, FOLDED_BYTES = 128 };

struct link {
    uint32_t gram;
    uint32_t item;
    int32_t offset;  /* of the gram in its item, from -1 */
    uint32_t next;   /* a link's index plus 1, or 0 */
    uint32_t length; /* of the chain from here on */
};

struct literal_search {
    const span *items;
    unsigned shift;
    unsigned char *marked;
    uint32_t *chains;
    uint32_t short_chain;
    struct link *links;
    uint32_t link_count;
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
    return gram | CASE_BIT * 0x01010101U;
}

static inline uint32_t slot_of(uint32_t gram, unsigned shift) {
    return gram * 0x9e3779b1U >> shift;
}

static uint32_t *chain_of(const struct literal_search *search, uint32_t gram) {
    return &search->chains[slot_of(gram, search->shift) >> SLOTS_PER_CHAIN_LOG];
}

static size_t crowding(const struct literal_search *search, uint32_t gram) {
    uint32_t first = *chain_of(search, gram);
    return first ? search->links[first - 1].length : 0;
}

static void add_link(struct literal_search *search, uint32_t *chain, struct link link) {
    link.next = *chain;
    link.length = 1 + (*chain ? search->links[*chain - 1].length : 0);
    search->links[search->link_count++] = link;
    *chain = search->link_count;
}

static void add_gram(struct literal_search *search, uint32_t item, const unsigned char *bytes,
                     int32_t offset) {
    uint32_t gram = gram_at(bytes);
    search->marked[slot_of(gram, search->shift)] = 1;
    add_link(search, chain_of(search, gram),
             (struct link){.gram = gram, .item = item, .offset = offset});
}

static int32_t rarest_place(const struct literal_search *search, span text) {
    enum { RAREST = 100, LONGEST_TRIED = 48 };
    size_t lowest = SIZE_MAX;
    int32_t best = 0;
    for (size_t at = 0; at + LITERAL_GRAM < size_min(text.len, LONGEST_TRIED); at++) {
        size_t cost = RAREST - literal_rarity(span_sub(text, at, LITERAL_GRAM + 1)) +
                      CROWDING_COST * crowding(search, gram_at(text.ptr + at));
        best = cost < lowest ? (int32_t)at : best;
        lowest = size_min(cost, lowest);
    }
    return best;
}

static void add_item(struct literal_search *search, uint32_t item) {
    span text = search->items[item];
    if (text.len < LITERAL_GRAM) {
        add_link(search, &search->short_chain, (struct link){.item = item});
        return;
    }
    int32_t at = rarest_place(search, text);
    add_gram(search, item, text.ptr + at, at);
    if (text.len > LITERAL_GRAM) {
        add_gram(search, item, text.ptr + at + 1, at + 1);
        return;
    }
    /* It has no second run, so it is filed under each byte that could come before it. */
    for (unsigned before = CASE_BIT; before < 256; before = (before + 1) | CASE_BIT) {
        unsigned char bytes[] = {(unsigned char)before, text.ptr[0], text.ptr[1], text.ptr[2]};
        add_gram(search, item, bytes, -1);
    }
}

const struct literal_search *literal_search_build(struct arena *arena, const span *items,
                                                  size_t count) {
    size_t links = 0;
    for (size_t i = 0; i < count; i++)
        links += items[i].len == LITERAL_GRAM ? 1 + FOLDED_BYTES : 2;
    unsigned bits = 12;
    while (bits < 24 && (size_t)1 << bits < links * SLOTS_PER_LINK)
        bits++;
    struct literal_search *search = ARENA_NEW(arena, struct literal_search);
    if (!search)
        return NULL;
    *search = (struct literal_search){
        .items = items,
        .shift = 32 - bits,
        .marked = arena_alloc(arena, (size_t)1 << bits),
        .chains = ARENA_ARRAY(arena, uint32_t, (size_t)1 << (bits - SLOTS_PER_CHAIN_LOG)),
        .links = ARENA_ARRAY(arena, struct link, links),
    };
    if (!search->marked || !search->chains || !search->links)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        add_item(search, i);
    return search;
}

/* A bit for each of `count` places, the first lowest. */
static inline uint32_t marks_at(const struct literal_search *search, const unsigned char *bytes,
                                size_t count) {
    uint32_t marks = 0;
#pragma GCC unroll 32
    while (count--)
        marks = 2 * marks + search->marked[slot_of(gram_at(bytes + STRIDE * count), search->shift)];
    return marks;
}

static bool visit_place(const struct literal_search *search, span text, size_t place,
                        literal_visitor *visit, void *context) {
    uint32_t gram = gram_at(text.ptr + place);
    for (uint32_t at = *chain_of(search, gram); at; at = search->links[at - 1].next) {
        const struct link *link = &search->links[at - 1];
        size_t start = place - (size_t)link->offset; /* past the end, if it would be negative */
        if (link->gram == gram && span_istarts(span_from(text, start), search->items[link->item]) &&
            !visit(context, link->item, start))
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
    size_t places = text.len < LITERAL_GRAM ? 0 : (text.len - LITERAL_GRAM) / STRIDE + 1;
    for (size_t first = 0; first < places; first += BLOCK) {
        const unsigned char *bytes = text.ptr + STRIDE * first;
        uint32_t marks = places - first >= BLOCK ? marks_at(search, bytes, BLOCK)
                                                 : marks_at(search, bytes, places - first);
        for (; marks; marks &= marks - 1)
            if (!visit_place(search, text, STRIDE * (first + (size_t)__builtin_ctz(marks)), visit,
                             context))
                return false;
    }
    for (uint32_t at = search->short_chain; at; at = search->links[at - 1].next)
        if (!visit_item(search->items, search->links[at - 1].item, text, visit, context))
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
