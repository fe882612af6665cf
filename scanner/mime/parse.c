/* Builds the entity tree in one pass over the text (RFC 2045, RFC 2046 §5). Each step reads up to
 * a delimiter line and hands that stop outwards, until it reaches the multipart that owns it. The
 * recursion is bounded by the limit on depth. */
#include "scanner/base/charset.h"
#include "scanner/mime/parser.h"

struct parser {
    struct report *report;
    struct mime_tree *tree;
    struct mime_entity *last;
    struct line_ends ends;
    bool rebuilt;
    struct workspace work;
    struct content content; /* the latest; kept here so that nesting takes little stack */
};

static struct stop read_entity(struct parser *parser, struct mime_entity *entity,
                               const struct frame *frames, size_t start);

static struct subject subject_in(struct parser *parser, struct mime_entity *entity,
                                 const struct region *region) {
    return (struct subject){parser->report, entity, region, &parser->work};
}

static struct mime_entity *add_entity(struct parser *parser, struct part *part,
                                      const struct region *region) {
    struct node *node = ARENA_NEW(parser->report->arena, struct node);
    if (!node)
        return NULL;
    node->binary_lf = node->binary_other = NO_OFFSET;
    struct mime_entity *entity = &node->entity;
    entity->index = parser->tree->entity_count++;
    entity->part = part;
    entity->region = entity->inner_region = region;
    *(parser->last ? &parser->last->next : &parser->tree->top) = entity;
    parser->last = entity;
    part->encoding = SPAN("7bit");
    return entity;
}

/* NULL past a limit. `previous` is the parent's last child so far. */
static struct mime_entity *add_child(struct parser *parser, struct mime_entity *parent,
                                     struct mime_entity *previous) {
    if (budget_spent(parser->report->arena->budget))
        return NULL;
    struct part *part = report_add_part(parser->report, parent->part, "mime");
    struct mime_entity *child = part ? add_entity(parser, part, parent->inner_region) : NULL;
    if (!child)
        return NULL;
    child->parent = parent;
    node_of(child)->wrapper = node_of(parent)->wrapper;
    *(previous ? &previous->next_sibling : &parent->first_child) = child;
    return child;
}

static const struct content *read_to_delimiter(struct parser *parser, const struct subject *on,
                                               const struct frame *frames, size_t start) {
    read_content(on, frames, start, SIZE_MAX, &parser->content);
    return &parser->content;
}

/* Passes content for which there is no entity, because a limit was reached. */
static struct stop skip_child(struct parser *parser, const struct subject *on,
                              const struct frame *frames, size_t start) {
    return read_to_delimiter(parser, on, frames, start)->stop;
}

static void take_framing(struct parser *parser, const struct subject *on) {
    const struct line_counts *counts = &parser->content.counts;
    check_framing(on, &parser->ends, counts);
    count_octets(on, &counts->high, &counts->nul);
}

/* Takes the latest content as a preamble or epilogue. */
static span take_filler(struct parser *parser, const struct subject *on, const char *name) {
    const struct content *content = &parser->content;
    const struct tally *high = &content->counts.high;
    take_framing(parser, on);
    FAULT_TALLY(on, MULTIPART_FILLER_8BIT, high, 0, "The %s holds the octet 0x%02X.", name,
                span_at(on->region->bytes, high->at[0]));
    return span_between(on->region->bytes, content->start, content->end);
}

/* Nearly all are short and plain, with nothing to count but their line break. */
static void take_delimiter(struct parser *parser, const struct subject *on, struct stop stop) {
    size_t end = lanes_find(on->region->bytes, stop.line, lanes_unprintable);
    span line_break = span_between(on->region->bytes, end, stop.next);
    if (end - stop.line <= ENCODED_LINE_MAX &&
        (span_eq(line_break, SPAN("\r\n")) || span_eq(line_break, SPAN("\n")))) {
        count_line_break(on, &parser->ends, end, line_break.len);
        return;
    }
    read_content(on, NULL, stop.line, stop.next, &parser->content);
    take_framing(parser, on);
}

static bool is_encapsulating(span type) {
    return span_eq(type, SPAN("message/rfc822")) || span_eq(type, SPAN("message/global"));
}

/* `rich` is the first alternative so far that is richer than plain text. */
static void check_child_type(struct parser *parser, struct mime_entity *child,
                             const struct mime_entity **rich) {
    static const span rich_types[] = {SPAN_INIT("text/html"), SPAN_INIT("text/enriched"),
                                      SPAN_INIT("multipart/related")};
    struct subject on = subject_in(parser, child, child->region);
    span parent_type = child->parent->type;
    if (span_eq(parent_type, SPAN("multipart/digest")) && child->type_declared &&
        !is_encapsulating(child->type))
        FAULT(&on, DIGEST_NON_MESSAGE, type_offset(child), "A part of a digest has the type %s.",
              QUOTE(child->type));
    if (!span_eq(parent_type, SPAN("multipart/alternative")))
        return;
    if (*rich && span_eq(child->type, SPAN("text/plain")))
        FAULT_CLASH(&on, ALTERNATIVE_ORDER, type_offset(child),
                    mime_site(*rich, type_offset(*rich)),
                    "The text/plain alternative comes after %s, so readers will prefer it.",
                    QUOTE((*rich)->type));
    else if (!*rich && span_in(child->type, rich_types, COUNT_OF(rich_types)))
        *rich = child;
}

/* Reads parts from the first delimiter on, and gives the first stop that starts no part. */
static struct stop read_parts(struct parser *parser, const struct subject *on,
                              const struct frame *frame, struct stop stop) {
    struct mime_entity *last_child = NULL;
    const struct mime_entity *rich = NULL;
    while (stop.owner == frame && !stop.closing) {
        take_delimiter(parser, on, stop);
        size_t start = stop.next;
        struct mime_entity *child = add_child(parser, on->entity, last_child);
        stop =
            child ? read_entity(parser, child, frame, start) : skip_child(parser, on, frame, start);
        if (stop.owner && stop.line == start)
            FAULT(on, BOUNDARY_ADJACENT, start,
                  "The delimiter %s directly follows another, so it lacks its own line break.",
                  QUOTE(line_at(on->region->bytes, start).text));
        if (child) {
            check_child_type(parser, child, &rich);
            last_child = child;
        }
    }
    return stop;
}

static void note_padding(struct mime_entity *entity, struct stop stop) {
    entity->traits |= stop.padded ? TRAIT_PADDED_DELIMITER : 0U;
}

/* Reads a multipart's body in its inner region. If it has no delimiter of its own, the result is
 * false and the latest content is the whole body. */
static bool read_multipart(struct parser *parser, struct mime_entity *entity,
                           const struct frame *outer, size_t start, struct stop *stop) {
    struct subject on = subject_in(parser, entity, entity->inner_region);
    struct frame frame = {outer, node_of(entity), IN_PREAMBLE};
    *stop = read_to_delimiter(parser, &on, &frame, start)->stop;
    if (stop->owner != &frame)
        return false;
    entity->boundary = frame.node->boundary;
    entity->preamble = take_filler(parser, &on, "preamble");
    note_padding(entity, *stop);
    if (stop->closing)
        FAULT(&on, MULTIPART_NO_PARTS, stop->line,
              "The first delimiter of the boundary %s is the closing one.",
              QUOTE(entity->boundary));
    frame.state = IN_PARTS;
    *stop = read_parts(parser, &on, &frame, *stop);
    entity->closed = stop->owner == &frame;
    if (!entity->closed) {
        FAULT(&on, BOUNDARY_UNCLOSED, stop->line,
              "%s before the close delimiter of the boundary %s.",
              stop->owner ? "An outer delimiter comes" : "The file ends", QUOTE(entity->boundary));
        return true;
    }
    note_padding(entity, *stop);
    take_delimiter(parser, &on, *stop);
    frame.state = IN_EPILOGUE;
    *stop = read_to_delimiter(parser, &on, &frame, stop->next)->stop;
    entity->epilogue = take_filler(parser, &on, "epilogue");
    return true;
}

static struct stop read_message(struct parser *parser, struct mime_entity *entity,
                                const struct frame *frames, size_t start) {
    struct subject on = subject_in(parser, entity, entity->inner_region);
    struct mime_entity *child = add_child(parser, entity, NULL);
    if (!child)
        return skip_child(parser, &on, frames, start);
    child->is_message = true;
    child->part->profile = PROFILE_MAIL;
    bool global = span_eq(entity->type, SPAN("message/global"));
    node_of(child)->wrapper = global ? WRAPPER_GLOBAL : WRAPPER_RFC822;
    struct stop stop = read_entity(parser, child, frames, start);
    on.entity = child;
    if (!(child->field_kinds & (FIELD_BIT(FROM) | FIELD_BIT(SUBJECT) | FIELD_BIT(DATE))))
        FAULT(&on, RFC822_FIELDS_MISSING, start,
              "The encapsulated message has none of From, Subject and Date.");
    return stop;
}

static void end_body(struct mime_entity *entity, struct stop stop) {
    entity->body = span_between(entity->region->bytes, entity->body_offset, stop.content_end);
    note_padding(entity, stop);
    part_locate(entity->part, entity->region, entity->header_offset, entity->body_offset,
                entity->body.len);
}

/* Reads the children that lie in a composite's decoded body. False if it is a leaf after all. */
static bool read_decoded(struct parser *parser, const struct subject *on) {
    struct mime_entity *entity = on->entity;
    const struct region *decoded = decode_body(on, parser->report->arena);
    if (!decoded)
        return false;
    entity->inner_region = decoded;
    struct stop end;
    if (is_multipart(entity))
        return read_multipart(parser, entity, NULL, 0, &end);
    read_message(parser, entity, NULL, 0);
    return true;
}

static struct stop read_body(struct parser *parser, const struct subject *on,
                             const struct frame *frames) {
    struct mime_entity *entity = on->entity;
    span boundary = node_of(entity)->boundary;
    bool message = is_encapsulating(entity->type), split = false;
    struct stop stop;
    if (boundary.ptr) {
        split = read_multipart(parser, entity, frames, entity->body_offset, &stop);
    } else if (message && entity->encoding <= ENCODING_BINARY) {
        stop = read_message(parser, entity, frames, entity->body_offset);
        split = true;
    } else {
        stop = read_to_delimiter(parser, on, frames, entity->body_offset)->stop;
    }
    end_body(entity, stop);
    if (!split) {
        check_raw_body(on, &parser->ends, &parser->content);
        split = (boundary.ptr || message) && is_encoded(entity) && read_decoded(parser, on);
    }
    if (!split && boundary.ptr)
        FAULT(on, BOUNDARY_NOT_FOUND, node_of(entity)->boundary_offset,
              "No line of the body is a delimiter of the boundary %s.", QUOTE(boundary));
    entity->is_leaf = !split;
    entity->part->composite = split;
    return stop;
}

static void describe_part(struct arena *arena, const struct mime_entity *entity) {
    struct part *part = entity->part;
    const struct mime_param *charset = mime_param(entity->type_params, SPAN("charset"));
    const struct mime_param *name = mime_param(entity->disposition_params, SPAN("filename"));
    if (!name || !name->value.len)
        name = mime_param(entity->type_params, SPAN("name"));
    part->declared_type = entity->type_declared ? entity->type : NO_SPAN;
    part->charset = charset ? charset->value : NO_SPAN;
    if (name)
        part->filename = mime_param_text(arena, name);
}

static void check_version_present(const struct subject *on) {
    const struct mime_entity *entity = on->entity;
    if (!entity->is_message || mime_field(entity, FIELD_MIME_VERSION))
        return;
    const char *need = NULL;
    if (mime_field(entity, FIELD_CONTENT_TYPE))
        need = "a Content-Type";
    else if (mime_field(entity, FIELD_CONTENT_TRANSFER_ENCODING))
        need = "a Content-Transfer-Encoding";
    else if (!entity->parent && node_of(on->entity)->high.count)
        need = "a body with octets over 127";
    if (need)
        FAULT(on, MIME_VERSION_MISSING, entity->header_offset,
              "The message has %s, but no MIME-Version.", need);
}

/* A part's header and body are both in the raw body of its parent. */
static void count_in_parent(struct subject on, const struct tally *high, const struct tally *nul) {
    on.entity = on.entity->parent;
    if (on.entity)
        count_octets(&on, high, nul);
}

static struct stop read_entity(struct parser *parser, struct mime_entity *entity,
                               const struct frame *frames, size_t start) {
    struct subject on = subject_in(parser, entity, entity->region);
    struct line_counts *counts = &parser->content.counts;
    read_header(&on, frames, start);
    read_content(&on, frames, start, entity->body_offset, &parser->content);
    if (parser->rebuilt && !entity->parent)
        counts->crlf = counts->bare_lf.count = counts->bare_cr.count = 0;
    check_framing(&on, &parser->ends, counts);
    count_in_parent(on, &counts->high, &counts->nul);
    read_fields(&on, counts);
    describe_part(parser->report->arena, entity);

    struct stop stop = read_body(parser, &on, frames);
    count_in_parent(on, &node_of(entity)->high, &node_of(entity)->nul);
    check_label(&on);
    check_message_subtype(&on);
    check_version_present(&on);
    return stop;
}

/* Gives the text to parse, and where it starts after any byte order mark. NULL without memory. */
static const struct region *skip_bom(struct report *report, struct site site, size_t *start) {
    const char *charset = charset_from_bom(site.region->bytes, start);
    if (!charset) {
        *start = 0;
        return site.region;
    }
    DEVIATE(report, CHECK_HEADER_BOM, site, "The file starts with a %s byte order mark.", charset);
    if (strcmp(charset, "UTF-8") == 0)
        return site.region;
    struct region *regions = ARENA_ARRAY(report->arena, struct region, 2);
    if (!regions)
        return NULL;
    regions[0] = region_slice(site.region, *start, SIZE_MAX);
    *start = 0;
    return charset_view(report->arena, charset, &regions[0], &regions[1]) ? &regions[1] : NULL;
}

bool mime_parse(struct report *report, struct part *part, const struct region *region, bool rebuilt,
                struct mime_tree *tree) {
    *tree = (struct mime_tree){0};
    size_t start;
    region = skip_bom(report, (struct site){part, region, 0}, &start);
    struct parser parser = {
        .report = report, .tree = tree, .ends.file = region, .rebuilt = rebuilt};
    struct workspace *work = &parser.work;
    max_align_t room[4096 / sizeof(max_align_t)];
    work->arena = arena_in(report->arena->budget, room, sizeof room);
    work->fields = buf_with_room(&work->arena, sizeof room / 2);
    work->params = buf_with_room(&work->arena, sizeof room / 4);
    work->octets = work->text = buf_on(&work->arena);
    struct mime_entity *top = region ? add_entity(&parser, part, region) : NULL;
    if (!top)
        return false;
    top->is_message = true;
    read_entity(&parser, top, NULL, start);
    check_tree(report, &parser.ends, tree);
    arena_free(&work->arena);
    return true;
}
