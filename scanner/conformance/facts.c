#include "scanner/conformance/facts.h"

#include "scanner/conformance/index.h"

#include <math.h>

enum { ENTROPY_SAMPLE = 16384 };

void facts_emit(struct fact_sink *facts, const struct node *node, const struct fact *fact) {
    const struct mime_entity *entity = node->entity;
    struct document document = {
        .part = entity->part, .region = entity->region, .type = entity->type};
    if (facts->wanted[fact->kind])
        facts->take(facts, &document, fact);
}

static uint64_t entropy_percent(const struct conformance *conformance, const struct node *leaf) {
    struct arena scratch = arena_on(conformance->arena->budget);
    span sample = span_sub(mime_decoded_bytes(leaf->entity, &scratch), 0, ENTROPY_SAMPLE);
    unsigned counts[256] = {0};
    for (size_t i = 0; i < sample.len; i++)
        counts[sample.ptr[i]]++;
    arena_free(&scratch);
    double bits = 0;
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (counts[i])
            bits += counts[i] * log2((double)sample.len / counts[i]);
    return sample.len ? (uint64_t)(bits * 100 / 8 / (double)sample.len) : 0;
}

static void emit_usage(const struct conformance *conformance, struct fact_sink *facts,
                       const struct node *node) {
    const struct node *root = node->scope ? node->scope->root : NULL;
    bool unknown = span_eq(node->entity->part->detected_type, SPAN("application/octet-stream"));
    span label = node->location.ptr ? node->location : node->keys[LABEL_ID];
    struct fact_usage usage = {
        .fact = {.kind = FACT_USAGE, .offset = node->entity->header_offset, .evidence = label},
        .member = node->scope != NULL,
        .in_page = root && node_has_type(root, SPAN("text/html")),
        .entropy_percent = unknown && !node->reach ? entropy_percent(conformance, node) : 0,
        .root = node->entity->part->root,
        .labelled = label.ptr != NULL,
        .referenced = node->uses != 0,
        .reachable = node->reach != REACH_NONE,
        .embedded = node->uses & USE_EMBEDDED,
        .as_document = node->uses & USE_DOCUMENT,
        .as_script = node->uses & USE_SCRIPT,
        .as_image = node->uses & USE_IMAGE,
        .as_style = node->uses & USE_STYLE,
        .linked = node->uses & USE_LINKED,
        .listed = node->uses & USE_LISTED,
        .attachment = span_eq(node->entity->disposition, SPAN("attachment")),
    };
    facts_emit(facts, node, &usage.fact);
}

static void emit_shadow(struct conformance *conformance, struct fact_sink *facts,
                        struct node *node) {
    struct node *earlier = node->shadowed;
    enum label_kind kind = node->shadowed_by;
    span label = node->keys[kind], id = node->keys[LABEL_ID], earlier_id = earlier->keys[LABEL_ID];
    bool by_location = kind == LABEL_LOCATION;
    struct fact_shadow shadow = {
        .fact = {.kind = FACT_SHADOW, .offset = label_site(node, kind).offset, .evidence = label},
        .by = by_location ? SPAN("location") : SPAN("content-id"),
        .label = label,
        .http = by_location &&
                (span_istarts(label, SPAN("http:")) || span_istarts(label, SPAN("https:"))),
        .bytes_differ = node_bodies_differ(conformance, earlier, node),
        .distinct_ids = by_location && id.ptr && earlier_id.ptr && !span_eq(id, earlier_id),
        .alternatives = nodes_are_alternatives(earlier, node),
        .same_matches = node->entity->part->rule_marks == earlier->entity->part->rule_marks,
        .earlier_declared_type = earlier->entity->type,
        .type = node->entity->part->detected_type,
        .earlier_type = earlier->entity->part->detected_type,
        .earlier_part = earlier->entity->part->path,
    };
    facts_emit(facts, node, &shadow.fact);
}

/* Shadows come first, so that `same_matches` reflects the parts' content alone. */
void facts_emit_parts(struct conformance *conformance, struct fact_sink *facts) {
    struct node *end = conformance->nodes + conformance->node_count;
    for (struct node *node = conformance->nodes; node < end && facts->wanted[FACT_SHADOW]; node++)
        if (node->shadowed)
            emit_shadow(conformance, facts, node);
    for (const struct node *node = conformance->nodes; node < end; node++)
        if (node->entity->is_leaf)
            emit_usage(conformance, facts, node);
}

struct loaded_as conformance_loaded_as(const struct conformance *conformance,
                                       const struct mime_entity *leaf) {
    unsigned uses = node_of(conformance, leaf)->uses;
    return (struct loaded_as){.script = uses & USE_SCRIPT, .style_sheet = uses & USE_STYLE};
}
