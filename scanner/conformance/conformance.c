/* The order of the work: labels, their index, the roots; then bodies and references as the pipeline
 * reads them; and last what needs every reference. */
#include "scanner/conformance/conformance.h"

#include "scanner/conformance/facts.h"
#include "scanner/conformance/grammar.h"
#include "scanner/conformance/index.h"
#include "scanner/conformance/label.h"
#include "scanner/conformance/message.h"
#include "scanner/conformance/provenance.h"
#include "scanner/conformance/reach.h"
#include "scanner/conformance/reference.h"
#include "scanner/conformance/root.h"
#include "scanner/conformance/text.h"

static struct message *open_message(struct conformance *conformance, struct node *node) {
    struct message *message = ARENA_NEW(conformance->arena, struct message);
    const struct mime_field *id = mime_field(node->entity, FIELD_MESSAGE_ID);
    if (message)
        *message = (struct message){node, id ? id_key(conformance->arena, id->value) : NO_SPAN,
                                    index_on(conformance->arena)};
    check_message_fields(conformance->report, node->entity);
    return message;
}

static bool open_scope(struct conformance *conformance, struct node *node) {
    struct scope *scope = node->own_scope = ARENA_NEW(conformance->arena, struct scope);
    if (scope)
        *scope = (struct scope){.outer = node->scope,
                                .outermost = node->scope ? node->scope->outermost : scope,
                                .members = index_on(conformance->arena)};
    return scope != NULL;
}

static bool add_node(struct conformance *conformance, const struct mime_entity *entity,
                     span base_url) {
    struct node *node = node_of(conformance, entity),
                *parent = node_of(conformance, entity->parent);
    node->entity = entity;
    node->parent = parent;
    if (entity->is_message || !parent) {
        node->message = open_message(conformance, node);
    } else {
        node->message = parent->message;
        node->scope = parent->own_scope ? parent->own_scope : parent->scope;
    }
    label_read(conformance, node, base_url);
    return node->message &&
           (!node_has_type(node, SPAN("multipart/related")) || open_scope(conformance, node));
}

struct conformance *conformance_start(struct report *report, const struct mime_tree *tree,
                                      span base_url) {
    struct arena *arena = report->arena;
    struct conformance *conformance = ARENA_NEW(arena, struct conformance);
    struct node *nodes = ARENA_ARRAY(arena, struct node, tree->entity_count);
    if (!conformance || !nodes)
        return NULL;
    *conformance = (struct conformance){
        .report = report,
        .arena = arena,
        .nodes = nodes,
        .node_count = tree->entity_count,
        .file = index_on(arena),
        .waiting = {.items = buf_on(arena),
                    .text = buf_on(arena),
                    .edges = {table_on(arena), table_on(arena)}},
        .resolved = buf_on(arena),
        .spelling = buf_on(arena),
    };
    base_url = uri_scheme(base_url).ptr ? uri_without_fragment(base_url) : NO_SPAN;
    for (const struct mime_entity *entity = tree->top; entity; entity = entity->next)
        if (!add_node(conformance, entity, base_url))
            return NULL;
    index_labels(conformance);
    root_choose_all(conformance);
    return conformance;
}

span conformance_base(const struct conformance *conformance, const struct mime_entity *entity) {
    const struct node *node = node_of(conformance, entity);
    return node->has_base ? node->bases[BASIS_RFC] : NO_SPAN;
}

void conformance_check_body(struct conformance *conformance, const struct mime_entity *leaf,
                            const struct region *decoded) {
    struct node *node = node_of(conformance, leaf);
    node->decoded = decoded;
    check_text(conformance->report, leaf, decoded);
    root_check_body(conformance, node);
    if (node == conformance->page)
        provenance_read_page(conformance, decoded->bytes);
}

void conformance_finish(struct conformance *conformance, struct fact_sink *facts) {
    references_close(conformance);
    reach_settle(conformance);
    if (facts)
        facts_emit_parts(conformance, facts);
    provenance_finish(conformance, facts);
}
