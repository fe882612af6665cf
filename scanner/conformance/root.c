#include "scanner/conformance/root.h"

#include "scanner/conformance/grammar.h"
#include "scanner/conformance/index.h"
#include "scanner/conformance/label.h"

struct related {
    struct conformance *conformance;
    struct report *report;
    struct node *node;
    const struct mime_param *type, *start;
    span promised;  /* the type parameter, if it is well-formed */
    bool cut_short; /* a limit may have kept children out of the tree */
};

static struct site type_site(const struct node *node) {
    return node_site(node, mime_field(node->entity, FIELD_CONTENT_TYPE));
}

static struct site param_site(const struct related *related, const struct mime_param *param) {
    return mime_site(related->node->entity, param->offset);
}

static struct node *first_child(const struct conformance *conformance, const struct node *node) {
    return node_of(conformance, node->entity->first_child);
}

static struct node *next_sibling(const struct conformance *conformance, const struct node *node) {
    return node_of(conformance, node->entity->next_sibling);
}

static void check_type_param(struct related *related) {
    if (!related->type) {
        DEVIATE(related->report, CHECK_RELATED_TYPE_MISSING, type_site(related->node),
                "multipart/related has no type parameter.");
        return;
    }
    span subtype = related->type->value, top_level = span_cut(&subtype, '/');
    if (is_token(top_level) && is_token(subtype))
        related->promised = related->type->value;
    else
        DEVIATE(related->report, CHECK_RELATED_TYPE_SYNTAX, param_site(related, related->type),
                "The type parameter %s is not just a type and a subtype.",
                QUOTE(related->type->value));
}

static span start_key(const struct related *related) {
    span value = related->start->value;
    struct parse parse = parse_on(value);
    if (!parse_one_id(&parse))
        DEVIATE(related->report, CHECK_RELATED_START_SYNTAX, param_site(related, related->start),
                "The start parameter %s is malformed: %s.", QUOTE(value), parse.fault.cause);
    span key = id_key(related->conformance->arena, value);
    if (parse.fault.cause && span_istarts(key, SPAN("cid:")))
        return id_key(related->conformance->arena, span_from(key, strlen("cid:")));
    return key;
}

static void report_start_missing(const struct related *related, span key) {
    struct conformance *conformance = related->conformance;
    const struct bearers *exact = index_find(&related->node->message->entities, LABEL_ID, key);
    const struct bearers *near = index_find(&related->node->own_scope->members, LABEL_NEAR_ID,
                                            label_near_key(conformance, LABEL_ID, key));
    struct site site = param_site(related, related->start);
    if (exact || near) {
        const struct node *other = exact ? exact->chosen : near->chosen;
        DEVIATE(related->report, CHECK_ROOT_MISSING, site,
                "No direct child has the Content-ID %s that start names; part %s has %s.",
                QUOTE(key), node_path(other), exact ? "it" : QUOTE(other->keys[LABEL_ID]));
    } else {
        DEVIATE(related->report, CHECK_ROOT_MISSING, site,
                "No part has the Content-ID %s that start names.", QUOTE(key));
    }
}

static struct node *find_named_start(const struct related *related) {
    span key = start_key(related);
    struct node *start = NULL, *child = first_child(related->conformance, related->node);
    for (; child; child = next_sibling(related->conformance, child)) {
        if (!key.len || !span_eq(child->keys[LABEL_ID], key))
            continue;
        if (start)
            DEVIATE_CLASH(related->report, CHECK_ROOT_AMBIGUOUS, label_site(child, LABEL_ID),
                          label_site(start, LABEL_ID),
                          "start names %s, which is the Content-ID of part %s and of this one.",
                          QUOTE(key), node_path(start));
        else
            start = child;
    }
    if (!start && related->node->entity->first_child && !related->cut_short)
        report_start_missing(related, key);
    return start;
}

static void check_start_type(const struct related *related, const struct node *start) {
    span promised = related->promised;
    if (!promised.ptr || span_ieq(promised, start->entity->type))
        return;
    const struct node *later = related->start ? NULL : start;
    while (later && !span_ieq(promised, later->entity->type))
        later = next_sibling(related->conformance, later);
    if (later)
        DEVIATE_CLASH(related->report, CHECK_ROOT_NOT_FIRST, type_site(later), type_site(start),
                      "This part has the promised type %s, but without a start parameter the root "
                      "is part %s, of type %s.",
                      QUOTE(promised), node_path(start), QUOTE(start->entity->type));
    else
        DEVIATE_CLASH(related->report, CHECK_RELATED_TYPE_MISMATCH, type_site(start),
                      param_site(related, related->type),
                      "The start part is %s, but the type parameter says %s.",
                      QUOTE(start->entity->type), QUOTE(promised));
}

static struct node *choose_start(const struct related *related) {
    const struct mime_entity *entity = related->node->entity;
    struct node *first = first_child(related->conformance, related->node);
    struct node *start = related->start ? find_named_start(related) : first;
    if (start)
        check_start_type(related, start);
    if (!first && !related->cut_short && entity->encoding != ENCODING_UNKNOWN)
        DEVIATE(related->report, CHECK_ROOT_MISSING, type_site(related->node),
                "multipart/related has no parts, so it has no root.");
    return start ? start : first;
}

/* The last text/html alternative, or else the last. */
static struct node *best_alternative(const struct conformance *conformance, struct node *node) {
    if (!node_has_type(node, SPAN("multipart/alternative")))
        return node;
    struct node *best = node, *child = first_child(conformance, node);
    for (; child; child = next_sibling(conformance, child))
        if (!node_has_type(best, SPAN("text/html")) || node_has_type(child, SPAN("text/html")))
            best = child;
    return best;
}

static void check_start_info(const struct related *related, const struct mime_param *param) {
    struct parse parse = parse_on(param->value);
    while (!lex_done(&parse.lexer)) {
        size_t start = parse.lexer.at;
        if (!parse_id(&parse)) {
            DEVIATE(related->report, CHECK_RELATED_START_INFO, param_site(related, param),
                    "start-info %s is not a list of ids: %s.", QUOTE(param->value),
                    parse.fault.cause);
            return;
        }
        span key =
            id_key(related->conformance->arena, span_between(param->value, start, parse.lexer.at));
        const struct bearers *named = index_find(&related->node->message->entities, LABEL_ID, key);
        if (named)
            named->chosen->is_start_info = true;
        else if (!related->cut_short)
            DEVIATE(related->report, CHECK_RELATED_START_INFO, param_site(related, param),
                    "start-info names %s, which is no part's Content-ID.", QUOTE(key));
    }
}

static void check_labels(const struct related *related) {
    const struct node *node = related->node, *root = node->own_scope->root;
    span location = node->keys[LABEL_LOCATION];
    if (location.ptr && span_eq(location, root->keys[LABEL_LOCATION]))
        DEVIATE_CLASH(related->report, CHECK_RELATED_LOCATION_IS_ROOT,
                      label_site(root, LABEL_LOCATION), label_site(node, LABEL_LOCATION),
                      "The root has the same location, %s, as the multipart/related around it.",
                      QUOTE(location));
    const struct node *child = first_child(related->conformance, node);
    for (; child; child = next_sibling(related->conformance, child))
        if (child->entity->is_leaf && child != node->own_scope->start &&
            !child->keys[LABEL_LOCATION].ptr && !child->keys[LABEL_ID].ptr)
            DEVIATE(related->report, CHECK_RELATED_PART_UNLABELLED, node_site(child, NULL),
                    "This %s part has %s, so no reference can match it.",
                    QUOTE(child->entity->type),
                    child->keys[LABEL_CID_LOCATION].ptr ? "only a cid: location"
                                                        : "no location and no Content-ID");
}

static void choose_root(struct conformance *conformance, struct node *node) {
    struct mime_params params = node->entity->type_params;
    struct related related = {conformance,
                              conformance->report,
                              node,
                              mime_param(params, SPAN("type")),
                              mime_param(params, SPAN("start")),
                              .cut_short = conformance->report->gap_reasons & 1U << GAP_LIMIT};
    check_type_param(&related);
    const struct mime_param *info = mime_param(params, SPAN("start-info"));
    if (info && span_at(span_trim(info->value), 0) == '<')
        check_start_info(&related, info);
    struct scope *scope = node->own_scope;
    scope->start = choose_start(&related);
    if (!scope->start)
        return;
    scope->root = best_alternative(conformance, scope->start);
    scope->root->entity->part->root = true;
    if (!node_has_type(scope->root, SPAN("text/html")))
        DEVIATE(related.report, CHECK_ROOT_NOT_HTML, type_site(scope->root),
                "The root is %s, not text/html.", QUOTE(scope->root->entity->type));
    check_labels(&related);
}

static struct node *choose_page(const struct conformance *conformance) {
    struct node *node = conformance->nodes;
    while (node && !node->entity->is_leaf) {
        struct node *inner =
            node->own_scope ? node->own_scope->root : best_alternative(conformance, node);
        node = inner == node ? first_child(conformance, node) : inner;
    }
    return node;
}

void root_choose_all(struct conformance *conformance) {
    struct node *top = conformance->nodes;
    for (struct node *node = top; node < top + conformance->node_count; node++) {
        if (node->scope)
            node->in_start =
                node == node->scope->start || (!node->parent->own_scope && node->parent->in_start);
        if (node->own_scope)
            choose_root(conformance, node);
    }
    if (node_has_type(top, SPAN("text/html")))
        top->entity->part->root = true;
    else if (!top->own_scope && top->entity->part->profile == PROFILE_ARCHIVE)
        DEVIATE(conformance->report, CHECK_ROOT_NOT_HTML, type_site(top),
                "The archive is %s, not multipart/related or text/html.", QUOTE(top->entity->type));
    conformance->page = choose_page(conformance);
}

void root_check_body(struct conformance *conformance, const struct node *leaf) {
    const struct mime_entity *entity = leaf->entity;
    bool is_root = leaf->scope ? leaf == leaf->scope->root
                               : !leaf->parent && entity->part->profile == PROFILE_ARCHIVE;
    if (is_root && node_has_type(leaf, SPAN("text/html")) && !leaf->decoded->bytes.len)
        DEVIATE(conformance->report, CHECK_ROOT_NOT_HTML, type_site(leaf),
                "The root is text/html, but its body is empty.");
}
