/* Files each entity's labels under its scope, its message and the whole tree, and reports those
 * that clash (RFC 2557 §7, §8.3). */
#ifndef MHTSCAN_CONFORMANCE_INDEX_H
#define MHTSCAN_CONFORMANCE_INDEX_H

#include "scanner/conformance/model.h"

struct index index_on(struct arena *arena);
/* Needs the labels of every node. */
void index_labels(struct conformance *conformance);

static inline const struct bearers *
index_find_hashed(const struct index *index, enum label_kind kind, const struct table_key *key) {
    return key->text.ptr ? table_get_hashed(&index->labels[kind], key) : NULL;
}

static inline const struct bearers *index_find(const struct index *index, enum label_kind kind,
                                               span key) {
    return key.ptr ? table_get(&index->labels[kind], key) : NULL;
}

/* What a reference to `key` finds, from `scope` outwards. Either may be NULL. */
struct node *scope_find(const struct scope *scope, enum label_kind kind,
                        const struct table_key *key);

bool node_encloses(const struct node *outer, const struct node *inner);
/* Whether the two lie in different children of one multipart/alternative. */
bool nodes_are_alternatives(const struct node *a, const struct node *b);
bool node_bodies_differ(const struct conformance *conformance, struct node *a, struct node *b);

#endif
