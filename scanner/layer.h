/* Lays the bodies that other readings find over the RFC reading's tree, and scans the new ones. */
#ifndef MHTSCAN_LAYER_H
#define MHTSCAN_LAYER_H

#include "scanner/mime/readings/salvage.h"
#include "scanner/readings.h"

struct readings {
    struct scan *scan;
    const struct mime_tree *tree;
    struct arena *arena;
    struct entity_readings *entities;
    struct buf layers, messages;
    struct buf repeated; /* leaves that were found again, and are not on record yet */
};

/* The entities that lie in one run of bytes. An encoded composite starts a new layer. */
struct layer {
    struct readings *readings;
    const struct region *region;
    struct buf entities;             /* in file order */
    const struct mime_entity *outer; /* takes in what lies in none of them; may be NULL */
    struct part *part;               /* likewise */
    size_t depth;
    struct part *newest_part;
};

static inline size_t layer_offset(const struct layer *layer, const struct mime_entity *entity,
                                  size_t offset) {
    return span_offset(layer->region->bytes, entity->region->bytes) + offset;
}

static inline size_t layer_end(const struct layer *layer, const struct mime_entity *entity) {
    return layer_offset(layer, entity, entity->body_offset + entity->body.len);
}

/* The innermost entity whose header or body holds `offset`, or NULL. */
const struct mime_entity *layer_entity_at(const struct layer *layer, size_t offset);
/* Makes a part of the candidate unless its content is known. `context` is the layer. */
void layer_take(void *context, const struct candidate *candidate);
/* Runs the salvage reading wherever it could find something new. */
void layer_salvage(struct layer *layer);

#endif
