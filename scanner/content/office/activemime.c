/* The zlib wrappers around compound files in Office's web archives. ActiveMime has no published
 * specification: it is a header with three fields of variable length, the inflated size, and zlib.
 */
#include "scanner/content/office/office.h"

enum {
    SIZE_FIELD = 4,
    WORD_STREAM = 0x32,
    EXCEL_STREAM = 0x22A,
    MOST_TRIES = 64,
    SMALLEST_PAYLOAD = 64
};

static size_t declared_stream_offset(span bytes) {
    size_t first = span_le32(bytes, 0x0E);
    return 38 + first + span_le32(bytes, 0x1A + first) + span_le32(bytes, 0x1E + first);
}

struct attempt {
    size_t offset;
    struct buf content;
    struct inflated result;
};

/* Chance gives a zlib header, but neither a whole stream nor the start of a compound file. */
static bool try_stream(struct unpacker *unpacker, size_t offset, struct attempt *attempt) {
    span stream = span_from(analysis_bytes(unpacker->analysis), offset);
    if (!is_zlib_header(stream) || unpacker->stopped)
        return false;
    attempt->offset = offset;
    attempt->content.len = 0;
    attempt->result = unpack_zlib(unpacker, stream, &attempt->content);
    return attempt->result.whole || unpacker->stopped ||
           span_starts(buf_span(&attempt->content), COMPOUND_MAGIC);
}

static bool find_stream(struct unpacker *unpacker, struct attempt *attempt) {
    span bytes = analysis_bytes(unpacker->analysis);
    if (try_stream(unpacker, declared_stream_offset(bytes), attempt) ||
        try_stream(unpacker, WORD_STREAM, attempt) || try_stream(unpacker, EXCEL_STREAM, attempt))
        return true;
    for (size_t at = 0, tries = 0;
         tries < MOST_TRIES && (at = span_find_byte(bytes, at + 1, 0x78)) != NO_OFFSET;) {
        if (try_stream(unpacker, at, attempt))
            return true;
        tries += is_zlib_header(span_from(bytes, at));
    }
    return false;
}

void activemime_open(struct unpacker *unpacker) {
    const struct analysis *analysis = unpacker->analysis;
    span bytes = analysis_bytes(analysis);
    size_t declared = declared_stream_offset(bytes);
    struct attempt attempt = {.content = buf_on(analysis->arena)};
    struct fact_activemime fact = {
        .fact = {.kind = FACT_ACTIVEMIME, .evidence = SPAN("ActiveMime")},
        .has_stream = find_stream(unpacker, &attempt)};
    span content = buf_span(&attempt.content);
    if (fact.has_stream) {
        fact.misplaced = attempt.offset != declared && attempt.offset != WORD_STREAM &&
                         attempt.offset != EXCEL_STREAM;
        fact.wrong_size =
            attempt.result.whole && span_le32(bytes, attempt.offset - SIZE_FIELD) != content.len;
        fact.compound = span_starts(content, COMPOUND_MAGIC);
    }
    bool announced = is_zlib_header(span_from(bytes, declared));
    bool lost = !fact.has_stream && (announced || bytes.len > WORD_STREAM + SMALLEST_PAYLOAD);
    fact.misplaced |= lost && !announced && declared < bytes.len;
    analysis_emit(analysis, &fact.fact);
    if (lost || (fact.has_stream && !attempt.result.whole && !unpacker->stopped))
        UNPACK_GAP(unpacker, GAP_DAMAGED, attempt.offset,
                   "The zlib stream of this ActiveMime data is cut short or damaged.");
    if (fact.has_stream)
        unpack_child(unpacker, (struct child){.origin = "decompressed",
                                              .bytes = content,
                                              .offset = attempt.offset,
                                              .steps = SPAN("activemime")});
    buf_free(&attempt.content);
}

size_t ole_pass_compressed(struct unpacker *unpacker, span stream, size_t offset) {
    if (!is_zlib_header(span_from(stream, SIZE_FIELD)))
        return 0;
    struct buf content = buf_on(unpacker->analysis->arena);
    struct inflated result = unpack_zlib(unpacker, span_from(stream, SIZE_FIELD), &content);
    /* PowerPoint leaves out the end of the stream. */
    bool whole = result.whole || (content.len && content.len == span_le32(stream, 0));
    bool found = whole || unpacker->stopped || span_starts(buf_span(&content), COMPOUND_MAGIC);
    if (found && !whole && !unpacker->stopped)
        UNPACK_GAP(unpacker, GAP_DAMAGED, offset, "A compressed object is cut short or damaged.");
    if (found)
        unpack_child(unpacker, (struct child){.origin = "ole-object",
                                              .bytes = buf_span(&content),
                                              .offset = offset,

                                              .steps = SPAN("zlib")});
    buf_free(&content);
    return found ? SIZE_FIELD + result.used : 0;
}

bool oledata_open(const struct analysis *analysis) {
    struct unpacker unpacker = unpacker_on(analysis, "oledata");
    return ole_pass_compressed(&unpacker, analysis_bytes(analysis), 0);
}
