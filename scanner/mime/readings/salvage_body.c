/* Where a salvaged body may start and end, and how it may be decoded. */
#include "scanner/mime/readings/salvage.h"

#include "scanner/base/codec.h"
#include "scanner/base/lanes.h"
#include "scanner/base/simd.h"
#include "scanner/base/table.h"
#include "scanner/base/uuencode.h"

enum { MOST_STARTS = 8, MOST_STRAY_STARTS = 3, GUESS_WINDOW = 1024, LATE_HEADER_WINDOW = 4096 };

struct offering {
    struct salvage *salvage;
    span text;    /* up to the limit */
    span opening; /* the delimiter line before the header, or an absent span */
    span opening_break;
    bool opening_is_firm; /* no reader can take it for a line of the header before */
    size_t starts[MOST_STARTS];
    size_t start_count;
    struct candidate candidate;
};

static bool charge(struct salvage *salvage, size_t size) {
    salvage->exhausted |= size > *salvage->work_left;
    *salvage->work_left -= size_min(size, *salvage->work_left);
    return !salvage->exhausted;
}

static void add_start(struct offering *offering, size_t at) {
    for (size_t i = 0; i < offering->start_count; i++)
        if (offering->starts[i] == at)
            return;
    if (offering->start_count < MOST_STARTS)
        offering->starts[offering->start_count++] = at;
}

static bool header_follows(span text, size_t at) {
    struct loose_field field;
    span window = span_sub(text, 0, size_add(at, GUESS_WINDOW));
    while (salvage_field(window, &at, &field))
        if (span_istarts(field.name, SPAN("content-")))
            return true;
    return false;
}

/* The header has run into a line of dashes. To some readers that starts the body, and others pass
 * over it. */
static void add_starts_past_dashes(struct offering *offering, size_t at) {
    span window = span_sub(offering->text, 0, size_add(at, LATE_HEADER_WINDOW));
    while (span_starts(span_from(window, at), SPAN("--")))
        loose_line(window, &at);
    if (at < offering->text.len && !header_follows(window, at))
        add_start(offering, at);
    while (at < window.len && loose_line(window, &at).len)
        continue;
    if (at < window.len)
        add_start(offering, at);
}

/* Takes the header's claims. A body may start after the empty line, or at a line that is no strict
 * field.
 */
static void read_fields(struct offering *offering, const struct salvage_block *block,
                        struct claims *claims) {
    span header = span_sub(offering->text, 0, block->header_end);
    size_t body = header.len, last_stray = NO_OFFSET;
    if (!span_starts(span_from(offering->text, body), SPAN("--"))) {
        loose_line(offering->text, &body);
        add_start(offering, body);
    } else if (block->decoders & ~(1U << DECODER_NONE)) {
        add_starts_past_dashes(offering, body);
    }
    struct loose_field field;
    bool after_field = false;
    for (size_t at = block->start; at < header.len;) {
        size_t line = at;
        bool is_field = salvage_field(header, &at, &field);
        bool is_stray = !is_field || field.value.ptr != header.ptr + line + field.name.len + 1;
        if (is_stray) {
            last_stray = after_field ? line : last_stray;
            if (after_field && offering->start_count < MOST_STRAY_STARTS)
                add_start(offering, line);
        }
        after_field = is_field;
        if (!is_field) {
            loose_line(header, &at);
            continue;
        }
        claims_add_field(claims, field.name, field.value);
        if (span_ieq(field.name, SPAN("content-location")))
            offering->candidate.location = span_trim(field.value);
        else if (span_ieq(field.name, SPAN("content-id")))
            offering->candidate.content_id = span_trim(field.value);
    }
    if (last_stray != NO_OFFSET)
        add_start(offering, last_stray);
}

LANES_INLINE lane_mask is_digit_or_padding(lanes bytes, lanes next) {
    return lanes_base64(bytes, next) | (bytes == '=');
}

/* For a reader that ends lines otherwise, the header goes on past our empty line. Only base64
 * suffers from starting too early, and only if what it takes in is not whole groups. */
static void add_late_starts(struct offering *offering, size_t body) {
    span text = span_sub(offering->text, 0, loose_dash_line(offering->text, body));
    if (!charge(offering->salvage, text.len - body))
        return;
    size_t digits = 0;
    for (size_t at = body; at < text.len && at - body < LATE_HEADER_WINDOW;) {
        span line = loose_line(text, &at);
        if (line.len > 2 * GUESS_WINDOW)
            return;
        digits += lanes_count(line, is_digit_or_padding);
        bool ends_header = !line.len || span_find_byte(line, 0, ':') != NO_OFFSET;
        size_t next = at;
        span following = loose_line(text, &next);
        if (ends_header && digits % 4 && following.len &&
            span_find_byte(following, 0, ':') == NO_OFFSET && following.len >= 4)
            add_start(offering, at);
    }
}

static void find_opening(struct offering *offering, size_t at) {
    span text = offering->text;
    size_t floor = offering->salvage->floor;
    for (at = loose_line_start(text, floor, at); at > floor;) {
        size_t end = loose_break_before(text, at), line = loose_line_start(text, floor, end);
        if (line >= end)
            return;
        if (span_starts(span_between(text, line, end), SPAN("--"))) {
            offering->opening = span_between(text, line, end);
            offering->opening_break = span_between(text, end, at);
            offering->opening_is_firm = line > floor || !floor;
            return;
        }
        at = line;
    }
}

static bool is_delimiter(span line, span delimiter) {
    return span_starts(line, delimiter) &&
           (line.len == delimiter.len || span_eq(span_from(line, delimiter.len), SPAN("--")));
}

/* An end is firm if it repeats the opening delimiter exactly, line breaks and all: a reader that
 * began the part there ends it here. Any other is one where some reader might end the part. */
static size_t find_end(const struct offering *offering, size_t from, bool firm) {
    span text = offering->text, opening = offering->opening;
    if (firm && !offering->opening_is_firm)
        return text.len;
    span stem = span_sub(opening, 0, span_skip_to(opening, 0, ' ', '\t', 0, 0));
    for (size_t at = from; (at = loose_dash_line(text, at)) < text.len;) {
        size_t start = at;
        span line = loose_line(text, &at);
        span before = span_between(text, loose_break_before(text, start), start);
        span after = span_between(text, start + line.len, at);
        bool repeats = opening.ptr && is_delimiter(line, stem);
        bool same_breaks = span_eq(before, offering->opening_break) && span_eq(after, before);
        if (firm ? repeats && (same_breaks || at == text.len)
                 : repeats || (stem.len > 2 && span_starts(line, stem)) || header_follows(text, at))
            return start;
    }
    return text.len;
}

LANES_INLINE lane_mask may_be_odd_escape(lanes bytes, lanes next) {
    return (bytes == '=') & ((next == '=') | (next == '\r'));
}

/* One at the end of a line changes only line ends. */
static bool has_odd_escape(span body) {
    for (size_t at = 0; (at = lanes_find(body, at, may_be_odd_escape)) < body.len; at++)
        if (at + 2 < body.len && body.ptr[at + 2] != '\n' &&
            !span_starts(span_from(body, at), SPAN("==\r\n")))
            return true;
    return false;
}

/* Another decoder for the same encoding that could make more of this body, or else its own. */
static enum decoder rival_decoder(const struct candidate *candidate) {
    span body = candidate->body;
    if (candidate->decoder == DECODER_BASE64 &&
        span_trim(span_from(body, size_add(span_find_byte(body, 0, '='), 2))).len)
        return DECODER_BASE64_UNPADDED;
    if (candidate->decoder == DECODER_QP_LOOSE && has_odd_escape(body))
        return DECODER_QP_PYTHON;
    return candidate->decoder == DECODER_UUENCODE ? DECODER_UUENCODE_STRAYS : candidate->decoder;
}

static void offer(struct offering *offering, size_t start, size_t end) {
    struct candidate *candidate = &offering->candidate;
    end = end < offering->text.len ? loose_break_before(offering->text, end) : end;
    candidate->body_offset = start;
    candidate->body = span_between(offering->text, start, end);
    if (!charge(offering->salvage, candidate->body.len))
        return;
    offering->salvage->offer(offering->salvage->context, candidate);
    struct candidate rival = *candidate;
    rival.decoder = rival_decoder(candidate);
    if (rival.decoder != candidate->decoder && charge(offering->salvage, rival.body.len))
        offering->salvage->offer(offering->salvage->context, &rival);
}

/* Bodies that run on share one run, as long as they would be read alike. */
static bool is_in_long_run(struct offering *offering, size_t start) {
    const struct claims *claims = offering->candidate.claims;
    uint64_t kind =
        table_hash(table_hash(offering->candidate.decoder, claims_first(&claims->types)),
                   claims_first(&claims->charsets));
    bool shared =
        start < offering->salvage->long_run_end && kind == offering->salvage->long_run_kind;
    offering->salvage->long_run_kind = kind;
    return shared;
}

static void offer_from(struct offering *offering, size_t start, enum decoder decoder) {
    span text = offering->text;
    struct candidate *candidate = &offering->candidate;
    bool is_base64 = decoder == DECODER_BASE64;
    candidate->decoder = decoder;
    candidate->runs_on = false;
    if (span_starts(claims_first(&candidate->claims->types), SPAN("multipart/")) && !is_base64) {
        offer(offering, start, find_end(offering, start, true));
        return;
    }
    if (!offering->opening.ptr && is_in_long_run(offering, start))
        return;
    size_t end = is_base64 ? loose_dash_line(text, start) : find_end(offering, start, false);
    offer(offering, start, end);
    if (!offering->opening.ptr && !is_base64)
        offering->salvage->long_run_end = end;
    size_t next = end;
    loose_line(text, &next);
    if (end == text.len || decoder == DECODER_NONE || decoder == DECODER_UUENCODE ||
        (is_base64 && header_follows(text, next)) ||
        (offering->opening.ptr && is_in_long_run(offering, start)))
        return;
    /* Base64 reads differently from each start, so it stays short and shares no run. */
    bool alone = is_base64 && !offering->opening.ptr;
    size_t firm_end = find_end(offering, end, !alone);
    if (firm_end > end) {
        candidate->runs_on = true;
        if (!alone)
            offering->salvage->long_run_end = firm_end;
        offer(offering, start, firm_end);
    }
}

/* What a reader that guesses at an unknown encoding would try. */
static unsigned guess_decoders(span body) {
    size_t at = 0, digits = 0;
    span line = loose_line(body, &at);
    while (digits < line.len && ascii_is_base64(line.ptr[digits]))
        digits++;
    if (span_starts(line, SPAN("begin ")))
        return 1U << DECODER_UUENCODE;
    if (digits >= 16 && digits + 2 >= line.len)
        return 1U << DECODER_BASE64;
    bool escapes = span_find(body, 0, SPAN("=3D")) != NO_OFFSET ||
                   span_find(body, 0, SPAN("=\r\n")) != NO_OFFSET ||
                   span_find(body, 0, SPAN("=\n")) != NO_OFFSET;
    return 1U << DECODER_NONE | (escapes ? 1U << DECODER_QP_LOOSE : 0);
}

void salvage_offer(struct salvage *salvage, const struct salvage_block *block, size_t limit,
                   struct arena *scratch) {
    struct claims claims = claims_on(scratch);
    struct offering offering = {
        .salvage = salvage,
        .text = span_sub(salvage->text, 0, limit),
        .candidate = {.reading = READING_SALVAGE, .header_offset = block->start, .claims = &claims},
    };
    find_opening(&offering, block->start);
    read_fields(&offering, block, &claims);
    if (!offering.start_count)
        return;
    unsigned decoders = block->decoders ? block->decoders : 1U << DECODER_NONE;
    if (block->unknown_encoding) {
        span window = span_sub(offering.text, offering.starts[0], GUESS_WINDOW);
        decoders |= guess_decoders(span_sub(window, 0, loose_dash_line(window, 0)));
    }
    span type = claims_first(&claims.types);
    if (span_starts(type, SPAN("multipart/")) || span_starts(type, SPAN("message/")))
        decoders &= ~(1U << DECODER_NONE);
    size_t plain_starts = offering.start_count;
    if (decoders & 1U << DECODER_BASE64)
        add_late_starts(&offering, offering.starts[0]);
    for (enum decoder decoder = 0; decoder < DECODERS; decoder++) {
        size_t count = decoder == DECODER_BASE64 ? offering.start_count : plain_starts;
        uint64_t run_kind = salvage->long_run_kind;
        size_t run_end = salvage->long_run_end;
        for (size_t i = 0; i < count && decoders & 1U << decoder && !salvage->exhausted; i++) {
            salvage->long_run_kind = run_kind;
            salvage->long_run_end = run_end;
            offer_from(&offering, offering.starts[i], decoder);
        }
    }
}

span candidate_decode(const struct candidate *candidate, struct arena *scratch) {
    struct buf out = buf_on(scratch);
    span body = candidate->body;
    switch (candidate->decoder) {
    case DECODER_BASE64:
    case DECODER_BASE64_UNPADDED:
        base64_decode(&out, body,
                      candidate->decoder == DECODER_BASE64 ? PADDING_RESTARTS : PADDING_SKIPPED);
        break;
    case DECODER_QP_CHROMIUM:
        qp_decode(&out, body, QP_CHROMIUM);
        break;
    case DECODER_QP_LOOSE:
    case DECODER_QP_PYTHON:
        qp_decode(&out, body, candidate->decoder == DECODER_QP_LOOSE ? QP_LOOSE : QP_PYTHON);
        break;
    case DECODER_UUENCODE:
    case DECODER_UUENCODE_STRAYS:
        uu_decode_body(&out, body,
                       candidate->decoder == DECODER_UUENCODE ? STRAYS_SKIPPED : STRAYS_DECODED);
        break;
    default:
        return body;
    }
    return buf_span(&out);
}
