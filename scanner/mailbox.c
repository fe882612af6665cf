#include "scanner/mailbox.h"

#include "scanner/base/charset.h"
#include "scanner/content/container.h"
#include "scanner/mime/mbox.h"
#include "scanner/mime/readings/splits.h"

/* How many times over the input may be searched for delimiters. */
enum { SEARCH_FACTOR = 64 };

enum spanning {
    SPANS_NOTHING,
    SPANS_BODY,  /* the first message's last body goes on to the end */
    SPANS_PARTS, /* so does its header, or a multipart has further parts */
};

struct survey {
    struct scan *scan;
    const struct region *input;
    size_t work_left;
};

/* One message, parsed with nothing recorded. `top` is NULL if that could not be done in full. */
struct piece {
    struct region region;
    struct report report;
    const struct mime_entity *top;
    size_t end;
};

/* It ends at the first separator, where any split of the input may end it. */
static void piece_parse(struct piece *piece, const struct region *input, size_t start,
                        struct arena *arena) {
    piece->end = mbox_next(input->bytes, start + 1);
    piece->region = region_slice(input, start, piece->end - start);
    report_start(&piece->report, arena, MODE_SCAN, NO_SPAN);
    struct part *part = report_add_part(&piece->report, NULL, "mime");
    struct mime_tree tree;
    bool parsed = part && mime_parse(&piece->report, part, &piece->region, false, &tree);
    piece->top = parsed && !piece->report.gaps.len ? tree.top : NULL;
}

static bool spend(struct survey *survey, size_t bytes) {
    survey->work_left -= size_min(bytes, survey->work_left);
    return survey->work_left;
}

static size_t find_delimiter(struct survey *survey, size_t from, span boundary) {
    span bytes = survey->input->bytes;
    size_t at = from;
    while ((at = span_find(bytes, at, boundary)) != NO_OFFSET && spend(survey, boundary.len) &&
           !(at > 2 && ascii_is_space(bytes.ptr[at - 3]) &&
             span_ends(span_sub(bytes, 0, at), SPAN("--"))))
        at++;
    spend(survey, size_min(at, bytes.len) - from);
    return at;
}

/* Writers reuse boundaries. If the delimiter at `at` is one of a closed multipart of the piece,
 * this gives where that multipart's parts end, and else 0. */
static size_t end_of_own_parts(const struct piece *piece, span mailbox, size_t at, span boundary) {
    for (const struct mime_entity *entity = piece->top; entity; entity = entity->next) {
        size_t start = span_offset(mailbox, entity->body);
        size_t end = size_add(start, entity->body.len - entity->epilogue.len);
        if (entity->closed && span_starts(entity->boundary, boundary) && start <= at && at < end)
            return end;
    }
    return 0;
}

/* Whether a delimiter stands in the messages from `start` on that is none of their own. */
static bool has_stray_delimiter(struct survey *survey, size_t start, span boundary) {
    span bytes = survey->input->bytes;
    for (size_t at = start; (at = find_delimiter(survey, at, boundary)) != NO_OFFSET;) {
        for (size_t next; (next = mbox_next(bytes, start + 1)) <= at;)
            start = next;
        SCRATCH_ARENA(scratch, survey->scan->budget);
        struct piece piece;
        piece_parse(&piece, survey->input, start, &scratch);
        at = end_of_own_parts(&piece, bytes, at, boundary);
        arena_free(&scratch);
        if (!at || !spend(survey, piece.region.bytes.len))
            return true;
    }
    return !survey->work_left;
}

/* Readers differ on which boundary counts, and some go on past a close delimiter. */
static bool has_parts_beyond(struct survey *survey, const struct piece *piece) {
    for (const struct mime_entity *entity = piece->top; entity; entity = entity->next) {
        if (!span_starts(entity->type, SPAN("multipart/")))
            continue;
        for (size_t i = 0; i < entity->type_params.count; i++) {
            const struct mime_param *param = &entity->type_params.items[i];
            span boundary = span_trim(param->value);
            if (span_eq(param->name, SPAN("boundary")) && boundary.len &&
                has_stray_delimiter(survey, piece->end, boundary))
                return true;
        }
    }
    return false;
}

static bool is_shown_as_written(const struct mime_entity *leaf) {
    const char *charset = charset_canonical(leaf->part->charset);
    enum content_class class = sniff_bytes(leaf->body).class;
    return span_eq(leaf->type, SPAN("text/plain")) && leaf->encoding <= ENCODING_BINARY &&
           !leaf->part->filename.len && (class == CLASS_TEXT || class == CLASS_EMPTY) &&
           (!charset || (charset_extends_ascii(charset) && !charset_hides_ascii(charset)));
}

static bool ends_header(const struct mime_entity *entity) {
    span header = span_sub(entity->region->bytes, 0, entity->body_offset);
    return span_ends(header, SPAN("\n\n")) || span_ends(header, SPAN("\n\r\n"));
}

static enum spanning spanning_of_first(struct survey *survey, const struct piece *first) {
    const struct mime_entity *top = first->top;
    if (!top || !ends_header(top) || has_parts_beyond(survey, first))
        return SPANS_PARTS;
    if (top->closed && top->encoding <= ENCODING_BINARY &&
        !part_deviates(top->part, CHECK_MIME_DUPLICATE_FIELD))
        return SPANS_NOTHING;
    /* A reader guesses the boundary, or decodes its delimiters. */
    if (span_starts(top->type, SPAN("multipart/")) &&
        (!mime_param(top->type_params, SPAN("boundary")) || top->encoding > ENCODING_BINARY))
        return SPANS_PARTS;
    bool is_plain = top->is_leaf && !splits_on_structure(top) && is_shown_as_written(top);
    return is_plain && !text_may_hold_attachment(survey->input->bytes) ? SPANS_NOTHING : SPANS_BODY;
}

bool mailbox_prepare_across(struct scan *scan, const struct region *input) {
    struct survey survey = {scan, input, size_mul(input->bytes.len, SEARCH_FACTOR)};
    SCRATCH_ARENA(scratch, scan->budget);
    struct piece first;
    piece_parse(&first, input, 0, &scratch);
    enum spanning spanning = spanning_of_first(&survey, &first);
    if (spanning == SPANS_BODY)
        scan->later_messages = span_from(input->bytes, first.end);
    arena_free(&scratch);
    return spanning != SPANS_NOTHING;
}
