#include "scanner/conformance/index.h"

struct index index_on(struct arena *arena) {
    struct index index;
    for (size_t kind = 0; kind < LABEL_KINDS; kind++)
        index.labels[kind] = table_on(arena);
    return index;
}

struct node *scope_find(const struct scope *scope, enum label_kind kind,
                        const struct table_key *key) {
    for (; scope; scope = scope->outer) {
        const struct bearers *bearers = index_find_hashed(&scope->members, kind, key);
        if (bearers)
            return bearers->chosen;
    }
    return NULL;
}

bool node_encloses(const struct node *outer, const struct node *inner) {
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

bool nodes_are_alternatives(const struct node *a, const struct node *b) {
    /* Nodes are in file order, so the later of two is never the other's ancestor. */
    const struct node *from_a = a, *from_b = b;
    while (from_a && from_b && from_a != from_b) {
        if (from_a > from_b)
            from_a = from_a->parent;
        else
            from_b = from_b->parent;
    }
    return from_a && from_a != a && from_a != b &&
           node_has_type(from_a, SPAN("multipart/alternative"));
}

/* Bodies are compared by a keyed hash, so each is decoded once however many share its label. */
static uint64_t digest_of(const struct conformance *conformance, struct node *node) {
    if (!node->has_digest) {
        struct arena scratch = arena_on(conformance->arena->budget);
        const struct mime_entity *entity = node->entity;
        span bytes = entity->is_leaf ? mime_decoded_bytes(entity, &scratch) : entity->body;
        node->digest = table_hash(scratch.budget->hash_key, bytes);
        node->has_digest = true;
        arena_free(&scratch);
    }
    return node->digest;
}

/* What the first whole lines decode to, which is how all of the body begins. */
static span decoded_start(const struct mime_entity *entity, struct arena *scratch) {
    enum { LOOKED_AT = 512 };
    struct mime_entity start = *entity;
    start.body = span_sub(entity->body, 0, LOOKED_AT);
    start.body.len = span_rfind_byte(start.body, '\n') + 1;
    return entity->is_leaf ? mime_decoded_bytes(&start, scratch) : start.body;
}

static bool starts_differ(const struct conformance *conformance, const struct node *a,
                          const struct node *b) {
    struct arena scratch = arena_on(conformance->arena->budget);
    span first = decoded_start(a->entity, &scratch), second = decoded_start(b->entity, &scratch);
    bool differ = !span_starts(first, second) && !span_starts(second, first);
    arena_free(&scratch);
    return differ;
}

bool node_bodies_differ(const struct conformance *conformance, struct node *a, struct node *b) {
    if (!(a->has_digest && b->has_digest) && starts_differ(conformance, a, b))
        return true;
    return digest_of(conformance, a) != digest_of(conformance, b);
}

/* Gives the node that a reference to this label found until now, or NULL. */
static struct node *add(struct conformance *conformance, struct index *index, enum label_kind kind,
                        struct node *node) {
    struct table_entry *entry =
        node->keys[kind].ptr ? table_put(&index->labels[kind], node->keys[kind]) : NULL;
    if (!entry)
        return NULL;
    if (!entry->value)
        entry->value = ARENA_NEW(conformance->arena, struct bearers);
    struct bearers *bearers = entry->value;
    if (!bearers)
        return NULL;
    struct node *earlier = bearers->chosen;
    if (!earlier)
        bearers->first = node;
    if (!earlier || nodes_are_alternatives(earlier, node))
        bearers->chosen = node;
    bearers->last = node;
    return earlier;
}

static void note_shadow(struct node *node, struct node *earlier, enum label_kind kind) {
    if (earlier && earlier != node && !node->shadowed) {
        node->shadowed = earlier;
        node->shadowed_by = kind;
    }
}

static void report_duplicate(struct conformance *conformance, enum check check,
                             enum label_kind kind, struct node *node, struct node *earlier) {
    /* Most are copies byte for byte, which need no decoding. */
    bool is_copy = earlier->entity->encoding == node->entity->encoding &&
                   span_eq(earlier->entity->body, node->entity->body);
    DEVIATE_CLASH(conformance->report, check, label_site(node, kind), label_site(earlier, kind),
                  "Part %s has the same %s %s, and %s body.", node_path(earlier),
                  kind == LABEL_ID ? "Content-ID" : "location", QUOTE(node->keys[kind]),
                  !is_copy && node_bodies_differ(conformance, earlier, node) ? "a different"
                                                                             : "the same");
}

static void add_member(struct conformance *conformance, struct node *node) {
    struct node *earlier[LABEL_KINDS] = {0};
    for (enum label_kind kind = LABEL_ID; kind < LABEL_KINDS; kind++) {
        bool other_basis = kind > LABEL_LOCATION && kind < LABEL_CID_LOCATION;
        if (!other_basis || conformance->uses_basis[kind - LABEL_LOCATION])
            earlier[kind] = add(conformance, &node->scope->members, kind, node);
    }
    struct node *same = earlier[LABEL_LOCATION], *near = earlier[LABEL_NEAR_LOCATION];
    if (same && !nodes_are_alternatives(same, node))
        report_duplicate(conformance, CHECK_LOCATION_DUPLICATE, LABEL_LOCATION, node, same);
    else if (!same && near)
        DEVIATE_CLASH(conformance->report, CHECK_LOCATION_NEAR_DUPLICATE,
                      label_site(node, LABEL_LOCATION), label_site(near, LABEL_LOCATION),
                      "The location %s differs only in spelling from %s, that of part %s.",
                      QUOTE(node->keys[LABEL_LOCATION]), QUOTE(near->keys[LABEL_LOCATION]),
                      node_path(near));
    note_shadow(node, same ? same : near, LABEL_LOCATION);
    note_shadow(node, earlier[LABEL_CID_LOCATION], LABEL_CID_LOCATION);
}

static void add_id(struct conformance *conformance, struct node *node) {
    struct node *earlier = add(conformance, &node->message->entities, LABEL_ID, node);
    struct node *elsewhere = add(conformance, &conformance->file, LABEL_ID, node);
    const struct node *parent = node->parent;
    note_shadow(node, earlier, LABEL_ID);
    if (earlier && parent && node_has_type(parent, SPAN("multipart/alternative")) &&
        span_eq(parent->keys[LABEL_ID], node->keys[LABEL_ID]))
        DEVIATE_CLASH(conformance->report, CHECK_ALTERNATIVE_CID_REUSED, label_site(node, LABEL_ID),
                      label_site(parent, LABEL_ID),
                      "The Content-ID %s is also that of the multipart/alternative as a whole.",
                      QUOTE(node->keys[LABEL_ID]));
    else if (earlier && !nodes_are_alternatives(earlier, node))
        report_duplicate(conformance, CHECK_CID_DUPLICATE, LABEL_ID, node, earlier);
    else if (elsewhere && elsewhere->message != node->message &&
             !nodes_are_alternatives(elsewhere, node) &&
             node_bodies_differ(conformance, elsewhere, node))
        report_duplicate(conformance, CHECK_CID_DUPLICATE, LABEL_ID, node, elsewhere);
}

/* Chromium files a cid: location beside the Content-IDs, where either can displace the other. */
static void check_cid_location(struct conformance *conformance, struct node *node) {
    span named = node->keys[LABEL_CID_LOCATION], own = node->keys[LABEL_ID];
    const struct bearers *bearers = index_find(&node->message->entities, LABEL_ID, named);
    struct node *other = bearers && !span_eq(named, own) ? bearers->chosen : NULL;
    struct site site = label_site(node, LABEL_CID_LOCATION);
    if (other && other < node)
        note_shadow(node, other, LABEL_CID_LOCATION);
    else if (other)
        note_shadow(other, node, LABEL_ID);
    if (!own.ptr || span_eq(named, own))
        DEVIATE(conformance->report, CHECK_LOCATION_CID_SCHEME, site,
                "The location %s labels nothing, because cid: references match only Content-IDs.",
                QUOTE(node->location));
    else
        DEVIATE_CLASH(conformance->report, CHECK_CID_LOCATION_MISMATCH,
                      node_site(node, node->id_field > node->location_field ? node->id_field
                                                                            : node->location_field),
                      node_site(node, node->id_field > node->location_field ? node->location_field
                                                                            : node->id_field),
                      "The location %s differs from the Content-ID %s, and names %s%s.",
                      QUOTE(node->location), QUOTE(own), other ? "that of part " : "no other part",
                      other ? node_path(other) : "");
}

void index_labels(struct conformance *conformance) {
    struct node *end = conformance->nodes + conformance->node_count;
    for (struct node *node = conformance->nodes; node < end; node++) {
        if (node->scope)
            add_member(conformance, node);
        add_id(conformance, node);
        add(conformance, &node->message->entities, LABEL_LOCATION, node);
        add(conformance, &conformance->file, LABEL_LOCATION, node);
        add(conformance, &conformance->file, LABEL_NEAR_LOCATION, node);
    }
    for (struct node *node = conformance->nodes; node < end; node++)
        if (node->keys[LABEL_CID_LOCATION].ptr)
            check_cid_location(conformance, node);
}
