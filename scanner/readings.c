#include "scanner/readings.h"

#include "scanner/base/charset.h"
#include "scanner/mime/readings/chromium.h"
#include "scanner/mime/readings/fingerprint.h"
#include "scanner/mime/readings/salvage.h"
#include "scanner/mime/readings/splits.h"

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

struct split_message {
    size_t layer;
    size_t offset; /* of the message in its layer */
    struct chromium_reading reading;
};

struct readings {
    struct scan *scan;
    const struct mime_tree *tree;
    struct arena *arena;
    struct entity_readings *entities;
    struct buf layers, messages;

    bool disputed; /* readers may disagree on the structure */
};

static void salvage_layer(struct layer *layer);

static size_t offset_in(const struct layer *layer, const struct mime_entity *entity,
                        size_t offset) {
    return span_offset(layer->region->bytes, entity->region->bytes) + offset;
}

static size_t end_in(const struct layer *layer, const struct mime_entity *entity) {
    return offset_in(layer, entity, entity->body_offset + entity->body.len);
}

/* The innermost entity whose header or body holds `offset`, or NULL. */
static const struct mime_entity *entity_at(const struct layer *layer, size_t offset) {
    const struct mime_entity **entities = BUF_ITEMS(&layer->entities, const struct mime_entity *);
    size_t low = 0, high = BUF_COUNT(&layer->entities, struct mime_entity *);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (offset_in(layer, entities[middle], entities[middle]->header_offset) <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    const struct mime_entity *entity = low ? entities[low - 1] : NULL;
    while (entity && entity != entities[0] && end_in(layer, entity) < offset)
        entity = entity->parent;
    return entity;
}

/* Records content under one way of reading it, and says whether that is new. */
static bool add_key(struct readings *readings, uint64_t fingerprint, uint64_t way) {
    uint64_t key[] = {fingerprint, way};
    if (table_get(&readings->scan->known, span_of(key, sizeof key)))
        return false;
    span lasting = arena_copy(readings->scan->report->arena, span_of(key, sizeof key));
    struct table_entry *entry = lasting.ptr ? table_put(&readings->scan->known, lasting) : NULL;
    if (entry)
        entry->value = readings->scan;
    return true;
}

/* Whether the content, or any type, charset or name that is claimed for it, is new. */
static bool add_content(struct readings *readings, span bytes, const struct claims *claims) {
    uint64_t secret = readings->scan->budget->hash_key;
    uint64_t fingerprint = content_fingerprint(secret, bytes);
    if (!fingerprint)
        return false;
    bool is_new = add_key(readings, fingerprint, 0);
    for (size_t i = 0; i < BUF_COUNT(&claims->types, span); i++) {
        enum content_class class = sniff_declared(BUF_ITEMS(&claims->types, const span)[i]).class;
        if (class > CLASS_TEXT && class <= CLASS_VBSCRIPT)
            is_new |= add_key(readings, fingerprint, class);
    }
    for (size_t i = 0; i < BUF_COUNT(&claims->charsets, span); i++) {
        const char *charset = charset_canonical(BUF_ITEMS(&claims->charsets, const span)[i]);
        if (charset && !charset_extends_ascii(charset))
            is_new |= add_key(readings, fingerprint, table_hash(secret, span_cstr(charset)));
    }
    for (size_t i = 0; i < BUF_COUNT(&claims->names, span); i++) {
        span name = BUF_ITEMS(&claims->names, const span)[i];
        span extension = span_from(name, span_rfind_byte(name, '.'));
        if (extension.len)
            is_new |= add_key(readings, fingerprint, table_hash(secret, extension));
    }
    return is_new;
}

/* Most files never need this, so the RFC reading's content is put on record only on demand. */
static void add_entity(struct readings *readings, const struct mime_entity *entity) {
    if (!entity || readings->entities[entity->index].known)
        return;
    readings->entities[entity->index].known = true;
    struct arena scratch = arena_on(readings->scan->budget);
    struct claims claims = claims_on(&scratch);
    claims_add_entity(&claims, entity);
    if (entity->is_leaf) {
        span bytes = mime_decoded_bytes(entity, &scratch);
        add_content(readings, bytes, &claims);
        readings->entities[entity->index].outline =
            content_outline(scratch.budget->hash_key, bytes);
    } else if (entity->inner_region && entity->inner_region != entity->region) {
        add_content(readings, entity->inner_region->bytes, &claims);
    }
    arena_free(&scratch);
}

static void mark_difference(struct readings *readings, const struct mime_entity *entity, span raw,
                            span bytes) {
    if (entity && entity->is_leaf && raw.ptr == entity->body.ptr && raw.len == entity->body.len &&
        content_outline(readings->scan->budget->hash_key, bytes) !=
            readings->entities[entity->index].outline)
        readings->entities[entity->index].markup_differs = true;
    for (; entity; entity = entity->parent)
        readings->entities[entity->index].differs = true;
}

/* Such a body overlaps those of the headers inside it. A MIME tree of its own for each would
 * multiply the parts at every level. */
static bool stays_legible(const struct candidate *candidate) {
    bool is_message = span_starts(claims_first(&candidate->claims->types), SPAN("message/"));
    bool is_qp =
        candidate->decoder == DECODER_QP_LOOSE || candidate->decoder == DECODER_QP_CHROMIUM;
    return candidate->decoder == DECODER_NONE || (is_qp && (!is_message || candidate->runs_on));
}

static void scan_candidate(struct layer *layer, const struct candidate *candidate,
                           const struct region *decoded, struct part *parent) {
    static const char *const encodings[DECODERS] = {
        "binary", "base64", "base64", "quoted-printable", "quoted-printable", "x-uuencode"};
    struct scan *scan = layer->readings->scan;
    struct arena *lasting = scan->report->arena;
    struct part *part = layer->newest_part = report_add_part(scan->report, parent, "mime");
    if (!part)
        return;
    part->reading = candidate->reading;
    part_locate(part, layer->region, candidate->header_offset, candidate->body_offset,
                candidate->body.len);
    part->encoding = span_cstr(encodings[candidate->decoder]);
    part->declared_type = arena_copy(lasting, claims_first(&candidate->claims->types));
    part->charset = arena_copy(lasting, claims_first(&candidate->claims->charsets));
    part->filename = arena_copy(lasting, claims_first(&candidate->claims->names));
    part->location = arena_copy(lasting, candidate->location);
    part->content_id = arena_copy(lasting, candidate->content_id);
    bool is_web =
        span_istarts(part->location, SPAN("http:")) || span_istarts(part->location, SPAN("https:"));
    scan_body(scan, &(struct body){.part = part,
                                   .region = decoded,
                                   .claims = candidate->claims,
                                   .base_url = is_web ? part->location : NO_SPAN,
                                   .joins_lines = candidate->joins_lines,
                                   .searched = stays_legible(candidate)});
}

/* Searches decoded text again, against all that is known. */
static void salvage_decoded(struct layer *layer, const struct region *decoded,
                            const struct mime_entity *entity) {
    struct readings *readings = layer->readings;
    struct layer inner = {readings,
                          decoded,
                          buf_on(readings->arena),
                          entity,
                          entity ? entity->part : layer->part,
                          layer->depth + 1,
                          NULL};
    if (inner.depth > readings->scan->budget->limits.depth) {
        report_gap(readings->scan->report, GAP_LIMIT, "depth",
                   (struct site){inner.part, decoded, 0}, "Encodings are nested too deeply.");
        return;
    }
    for (const struct mime_entity *each = entity; each && each->index >= entity->index;
         each = each->next) {
        if (each != entity && each->part->depth <= entity->part->depth)
            break;
        add_entity(readings, each);
    }
    salvage_layer(&inner);
}

static void take_candidate(void *context, const struct candidate *candidate) {
    struct layer *layer = context;
    struct readings *readings = layer->readings;
    if (budget_spent(readings->scan->budget))
        return;
    const struct mime_entity *entity = entity_at(layer, candidate->body_offset);
    add_entity(readings, entity);
    entity = entity ? entity : layer->outer;
    struct arena scratch = arena_on(readings->scan->budget);
    struct region decoded = {.bytes = candidate_decode(candidate, &scratch),
                             .outer = layer->region,
                             .outer_offset = candidate->body_offset,
                             .kind = candidate->decoder == DECODER_NONE ? REGION_SLICE
                                                                        : REGION_DECODED};
    bool is_new = add_content(readings, decoded.bytes, candidate->claims);
    bool is_multipart = candidate->decoder != DECODER_NONE &&
                        BUF_COUNT(&candidate->claims->types, span) == 1 &&
                        span_starts(claims_first(&candidate->claims->types), SPAN("multipart/"));
    if (is_new && !is_multipart) {
        if (!candidate->runs_on)
            mark_difference(readings, entity, candidate->body, decoded.bytes);
        scan_candidate(layer, candidate, &decoded, entity ? entity->part : layer->part);
    }
    if (is_new && decoded.bytes.len != candidate->body.len &&
        (is_multipart || stays_legible(candidate)) &&
        span_ifind(decoded.bytes, 0, SPAN("content-")) != NO_OFFSET)
        salvage_decoded(layer, &decoded, entity);
    arena_free(&scratch);
}

/* Whether the block is the header of an entity that every reader takes alike. */
static bool is_plain_header(const struct layer *layer, const struct mime_entity *entity,
                            const struct salvage_block *block) {
    return entity && block->header_end <= offset_in(layer, entity, entity->body_offset) &&
           !layer->readings->disputed && !splits_on_content(entity);
}

/* Whether the block lies in a leaf whose very bytes have had a reading of their own. */
static bool is_searched(const struct layer *layer, const struct mime_entity *entity,
                        const struct salvage_block *block) {
    return entity && entity->is_leaf && entity->encoding <= ENCODING_BINARY &&
           layer->readings->entities[entity->index].searched &&
           block->start >= offset_in(layer, entity, entity->body_offset);
}

static void salvage_layer(struct layer *layer) {
    struct readings *readings = layer->readings;
    struct scan *scan = readings->scan;
    struct salvage salvage = {.text = layer->region->bytes,
                              .work_left = &scan->salvage_work_left,
                              .offer = take_candidate,
                              .context = layer};
    for (struct salvage_block block; !salvage.exhausted && salvage_next(&salvage, &block);) {
        const struct mime_entity *entity = entity_at(layer, block.start);
        if (!scan->options->every_reading && is_plain_header(layer, entity, &block))
            continue;
        bool confined = entity && entity->is_leaf && !readings->disputed;
        bool quoted = (confined && block.start >= offset_in(layer, entity, entity->body_offset)) ||
                      (!readings->tree && !layer->depth);
        /* In a sound body, or outside MIME, only an encoding hides anything from the other scans.
         */
        if (quoted && !(block.decoders & ~(1U << DECODER_NONE)) && !block.unknown_encoding)
            continue;
        if (!readings->disputed && is_searched(layer, entity, &block))
            continue;
        if (budget_spent(scan->budget))
            return;
        struct arena scratch = arena_on(scan->budget);
        salvage_offer(&salvage, &block, confined ? end_in(layer, entity) : SIZE_MAX, &scratch);
        arena_free(&scratch);
    }
    if (salvage.exhausted)
        report_gap(scan->report, GAP_LIMIT, "readings",
                   (struct site){layer->part, layer->region, salvage.at},
                   "The content can be read in too many ways; not all were tried.");
}

void readings_salvage_file(struct scan *scan, const struct body *body) {
    struct arena arena = arena_on(scan->budget);
    struct readings readings = {.scan = scan, .arena = &arena};
    salvage_layer(&(struct layer){&readings, body->region, buf_on(&arena), .part = body->part});
    arena_free(&arena);
}

static struct layer *layer_of(const struct readings *readings, size_t index) {
    return BUF_ITEMS(&readings->layers, struct layer) + index;
}

/* The leaf with the very same bytes and encoding, or NULL. */
static const struct mime_entity *twin_of(const struct layer *layer, size_t offset,
                                         const struct chromium_part *part) {
    const struct mime_entity *leaf = entity_at(layer, offset + part->body_offset);
    if (!leaf || !leaf->is_leaf || leaf->body.len != part->body.len ||
        (part->body.len && leaf->body.ptr != part->body.ptr))
        return NULL;
    bool both_plain = part->encoding <= ENCODING_BINARY &&
                      (leaf->encoding <= ENCODING_BINARY || leaf->encoding == ENCODING_UNKNOWN);
    return both_plain || leaf->encoding == part->encoding ? leaf : NULL;
}

static void split_message(struct readings *readings, size_t layer_index, size_t start, size_t end) {
    struct split_message *message = BUF_PUSH(&readings->messages, struct split_message);
    if (!message)
        return;
    const struct layer *layer = layer_of(readings, layer_index);
    message->layer = layer_index;
    message->offset = start;
    chromium_split(&message->reading, span_between(layer->region->bytes, start, end),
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
    *readings = (struct readings){scan, tree, arena, entities, buf_on(arena), buf_on(arena), false};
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
    split_message(readings, 0, 0, file->bytes.len);
    /* An attached message can be saved and opened by itself. */
    for (const struct mime_entity *entity = tree->top->next; entity && scan->facts;
         entity = entity->next) {
        const struct layer *layer = layer_of(readings, layer_indexes[entity->index]);
        if (entity->is_message)
            split_message(readings, layer_indexes[entity->index],
                          offset_in(layer, entity, entity->header_offset), end_in(layer, entity));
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
    struct arena scratch = arena_on(layer->readings->scan->budget);
    struct claims claims = claims_on(&scratch);
    claims_add(&claims.types, arena_lower(&scratch, part->type));
    claims_add(&claims.charsets, part->charset);
    take_candidate(layer, &(struct candidate){
                              .reading = READING_CHROMIUM,
                              .header_offset = offset + part->header_offset,
                              .body_offset = offset + part->body_offset,
                              .body = part->body,
                              .decoder = part->encoding == ENCODING_BASE64 ? DECODER_BASE64
                                         : part->encoding == ENCODING_QUOTED_PRINTABLE
                                             ? DECODER_QP_CHROMIUM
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
        root ? entity_at(layer, message->offset + root->body_offset) : NULL;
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
    for (const struct mime_entity *entity = readings->tree->top; entity && !readings->disputed;
         entity = entity->next)
        readings->disputed = splits_on_structure(entity);
    for (size_t i = 0; i < BUF_COUNT(&readings->layers, struct layer); i++)
        salvage_layer(layer_of(readings, i));
}
