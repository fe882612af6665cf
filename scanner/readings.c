#include "scanner/readings.h"

#include "scanner/layer.h"
#include "scanner/mime/readings/chromium.h"
#include "scanner/mime/readings/splits.h"

struct split_message {
    size_t layer;
    size_t offset; /* of the message in its layer */
    struct chromium_reading reading;
};

void readings_salvage_file(struct scan *scan, const struct body *body) {
    struct arena arena = arena_on(scan->budget);
    struct readings readings = {.scan = scan, .arena = &arena};
    layer_salvage(&(struct layer){&readings, body->region, buf_on(&arena), .part = body->part});
    arena_free(&arena);
}

static struct layer *layer_of(const struct readings *readings, size_t index) {
    return BUF_ITEMS(&readings->layers, struct layer) + index;
}

/* The leaf with the very same bytes and encoding, or NULL. */
static const struct mime_entity *twin_of(const struct layer *layer, size_t offset,
                                         const struct chromium_part *part) {
    const struct mime_entity *leaf = layer_entity_at(layer, offset + part->body_offset);
    if (!leaf || !leaf->is_leaf || leaf->body.len != part->body.len ||
        (part->body.len && leaf->body.ptr != part->body.ptr))
        return NULL;
    bool both_plain = part->encoding <= ENCODING_BINARY &&
                      (leaf->encoding <= ENCODING_BINARY || leaf->encoding == ENCODING_UNKNOWN);
    return both_plain || leaf->encoding == part->encoding ? leaf : NULL;
}

static void split_message(struct readings *readings, size_t layer_index,
                          const struct mime_entity *top, size_t start, size_t end) {
    struct split_message *message = BUF_PUSH(&readings->messages, struct split_message);
    if (!message)
        return;
    const struct layer *layer = layer_of(readings, layer_index);
    message->layer = layer_index;
    message->offset = start;
    chromium_split(&message->reading, span_between(layer->region->bytes, start, end), top,
                   readings->arena);
    const struct chromium_part *parts =
        BUF_ITEMS(&message->reading.parts, const struct chromium_part);
    for (size_t i = 0; i < BUF_COUNT(&message->reading.parts, struct chromium_part); i++) {
        const struct mime_entity *twin =
            parts[i].encoding <= ENCODING_8BIT ? twin_of(layer, start, &parts[i]) : NULL;
        if (twin)
            readings->entities[twin->index].joins_lines = true;
    }
}

static size_t add_layer(struct readings *readings, const struct region *region,
                        const struct mime_entity *outer) {
    struct layer layer = {readings, region, buf_on(readings->arena), outer, outer->part, 0, NULL};
    buf_add(&readings->layers, span_of(&layer, sizeof layer));
    return BUF_COUNT(&readings->layers, struct layer) - 1;
}

struct readings *readings_start(struct scan *scan, const struct mime_tree *tree,
                                const struct region *file, struct arena *arena) {
    struct readings *readings = ARENA_NEW(arena, struct readings);
    struct entity_readings *entities =
        ARENA_ARRAY(arena, struct entity_readings, tree->entity_count);
    size_t *layer_indexes = ARENA_ARRAY(arena, size_t, tree->entity_count);
    if (!readings || !entities || !layer_indexes)
        return NULL;
    *readings =
        (struct readings){scan, tree, arena, entities, buf_on(arena), buf_on(arena), buf_on(arena)};
    add_layer(readings, file, tree->top);
    for (const struct mime_entity *entity = tree->top; entity; entity = entity->next) {
        size_t index = entity->parent ? layer_indexes[entity->parent->index] : 0;
        if (readings->layers.failed)
            return NULL;
        if (entity->parent && entity != entity->parent->first_child)
            index = layer_indexes[entity->parent->first_child->index];
        else if (span_offset(layer_of(readings, index)->region->bytes, entity->region->bytes) ==
                 NO_OFFSET)
            index = add_layer(readings, entity->region, entity->parent ? entity->parent : entity);
        if (readings->layers.failed)
            return NULL;
        layer_indexes[entity->index] = index;
        buf_add(&layer_of(readings, index)->entities, span_of(&entity, sizeof entity));
    }
    split_message(readings, 0, tree->top, 0, file->bytes.len);
    /* An attached message can be saved and opened by itself. */
    for (const struct mime_entity *entity = tree->top; entity && scan->facts;
         entity = entity->next) {
        const struct layer *layer = layer_of(readings, layer_indexes[entity->index]);
        if (entity->is_message && entity != tree->top)
            split_message(readings, layer_indexes[entity->index], entity,
                          layer_offset(layer, entity, entity->header_offset),
                          layer_end(layer, entity));
    }
    return readings->messages.failed ? NULL : readings;
}

struct entity_readings *readings_of(const struct readings *readings,
                                    const struct mime_entity *entity) {
    return &readings->entities[entity->index];
}

static bool reads_alike(const struct mime_entity *twin, const struct chromium_part *part) {
    bool decodes = part->encoding > ENCODING_BINARY;
    return twin && !splits_on_content(twin) && !(decodes && twin->traits & TRAIT_BARE_LF) &&
           (!part->type.len || span_ieq(part->type, twin->type)) &&
           (!part->charset.len || span_ieq(part->charset, twin->part->charset));
}

static void offer_chromium_part(struct layer *layer, size_t offset,
                                const struct chromium_part *part) {
    /* It keeps these whole and shows nothing of them; the other readings go inside. */
    if (part->encoding <= ENCODING_BINARY && (span_istarts(part->type, SPAN("multipart/")) ||
                                              span_ieq(part->type, SPAN("message/rfc822"))))
        return;
    SCRATCH_ARENA(scratch, layer->readings->scan->budget);
    struct claims claims = claims_on(&scratch);
    claims_add(&claims.types, arena_lower(&scratch, part->type));
    claims_add(&claims.charsets, part->charset);
    layer_take(layer,
               &(struct candidate){
                   .reading = READING_CHROMIUM,
                   .header_offset = offset + part->header_offset,
                   .body_offset = offset + part->body_offset,
                   .body = part->body,
                   .decoder = part->encoding == ENCODING_BASE64             ? DECODER_BASE64
                              : part->encoding == ENCODING_QUOTED_PRINTABLE ? DECODER_QP_CHROMIUM
                                                                            : DECODER_NONE,
                   .claims = &claims,
                   .location = part->location,
                   .content_id = part->content_id,
                   .joins_lines = part->encoding <= ENCODING_8BIT,
               });
    arena_free(&scratch);
}

static void finish_message(struct readings *readings, struct split_message *message,
                           struct chromium_view *view) {
    struct scan *scan = readings->scan;
    struct layer *layer = layer_of(readings, message->layer);
    struct chromium_reading *reading = &message->reading;
    const struct chromium_part *parts = BUF_ITEMS(&reading->parts, const struct chromium_part);
    for (size_t i = 0; i < BUF_COUNT(&reading->parts, struct chromium_part); i++)
        if (parts[i].encoding == ENCODING_BASE64 &&
            !reads_alike(twin_of(layer, message->offset, &parts[i]), &parts[i]))
            chromium_check_base64(reading, i);
    const struct chromium_part *root = chromium_choose_root(reading);
    const struct mime_entity *shown =
        root ? layer_entity_at(layer, message->offset + root->body_offset) : NULL;
    *view = (struct chromium_view){.known = !reading->past_limit,
                                   .opens = root != NULL,
                                   .shows = shown ? shown->part : NULL,
                                   .cause = span_cstr(reading->fault),
                                   .offset = reading->fault_offset};
    for (size_t i = 0; i < BUF_COUNT(&reading->parts, struct chromium_part) && scan->facts; i++) {
        if (!scan->options->every_reading &&
            reads_alike(twin_of(layer, message->offset, &parts[i]), &parts[i]))
            continue;
        layer->newest_part = NULL;
        offer_chromium_part(layer, message->offset, &parts[i]);
        if (&parts[i] == root && layer->newest_part)
            view->shows = layer->newest_part;
    }
    if (reading->past_limit && scan->facts)
        report_gap(scan->report, GAP_LIMIT, "parts",
                   (struct site){layer->part, layer->region, message->offset},
                   "As Chromium reads it, the message has too many parts or levels.");
}

void readings_finish(struct readings *readings, bool is_input) {
    for (size_t i = 0; i < BUF_COUNT(&readings->messages, struct split_message); i++) {
        struct chromium_view view;
        finish_message(readings, BUF_ITEMS(&readings->messages, struct split_message) + i, &view);
        if (is_input && i == 0)
            readings->scan->report->chromium = view;
    }
    if (!readings->scan->facts)
        return;
    for (const struct mime_entity *entity = readings->tree->top; entity; entity = entity->next)
        readings_of(readings, entity)->disputed =
            (entity->parent && readings_of(readings, entity->parent)->disputed) ||
            splits_on_structure(entity);
    for (size_t i = 0; i < BUF_COUNT(&readings->layers, struct layer); i++)
        layer_salvage(layer_of(readings, i));
}
