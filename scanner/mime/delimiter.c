/* Boundaries and delimiter lines (RFC 2046 §5.1.1). Only an exact line splits a multipart; lines
 * on which a more lenient reader would split stay content, and are reported. */
#include "scanner/base/lanes.h"
#include "scanner/mime/parser.h"

enum { BOUNDARY_MAX = 70 };

/* Whether what follows the boundary on a line leaves it exact. */
static bool is_exact_ending(span rest) {
    return rest.len == 0 || span_eq(rest, SPAN("--"));
}

static span after_dashes(span line) {
    return without_trailing_wsp(span_from(line, 2));
}

static bool is_exact(span name, span boundary) {
    return span_starts(name, boundary) && is_exact_ending(span_from(name, boundary.len));
}

bool is_delimiter(span line, span boundary) {
    return boundary.len && span_starts(line, SPAN("--")) && is_exact(after_dashes(line), boundary);
}

bool is_any_delimiter(span line, const struct frame *frames) {
    if (!span_starts(line, SPAN("--")))
        return false;
    span name = after_dashes(line);
    for (; frames; frames = frames->outer)
        if (is_exact(name, frames->node->boundary))
            return true;
    return false;
}

static struct site boundary_site(const struct node *node) {
    return mime_site(&node->entity, node->boundary_offset);
}

struct matches {
    const struct frame *exact;  /* the outermost */
    const struct frame *rival;  /* another that is exact, with a different boundary */
    const struct frame *prefix; /* the outermost in whose parts the line is an inexact candidate */
    const struct frame *filler; /* one whose preamble or epilogue holds the line */
};

static struct matches match_line(span name, const struct frame *frames) {
    struct matches matches = {0};
    for (const struct frame *frame = frames; frame; frame = frame->outer) {
        span boundary = frame->node->boundary;
        if (!span_starts(name, boundary))
            continue;
        if (frame->state != IN_EPILOGUE && is_exact_ending(span_from(name, boundary.len))) {
            if (matches.exact && matches.exact->node->boundary.len != boundary.len)
                matches.rival = matches.exact;
            matches.exact = frame;
        } else {
            *(frame->state == IN_PARTS ? &matches.prefix : &matches.filler) = frame;
        }
    }
    return matches;
}

static struct stop stop_at(span text, size_t offset, struct line line, const struct frame *owner) {
    span name = after_dashes(line.text);
    size_t line_break = offset == 0 ? 0 : offset > 1 && text.ptr[offset - 2] == '\r' ? 2 : 1;
    return (struct stop){.owner = owner,
                         .content_end = offset - line_break,
                         .line = offset,
                         .next = line.next,
                         .closing = name.len > owner->node->boundary.len,
                         .padded = name.len + 2 < line.text.len};
}

/* Judges a line that starts with "--". False if it does not go on with any boundary. */
static bool judge_candidate(const struct subject *on, const struct frame *frames, span text,
                            size_t offset, struct content *content) {
    struct line line = line_at(text, offset);
    struct matches matches = match_line(after_dashes(line.text), frames);
    if (matches.rival)
        FAULT_CLASH(on, BOUNDARY_COLLISION, offset, boundary_site(matches.rival->node),
                    "The line %s is a delimiter for both the boundary %s and the boundary %s.",
                    QUOTE(line.text), QUOTE(matches.exact->node->boundary),
                    QUOTE(matches.rival->node->boundary));
    if (matches.exact) {
        content->stop = stop_at(text, offset, line, matches.exact);
        return true;
    }
    if (matches.prefix)
        FAULT_CLASH(on, BOUNDARY_COLLISION, offset, boundary_site(matches.prefix->node),
                    "The line %s starts with the delimiter of the enclosing boundary %s.",
                    QUOTE(line.text), QUOTE(matches.prefix->node->boundary));
    if (matches.filler)
        FAULT(on, MULTIPART_IGNORED_DELIMITER, offset,
              "The line %s in the %s starts with the multipart's own delimiter.", QUOTE(line.text),
              matches.filler->state == IN_PREAMBLE ? "preamble" : "epilogue");
    content->has_candidate |= matches.prefix || matches.filler;
    return matches.prefix || matches.filler;
}

static void check_near_miss(const struct subject *on, const struct frame *frames, span text,
                            size_t offset) {
    span piece = span_between(text, offset, span_skip_to(text, offset, '\r', '\n', '\n', '\n'));
    span name = after_dashes(piece);
    unsigned char before = offset ? text.ptr[offset - 1] : '\n';
    for (; frames; frames = frames->outer) {
        span boundary = frames->node->boundary;
        if (frames->state == IN_EPILOGUE || !is_exact_ending(span_from(name, boundary.len)) ||
            !span_istarts(name, boundary))
            continue;
        FAULT(on, BOUNDARY_NEAR_MISS, offset, "%s would be a delimiter of the boundary %s if %s.",
              QUOTE(piece), QUOTE(boundary),
              before == '\r'   ? "a bare CR ended a line"
              : before == '\n' ? "case were ignored"
                               : "the white space before it were dropped");
        return;
    }
}

void read_content(const struct subject *on, const struct frame *frames, size_t start, size_t limit,
                  struct content *content) {
    struct line_scan scan = lines_between(on->region->bytes, start, limit, &content->counts);
    span text = scan.text;
    content->stop = (struct stop){.content_end = text.len, .line = text.len, .next = text.len};
    content->has_candidate = false;
    while (!content->stop.owner && lines_next_dashes(&scan)) {
        if (frames &&
            !(scan.at == scan.line_start && judge_candidate(on, frames, text, scan.at, content)))
            check_near_miss(on, frames, text, scan.at);
        lines_pass(&scan);
    }
    content->start = start;
    content->end = size_max(start, content->stop.content_end);
}

/* All but letters, digits, space and '()+_,-./:=? */
LANES_INLINE lane_mask is_no_boundary_char(lanes bytes, lanes) {
    return ~(lanes_between(bytes | 0x20, 'a', 'z') | lanes_between(bytes, '+', ':') |
             lanes_between(bytes, '\'', ')') | (bytes == ' ') | (bytes == '_') |
             ((bytes | 2) == '?'));
}

static void check_boundary_text(const struct subject *on, const struct mime_param *param) {
    span value = param->value, trimmed = without_trailing_wsp(value);
    size_t offset = param->value_offset, bad = lanes_find(trimmed, 0, is_no_boundary_char);
    if (value.len == 0)
        FAULT(on, BOUNDARY_LENGTH, offset, "The boundary is empty.");
    if (value.len > BOUNDARY_MAX)
        FAULT(on, BOUNDARY_LENGTH, offset, "The boundary %s has %zu characters; the most is %d.",
              QUOTE(value), value.len, BOUNDARY_MAX);
    if (bad < trimmed.len)
        FAULT(on, BOUNDARY_BAD_CHAR, offset, "The boundary %s holds %s, which no boundary may.",
              QUOTE(value), QUOTE(span_sub(value, bad, 1)));
    if (trimmed.len < value.len)
        FAULT(on, BOUNDARY_TRAILING_SPACE, offset, "The boundary %s ends in white space.",
              QUOTE(value));
}

static void check_nesting(const struct subject *on, const struct frame *frames) {
    const struct node *node = node_of(on->entity);
    for (; frames; frames = frames->outer) {
        span outer = frames->node->boundary;
        if (span_eq(node->boundary, outer))
            FAULT_CLASH(on, BOUNDARY_NESTED_REUSE, node->boundary_offset,
                        boundary_site(frames->node),
                        "The boundary %s is also that of an enclosing multipart.", QUOTE(outer));
        else if (span_starts(node->boundary, outer))
            FAULT_CLASH(on, BOUNDARY_NESTED_PREFIX, node->boundary_offset,
                        boundary_site(frames->node),
                        "The boundary %s starts with %s, the boundary of an enclosing multipart.",
                        QUOTE(node->boundary), QUOTE(outer));
    }
}

void read_boundary(const struct subject *on, const struct frame *frames, size_t field_offset) {
    struct node *node = node_of(on->entity);
    const struct mime_param *param = mime_param(on->entity->type_params, SPAN("boundary"));
    if (!param) {
        FAULT(on, BOUNDARY_MISSING, field_offset, "%s has no boundary parameter.",
              QUOTE(on->entity->type));
        return;
    }
    check_boundary_text(on, param);
    span boundary = without_trailing_wsp(param->value);
    if (boundary.len) {
        node->boundary = boundary;
        node->boundary_offset = param->value_offset;
        check_nesting(on, frames);
    }
}
