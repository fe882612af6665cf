/* Turns the counts of lines and octets into deviations (RFC 5322 §2.1.1; RFC 2045 §2.7, §2.8,
 * §6.2 and §6.4). */
#include "scanner/mime/parser.h"

/* The length of the line whose first character too many, after `allowed` octets, is at `offset`. */
static size_t length_at(const struct subject *on, size_t offset, size_t allowed) {
    return line_at(on->region->bytes, offset - allowed).text.len;
}

static unsigned octet_at(const struct subject *on, const struct tally *tally) {
    return span_at(on->region->bytes, tally->at[0]);
}

static void report_bare_lf(const struct subject *on, const struct tally *bare_lf) {
    FAULT_TALLY(on, LINE_BARE_LF, bare_lf, 0, "A line ends in LF without a CR before it.");
}

/* Decoded text says nothing of how the file is stored, and is judged by the file so far. */
static void count_line_ends(const struct subject *on, struct line_ends *ends, size_t crlf,
                            const struct tally *bare_lf) {
    if (on->region == ends->file) {
        ends->crlf += crlf;
        tally_append(&node_of(on->entity)->bare_lf, bare_lf);
    } else if (ends->crlf) {
        report_bare_lf(on, bare_lf);
    }
}

void count_line_break(const struct subject *on, struct line_ends *ends, size_t offset,
                      size_t length) {
    count_line_ends(on, ends, length == 2, &(struct tally){.count = length == 1, .at = {offset}});
}

static void check_lines(const struct subject *on, struct line_ends *ends,
                        const struct line_counts *counts) {
    count_line_ends(on, ends, counts->crlf, &counts->bare_lf);
    FAULT_TALLY(on, LINE_BARE_CR, &counts->bare_cr, 0, "A CR has no LF after it.");
    FAULT_TALLY(on, LINE_TOO_LONG, &counts->over_998, 0, "A line has %zu octets; the most is %d.",
                length_at(on, counts->over_998.at[0], LINE_HARD_MAX), LINE_HARD_MAX);
}

static size_t characters_in_line_at(const struct subject *on, size_t offset) {
    span text = on->region->bytes;
    offset = span_rfind_byte(span_sub(text, 0, offset), '\n') + 1;
    span line = line_at(text, offset).text;
    return utf8_find_invalid(line) == NO_OFFSET ? count_characters(line) : line.len;
}

void check_framing(const struct subject *on, struct line_ends *ends,
                   const struct line_counts *counts) {
    check_lines(on, ends, counts);
    FAULT_TALLY(on, LINE_OVER_78, &counts->over_78, 0,
                "A line has %zu characters; it should have at most %d.",
                characters_in_line_at(on, counts->over_78.at[0]), LINE_ADVISED_MAX);
}

void count_octets(const struct subject *on, const struct tally *high, const struct tally *nul) {
    if ((high->count || nul->count) && on->region == on->entity->region) {
        tally_append(&node_of(on->entity)->high, high);
        tally_append(&node_of(on->entity)->nul, nul);
    }
}

/* The first offset of the tally if it lies in the body, else NO_OFFSET. */
static size_t first_in(const struct tally *tally, const struct content *content) {
    return tally->count && tally->at[0] < content->end ? tally->at[0] : NO_OFFSET;
}

static size_t delimiter_break(const struct content *content) {
    return content->stop.line - content->end;
}

static unsigned traits_of(const struct content *content) {
    const struct line_counts *counts = &content->counts;
    return (counts->crlf > (delimiter_break(content) == 2) ? TRAIT_CRLF : 0U) |
           (first_in(&counts->bare_lf, content) != NO_OFFSET ? TRAIT_BARE_LF : 0U) |
           (counts->bare_cr.count ? TRAIT_BARE_CR : 0U) | (counts->nul.count ? TRAIT_NUL : 0U) |
           (counts->high.count ? TRAIT_8BIT : 0U) | (content->has_candidate ? TRAIT_CANDIDATE : 0U);
}

/* Of a binary body's line breaks, only the one that belongs to the delimiter has rules. */
static void check_binary_body(const struct subject *on, struct line_ends *ends,
                              const struct content *content) {
    const struct line_counts *counts = &content->counts;
    struct node *node = node_of(on->entity);
    count_line_break(on, ends, content->end, delimiter_break(content));
    node->binary_lf = first_in(&counts->bare_lf, content);
    node->binary_other =
        size_min(first_in(&counts->bare_cr, content), first_in(&counts->over_998, content));
}

void check_raw_body(const struct subject *on, struct line_ends *ends,
                    const struct content *content) {
    const struct line_counts *counts = &content->counts;
    const struct tally *long_lines = &counts->over_76;
    enum mime_encoding encoding = on->entity->encoding;
    on->entity->traits |= traits_of(content);
    report_counted_lines(on->report, on->region, content->start, content->stop.line,
                         counts->crlf + counts->bare_lf.count);
    count_octets(on, &counts->high, &counts->nul);
    if (encoding == ENCODING_BINARY)
        check_binary_body(on, ends, content);
    else if (encoding == ENCODING_7BIT || encoding == ENCODING_8BIT)
        check_framing(on, ends, counts);
    else
        check_lines(on, ends, counts);
    if (encoding == ENCODING_QUOTED_PRINTABLE)
        FAULT_TALLY(on, QP_LINE_TOO_LONG, long_lines, 0,
                    "A quoted-printable line has %zu characters; the most is %d.",
                    length_at(on, long_lines->at[0], ENCODED_LINE_MAX), ENCODED_LINE_MAX);
    if (encoding == ENCODING_BASE64)
        FAULT_TALLY(on, BASE64_LINE_TOO_LONG, long_lines, 0,
                    "A base64 line has %zu characters; the most is %d.",
                    length_at(on, long_lines->at[0], ENCODED_LINE_MAX), ENCODED_LINE_MAX);
}

static const char *label_origin(const struct mime_entity *entity) {
    return mime_field(entity, FIELD_CONTENT_TRANSFER_ENCODING) ? "" : " by default";
}

void check_label(const struct subject *on) {
    const struct mime_entity *entity = on->entity;
    const struct node *node = node_of(on->entity);
    enum mime_encoding encoding = entity->encoding;
    span label = entity->part->encoding;
    bool seven_bit = encoding == ENCODING_7BIT || encoding == ENCODING_BASE64;
    if (seven_bit)
        FAULT_TALLY(on, CTE_8BIT_DATA, &node->high, 0,
                    "The body holds the octet 0x%02X, but its encoding is %s%s.",
                    octet_at(on, &node->high), QUOTE(label), label_origin(entity));
    if (seven_bit || encoding == ENCODING_8BIT)
        FAULT_TALLY(on, CTE_NUL, &node->nul, 0,
                    "The body holds a NUL octet, but its encoding is %s%s.", QUOTE(label),
                    label_origin(entity));
    if (encoding > ENCODING_BINARY &&
        (is_multipart(entity) || span_eq(entity->type, SPAN("message/rfc822"))))
        FAULT(on, CTE_COMPOSITE, encoding_offset(entity),
              "%s has the encoding %s, but may only be 7bit, 8bit or binary.", QUOTE(entity->type),
              QUOTE(label));
}

static struct subject subject_of(struct report *report, struct mime_entity *entity) {
    return (struct subject){.report = report, .entity = entity, .region = entity->region};
}

static void check_binary_leaf(struct report *report, const struct node *leaf, bool lf_only) {
    size_t offset = size_min(leaf->binary_other, lf_only ? NO_OFFSET : leaf->binary_lf);
    const struct region *region = leaf->entity.region;
    if (offset == NO_OFFSET)
        return;
    unsigned char octet = span_at(region->bytes, offset);
    for (struct mime_entity *outer = leaf->entity.parent; outer && outer->region == region;
         outer = outer->parent) {
        struct subject on = subject_of(report, outer);
        if (outer->encoding < ENCODING_BINARY)
            FAULT(&on, CTE_BINARY_IN_COMPOSITE, offset,
                  "The encoding of %s is %s%s, but a binary part inside it has %s.",
                  QUOTE(outer->type), QUOTE(outer->part->encoding), label_origin(outer),
                  octet == '\n'   ? "a bare LF"
                  : octet == '\r' ? "a bare CR"
                                  : "a line of over 998 octets");
    }
}

static void check_inner_label(const struct subject *on) {
    const struct mime_entity *entity = on->entity, *parent = entity->parent;
    if (!parent || entity->encoding > ENCODING_BINARY || entity->encoding <= parent->encoding ||
        part_deviates(parent->part, CHECK_CTE_8BIT_DATA) ||
        part_deviates(parent->part, CHECK_CTE_NUL) ||
        part_deviates(parent->part, CHECK_CTE_BINARY_IN_COMPOSITE))
        return;
    FAULT_CLASH(on, CTE_INNER_WIDER, encoding_offset(entity),
                mime_site(parent, encoding_offset(parent)),
                "The encoding is %s, but that of the enclosing %s is only %s%s.",
                QUOTE(entity->part->encoding), QUOTE(parent->type), QUOTE(parent->part->encoding),
                label_origin(parent));
}

void check_tree(struct report *report, const struct line_ends *ends, struct mime_tree *tree) {
    size_t first_lf = NO_OFFSET;
    for (struct mime_entity *entity = tree->top; entity; entity = entity->next)
        if (node_of(entity)->bare_lf.count)
            first_lf = size_min(first_lf, node_of(entity)->bare_lf.at[0]);
    tree->lf_only = !ends->crlf && first_lf != NO_OFFSET;
    if (tree->lf_only)
        DEVIATE(report, CHECK_LINE_LF_ONLY, mime_site(tree->top, first_lf),
                "Every line ends in LF instead of CRLF.");
    for (struct mime_entity *entity = tree->top; entity; entity = entity->next) {
        struct subject on = subject_of(report, entity);
        if (!tree->lf_only)
            report_bare_lf(&on, &node_of(entity)->bare_lf);
        check_binary_leaf(report, node_of(entity), tree->lf_only);
    }
    for (struct mime_entity *entity = tree->top; entity; entity = entity->next) {
        struct subject on = subject_of(report, entity);
        check_inner_label(&on);
    }
}
