#include "scanner/conformance/reach.h"

#include "scanner/conformance/index.h"

void reach_add(struct conformance *conformance, struct node *from, struct node *to, unsigned uses,
               enum reach reach) {
    if (!to || to == from)
        return;
    to->uses |= uses;
    if (to->newest_source != from) {
        struct arc *arc = ARENA_NEW(conformance->arena, struct arc);
        if (!arc)
            return;
        *arc = (struct arc){.to = to, .next = from->arcs};
        from->arcs = to->newest_arc_in = arc;
        to->newest_source = from;
    }
    if (to->newest_arc_in->reach < reach)
        to->newest_arc_in->reach = reach;
}

/* Whatever leads to a label leads, in some reader, to each entity that bears it. */
static void join_namesakes(struct conformance *conformance, struct node *node) {
    struct node *earlier = node->shadowed;
    enum reach reach = nodes_are_alternatives(earlier, node) ? REACH_SURE : REACH_LENIENT;
    reach_add(conformance, earlier, node, earlier->uses, reach);
    reach_add(conformance, node, earlier, node->uses, reach);
}

/* A composite leads to its start part if it has one, and else to all its children. */
static void join_parent(struct conformance *conformance, struct node *node) {
    const struct scope *scope = node->parent->own_scope;
    if (!scope || scope->start == node)
        reach_add(conformance, node->parent, node, node->parent->uses, REACH_SURE);
}

static void visit(struct node **stack, struct node *node, enum reach reach) {
    if (node->reach >= reach)
        return;
    node->reach = reach;
    node->next_to_visit = *stack;
    *stack = node;
}

static void spread(struct node *start, enum reach reach) {
    struct node *stack = NULL;
    for (visit(&stack, start, reach); stack;) {
        const struct node *node = stack;
        stack = node->next_to_visit;
        for (const struct arc *arc = node->arcs; arc; arc = arc->next)
            if (arc->reach >= reach)
                visit(&stack, arc->to, reach);
    }
}

/* Each scope is judged from its own start part, whether or not anything leads to the scope. */
static void report_unreferenced(struct conformance *conformance) {
    struct node *end = conformance->nodes + conformance->node_count;
    for (struct node *node = conformance->nodes; node < end; node++)
        if (node->in_start || node->is_start_info)
            spread(node, REACH_SURE);
    for (const struct node *node = conformance->nodes; node < end; node++) {
        enum label_kind kind = node->keys[LABEL_LOCATION].ptr ? LABEL_LOCATION : LABEL_ID;
        if (node->reach != REACH_SURE && node->keys[kind].ptr && node->scope && node->scope->root &&
            node_has_type(node->scope->root, SPAN("text/html")))
            DEVIATE(conformance->report, CHECK_REF_UNREFERENCED_PART, label_site(node, kind),
                    "No chain of references leads from the root to this part, %s.",
                    QUOTE(node->keys[kind]));
    }
}

void reach_settle(struct conformance *conformance) {
    struct node *top = conformance->nodes, *end = top + conformance->node_count;
    for (struct node *node = top + 1; node < end; node++) {
        join_parent(conformance, node);
        if (node->shadowed)
            join_namesakes(conformance, node);
    }
    /* References that a limit kept from being read might have led anywhere. */
    if (!(conformance->report->gap_reasons & 1U << GAP_LIMIT))
        report_unreferenced(conformance);
    for (struct node *node = top; node < end; node++)
        node->reach = REACH_NONE;
    for (struct node *node = top; node < end; node++)
        if (node == top || node->is_start_info)
            spread(node, REACH_LENIENT);
}
