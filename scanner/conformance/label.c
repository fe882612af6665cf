#include "scanner/conformance/label.h"

#include "scanner/base/codec.h"
#include "scanner/conformance/grammar.h"
#include "scanner/conformance/location.h"

/* Every relative reference costs the length of its base, so a very long base could make the work
 * quadratic. What lies beyond an ordinary length is drawn from an allowance. */
enum { ORDINARY_BASE = 1024, LONG_BASE_ALLOWANCE = 16 << 20 };

bool label_afford(struct conformance *conformance, const struct node *node, span base) {
    if (base.len <= ORDINARY_BASE)
        return true;
    if (conformance->long_base_bytes > LONG_BASE_ALLOWANCE)
        return false;
    conformance->long_base_bytes += base.len - ORDINARY_BASE;
    if (conformance->long_base_bytes > LONG_BASE_ALLOWANCE)
        report_gap(conformance->report, GAP_LIMIT, "references", node_site(node, NULL),
                   "Too many relative URIs have a base of %zu bytes; the rest were not resolved.",
                   base.len);
    return true;
}

span label_resolve(struct conformance *conformance, const struct node *node, span base,
                   span reference) {
    struct uri parts = {0};
    if (!uri_scheme(reference).ptr) {
        if (!base.ptr || !label_afford(conformance, node, base))
            return NO_SPAN;
        parts = uri_split(base);
    } else if (uri_is_resolved(reference)) {
        return reference;
    }
    conformance->resolved.len = 0;
    uri_resolve(&conformance->resolved, &parts, reference);
    return conformance->resolved.failed ? NO_SPAN : buf_span(&conformance->resolved);
}

span label_near_key(struct conformance *conformance, enum label_kind kind, span label) {
    conformance->spelling.len = 0;
    (kind == LABEL_ID ? id_add_near_key : uri_add_near_key)(&conformance->spelling, label);
    return buf_span(&conformance->spelling);
}

bool scheme_is_inline(span scheme) {
    static const span schemes[] = {SPAN_INIT("data"), SPAN_INIT("about"), SPAN_INIT("javascript")};
    return span_in(scheme, schemes, COUNT_OF(schemes));
}

static void check_id(struct report *report, const struct node *node,
                     const struct mime_field *field) {
    span shown = span_trim(field->value);
    struct parse parse = parse_on(field->value);
    lex_cfws(&parse.lexer);
    size_t start = parse.lexer.at;
    bool opened = lex_peek(&parse.lexer) == '<';
    bool closed = span_find_byte(field->value, start, '>') != NO_OFFSET;
    if (lex_done(&parse.lexer) || (opened && closed)) {
        parse_one_id(&parse);
    } else {
        DEVIATE(report, CHECK_CID_BRACKETS_MISSING,
                mime_site(node->entity, field->value_offset + start),
                "The Content-ID %s has no %s angle bracket.", QUOTE(shown),
                opened ? "closing" : "opening");
        parse.lexer.at += opened;
        parse.lexer.text = span_sub(field->value, 0, span_rfind_byte(field->value, '>'));
        parse_bare_address(&parse);
    }
    if (parse.fault.cause && !parse.lexer.unclosed)
        DEVIATE(report, CHECK_CID_SYNTAX,
                mime_site(node->entity, field->value_offset + parse.fault.offset),
                "The Content-ID %s is malformed: %s.", QUOTE(shown), parse.fault.cause);
}

static void read_id(struct conformance *conformance, struct node *node,
                    const struct mime_field *field) {
    check_id(conformance->report, node, field);
    if (node->id_field)
        return;
    span key = id_key(conformance->arena, field->value);
    node->id_field = field;
    node->keys[LABEL_ID] = node->entity->part->content_id = key.len ? key : NO_SPAN;
}

static void read_location(struct conformance *conformance, struct node *node,
                          const struct mime_field *field) {
    span uri = location_check(conformance->report, node->entity, field);
    if (node->location_field) {
        DEVIATE_CLASH(conformance->report, CHECK_LOCATION_MULTIPLE, node_site(node, field),
                      node_site(node, node->location_field),
                      "Content-Location is repeated with %s value: %s, then %s.",
                      span_eq(uri, node->location) ? "the same" : "a different",
                      QUOTE(node->location), QUOTE(uri));
        return;
    }
    node->location_field = field;
    node->location = node->entity->part->location = uri;
}

/* The field's URI if it is absolute. */
static span read_base(struct conformance *conformance, const struct node *node,
                      const struct mime_field *field) {
    span uri = location_read(conformance->arena, field->value);
    DEVIATE(conformance->report, CHECK_BASE_PRESENT, node_site(node, field),
            "Content-Base is %s, but RFC 2557 withdrew this field.", QUOTE(uri));
    span whole = uri_without_fragment(uri);
    bool absolute = uri_scheme(uri).ptr;
    if (!absolute || whole.len < uri.len || uri_check(uri, false).cause)
        DEVIATE(conformance->report, CHECK_BASE_NOT_ABSOLUTE, node_site(node, field),
                "Content-Base %s is not an absolute URI.", QUOTE(uri));
    conformance->uses_basis[BASIS_CONTENT_BASE] |= absolute;
    return absolute ? whole : NO_SPAN;
}

/* Gives the first Content-Base, if it is absolute. */
static span read_fields(struct conformance *conformance, struct node *node) {
    span content_base = NO_SPAN;
    bool has_content_base = false;
    for (size_t i = 0; i < node->entity->field_count; i++) {
        const struct mime_field *field = &node->entity->fields[i];
        if (field->kind == FIELD_CONTENT_ID) {
            read_id(conformance, node, field);
        } else if (field->kind == FIELD_CONTENT_LOCATION) {
            read_location(conformance, node, field);
        } else if (field->kind == FIELD_CONTENT_BASE) {
            span base = read_base(conformance, node, field);
            content_base = has_content_base ? content_base : base;
            has_content_base = true;
        }
    }
    return content_base;
}

static span lasting_target(struct conformance *conformance, const struct node *node, span base,
                           span reference) {
    span target = label_resolve(conformance, node, base, reference);
    return target.ptr == reference.ptr ? target : arena_copy(conformance->arena, target);
}

static void resolve_location(struct conformance *conformance, struct node *node) {
    span uri = uri_without_fragment(node->location), scheme = uri_scheme(uri);
    span *keys = node->keys + LABEL_LOCATION;
    if (span_ieq(scheme, SPAN("cid"))) {
        struct buf id = buf_on(conformance->arena);
        percent_decode(&id, span_from(uri, scheme.len + 1));
        node->keys[LABEL_CID_LOCATION] = buf_span(&id);
        return;
    }
    for (enum basis basis = BASIS_RFC; basis < BASES; basis++) {
        bool as_rfc = basis != BASIS_RFC &&
                      (scheme.ptr || node->bases[basis].ptr == node->bases[BASIS_RFC].ptr);
        keys[basis] =
            as_rfc ? keys[BASIS_RFC] : lasting_target(conformance, node, node->bases[basis], uri);
    }
    for (enum basis basis = BASIS_RFC; basis < BASES; basis++)
        if (scheme.ptr || basis == BASIS_RELATIVE)
            node->bases[basis] = keys[basis];
    node->has_base |= scheme.ptr != NULL;
    conformance->uses_basis[BASIS_RELATIVE] |= !scheme.ptr;
    conformance->has_inline_labels |= scheme_is_inline(uri_scheme(keys[BASIS_RFC]));
}

static span lasting_near_key(struct conformance *conformance, enum label_kind kind, span key) {
    span near = key.ptr ? label_near_key(conformance, kind, key) : NO_SPAN;
    return span_eq(near, key) ? key : arena_copy(conformance->arena, near);
}

void label_read(struct conformance *conformance, struct node *node, span base_url) {
    span last_resort = base_url.ptr ? base_url : SPAN("thismessage:/");
    for (enum basis basis = BASIS_RFC; basis < BASES; basis++)
        node->bases[basis] = node->parent ? node->parent->bases[basis] : last_resort;
    node->has_base = node->parent ? node->parent->has_base : base_url.ptr != NULL;
    span content_base = read_fields(conformance, node);
    /* It ranks above the location beside it, and applies to that location too. */
    if (content_base.ptr)
        node->bases[BASIS_CONTENT_BASE] = content_base;
    if (node->location.ptr)
        resolve_location(conformance, node);
    if (content_base.ptr)
        node->bases[BASIS_CONTENT_BASE] = content_base;
    node->keys[LABEL_NEAR_ID] = lasting_near_key(conformance, LABEL_ID, node->keys[LABEL_ID]);
    node->keys[LABEL_NEAR_LOCATION] =
        lasting_near_key(conformance, LABEL_LOCATION, node->keys[LABEL_LOCATION]);
    node->keys[LABEL_FILE_NAME] = uri_file_name(node->keys[LABEL_NEAR_LOCATION]);
}
