#include "scanner/conformance/facts.h"

#include "scanner/conformance/index.h"

void facts_emit(struct fact_sink *facts, const struct node *node, const struct fact *fact) {
    const struct mime_entity *entity = node->entity;
    struct document document = {
        .part = entity->part, .region = entity->region, .type = entity->type};
    if (facts->wanted[fact->kind])
        facts->take(facts, &document, fact);
}

static void emit_usage(struct fact_sink *facts, const struct node *node) {
    span label = node->location.ptr ? node->location : node->keys[LABEL_ID];
    struct fact_usage usage = {
        .fact = {.kind = FACT_USAGE, .offset = node->entity->header_offset, .evidence = label},
        .member = node->scope != NULL,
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
        .type = node->entity->part->detected_type,
        .earlier_type = earlier->entity->part->detected_type,
        .earlier_part = earlier->entity->part->path,
    };
    facts_emit(facts, node, &shadow.fact);
}

void facts_emit_parts(struct conformance *conformance, struct fact_sink *facts) {
    for (size_t i = 0; i < conformance->node_count; i++) {
        struct node *node = &conformance->nodes[i];
        if (node->entity->is_leaf)
            emit_usage(facts, node);
        if (node->shadowed && facts->wanted[FACT_SHADOW])
            emit_shadow(conformance, facts, node);
    }
}
