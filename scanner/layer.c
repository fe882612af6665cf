#include "scanner/layer.h"

#include "scanner/known.h"
#include "scanner/mime/readings/fingerprint.h"
#include "scanner/mime/readings/splits.h"

const struct mime_entity *layer_entity_at(const struct layer *layer, size_t offset) {
    const struct mime_entity **entities = BUF_ITEMS(&layer->entities, const struct mime_entity *);
    size_t low = 0, high = BUF_COUNT(&layer->entities, struct mime_entity *);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (layer_offset(layer, entities[middle], entities[middle]->header_offset) <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    const struct mime_entity *entity = low ? entities[low - 1] : NULL;
    while (entity && entity != entities[0] && layer_end(layer, entity) < offset)
        entity = entity->parent;
    return entity;
}

/* Most files never need this, so the RFC reading's content is put on record only on demand. */
static void add_entity(struct readings *readings, const struct mime_entity *entity) {
    if (!entity || readings->entities[entity->index].known)
        return;
    readings->entities[entity->index].known = true;
    SCRATCH_ARENA(scratch, readings->scan->budget);
    struct claims claims = claims_on(&scratch);
    claims_add_entity(&claims, entity);
    if (entity->is_leaf) {
        span bytes = mime_decoded_bytes(entity, &scratch);
        known_add(readings->scan, bytes, &claims);
        if (readings->entities[entity->index].joins_lines)
            known_add_joined(readings->scan, bytes, &claims);
        readings->entities[entity->index].outline =
            content_outline(scratch.budget->hash_key, bytes);
    } else if (entity->inner_region && entity->inner_region != entity->region) {
        known_add(readings->scan, entity->inner_region->bytes, &claims);
        known_add_multipart(readings->scan, entity->inner_region->bytes);
    }
    arena_free(&scratch);
}

void readings_record(struct readings *readings) {
    FOR_EACH(const struct mime_entity *, leaf, &readings->repeated)
        add_entity(readings, *leaf);
    readings->repeated.len = 0;
}

static bool decodes_alike(const struct mime_entity *leaf, enum decoder decoder) {
    if (leaf->encoding == ENCODING_QUOTED_PRINTABLE)
        return decoder == DECODER_QP_LOOSE && !splits_on_content(leaf) &&
               !(leaf->traits & TRAIT_TRAILING_WSP);
    return decoder == (leaf->encoding == ENCODING_BASE64 ? DECODER_BASE64 : DECODER_NONE);
}

static bool claims_only(const struct buf *claimed, span value) {
    FOR_EACH(const span, each, claimed)
        if (!span_eq(*each, value))
            return false;
    return true;
}

/* Most candidates are just what the RFC reading found, which shows without decoding them. */
static bool repeats_leaf(const struct candidate *candidate, const struct mime_entity *entity) {
    const struct claims *claims = candidate->claims;
    const struct part *part = entity->part;
    return entity->is_leaf && candidate->body.ptr == entity->body.ptr &&
           candidate->body.len == entity->body.len && decodes_alike(entity, candidate->decoder) &&
           claims_only(&claims->types, part->declared_type) &&
           claims_only(&claims->charsets, part->charset) &&
           claims_only(&claims->names, part->filename);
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
        candidate->decoder >= DECODER_QP_CHROMIUM && candidate->decoder <= DECODER_QP_PYTHON;
    return candidate->decoder == DECODER_NONE || (is_qp && (!is_message || candidate->runs_on));
}

static void scan_candidate(struct layer *layer, const struct candidate *candidate,
                           const struct region *decoded, struct part *parent) {
    static const char *const encodings[DECODERS] = {
        "binary",           "base64",           "base64",     "quoted-printable",
        "quoted-printable", "quoted-printable", "x-uuencode", "x-uuencode"};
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
    layer_salvage(&inner);
}

void layer_take(void *context, const struct candidate *candidate) {
    struct layer *layer = context;
    struct readings *readings = layer->readings;
    /* Python looks for no parts in what it has decoded. */
    if (budget_spent(readings->scan->budget) ||
        (candidate->decoder == DECODER_QP_PYTHON && layer->depth))
        return;
    const struct mime_entity *entity = layer_entity_at(layer, candidate->body_offset);
    if (entity && !readings->scan->options->every_reading && repeats_leaf(candidate, entity)) {
        buf_add(&readings->repeated, span_of(&entity, sizeof entity));
        return;
    }
    readings_record(readings);
    add_entity(readings, entity);
    entity = entity ? entity : layer->outer;
    SCRATCH_ARENA(scratch, readings->scan->budget);
    struct region decoded = {.bytes = candidate_decode(candidate, &scratch),
                             .outer = layer->region,
                             .outer_offset = candidate->body_offset,
                             .kind = candidate->decoder == DECODER_NONE ? REGION_SLICE
                                                                        : REGION_DECODED};
    bool is_multipart = candidate->decoder != DECODER_NONE &&
                        BUF_COUNT(&candidate->claims->types, span) == 1 &&
                        span_starts(claims_first(&candidate->claims->types), SPAN("multipart/"));
    bool is_new = is_multipart ? known_add_multipart(readings->scan, decoded.bytes)
                               : known_add(readings->scan, decoded.bytes, candidate->claims);
    bool joins_anew = candidate->joins_lines &&
                      known_add_joined(readings->scan, decoded.bytes, candidate->claims);
    /* Careless writers leave "==" unescaped, which is no reason to call their text ambiguous. */
    if (is_new && !is_multipart && !candidate->runs_on && candidate->decoder != DECODER_QP_PYTHON)
        mark_difference(readings, entity, candidate->body, decoded.bytes);
    if ((is_new && !is_multipart) || joins_anew)
        scan_candidate(layer, candidate, &decoded, entity ? entity->part : layer->part);
    if (is_new && decoded.bytes.len != candidate->body.len && !readings->scan->later_messages.len &&
        (is_multipart || stays_legible(candidate)) && loose_has_type_or_encoding(decoded.bytes))
        salvage_decoded(layer, &decoded, entity);
    arena_free(&scratch);
}

/* Moves past the header of an entity that every reader takes alike, and past its body if that is
 * sound base64, which holds no field. */
static bool pass_plain_entity(const struct layer *layer, const struct mime_entity *entity,
                              struct salvage *salvage) {
    const struct readings *readings = layer->readings;
    if (!entity || readings->scan->options->every_reading ||
        readings_of(readings, entity)->disputed || splits_on_content(entity) ||
        !salvage_pass(salvage, layer_offset(layer, entity, entity->body_offset)))
        return false;
    if (entity->is_leaf && entity->encoding == ENCODING_BASE64 &&
        entity->inner_region == entity->region)
        salvage->at = size_max(salvage->at, layer_end(layer, entity));
    return true;
}

/* Whether the block lies in a leaf whose very bytes have had a reading of their own. */
static bool is_searched(const struct layer *layer, const struct mime_entity *entity,
                        const struct salvage_block *block) {
    return entity->encoding <= ENCODING_BINARY &&
           layer->readings->entities[entity->index].scanned.searched &&
           block->start >= layer_offset(layer, entity, entity->body_offset);
}

void layer_salvage(struct layer *layer) {
    struct readings *readings = layer->readings;
    struct scan *scan = readings->scan;
    struct salvage salvage = {.text = layer->region->bytes,
                              .work_left = &scan->salvage_work_left,
                              .offer = layer_take,
                              .context = layer};
    while (!salvage.exhausted && salvage_find(&salvage)) {
        if (span_offset(scan->later_messages, span_from(salvage.text, salvage.at)) != NO_OFFSET)
            break;
        const struct mime_entity *entity = layer_entity_at(layer, salvage.at);
        struct salvage_block block;
        if (pass_plain_entity(layer, entity, &salvage) || !salvage_read(&salvage, &block))
            continue;
        bool confined = entity && entity->is_leaf && !readings_of(readings, entity)->disputed;
        bool quoted =
            (confined && block.start >= layer_offset(layer, entity, entity->body_offset)) ||
            (!readings->tree && !layer->depth);
        /* In a sound body, or outside MIME, only an encoding hides anything from the other scans.
         */
        if (quoted && !(block.decoders & ~(1U << DECODER_NONE)) && !block.unknown_encoding)
            continue;
        if (confined && is_searched(layer, entity, &block))
            continue;
        if (budget_spent(scan->budget))
            return;
        SCRATCH_ARENA(scratch, scan->budget);
        salvage_offer(&salvage, &block, confined ? layer_end(layer, entity) : SIZE_MAX, &scratch);
        arena_free(&scratch);
    }
    if (salvage.exhausted)
        report_gap(scan->report, GAP_LIMIT, "readings",
                   (struct site){layer->part, layer->region, salvage.at},
                   "The content can be read in too many ways; not all were tried.");
}
