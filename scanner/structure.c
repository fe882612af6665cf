#include "scanner/structure.h"

#include "scanner/base/lanes.h"

#include "scanner/mime/lone_field.h"
#include "scanner/mime/readings/salvage.h"
#include "scanner/mime/readings/splits.h"

enum { EVIDENCE_WINDOW = 200, SHORTEST_ENCODED_LINE = 40, SHORTEST_DATA_LINE = 16 };

static span rest_of_line(span text, size_t offset) {
    return loose_line(span_sub(text, 0, size_add(offset, EVIDENCE_WINDOW)), &offset);
}

static span line_around(span text, size_t offset) {
    size_t at = loose_line_start(text, offset - size_min(offset, EVIDENCE_WINDOW), offset);
    return loose_line(span_sub(text, 0, size_add(offset, EVIDENCE_WINDOW)), &at);
}

/* How many base64 digits the line has, if it has no blank inside. */
static size_t count_digits(span line) {
    line = span_trim(line);
    return span_skip_to(line, 0, ' ', '\t', ' ', ' ') < line.len ? 0
                                                                 : lanes_count(line, lanes_base64);
}

static bool is_encoded_line(span line) {
    size_t digits = line.len < SHORTEST_ENCODED_LINE ? 0 : count_digits(line);
    return digits >= SHORTEST_ENCODED_LINE && digits + 2 >= span_trim(line).len;
}

static bool is_padded_line(span line) {
    line = span_trim(line);
    return line.len % 4 == 0 && span_ends(line, SPAN("=")) && count_digits(line) + 2 >= line.len;
}

static bool is_amid_data(span text, size_t offset) {
    size_t at = offset;
    span window = span_sub(text, 0, size_add(offset, 2 * EVIDENCE_WINDOW));
    span line = line_around(text, offset);
    loose_line(window, &at);
    return (count_digits(line) >= SHORTEST_DATA_LINE &&
            span_find(line, 0, SPAN("://")) == NO_OFFSET) ||
           is_padded_line(line) || is_encoded_line(loose_line(window, &at));
}

/* The field that holds `offset`, or that the stray line there follows. */
static span field_at(const struct mime_entity *entity, size_t offset) {
    span name = NO_SPAN;
    for (size_t i = 0; i < entity->field_count && entity->fields[i].offset <= offset; i++)
        name = entity->fields[i].name;
    return offset <= entity->body_offset ? name : NO_SPAN;
}

static void emit_deviation(struct scan *scan, const struct mime_entity *entity,
                           const struct entity_readings *readings,
                           const struct deviation *deviation) {
    span text = entity->region->bytes;
    struct place base = region_place(entity->region, 0);
    size_t offset = base.decoded_offset == NO_OFFSET
                        ? deviation->place.offset - base.offset
                        : deviation->place.decoded_offset - base.decoded_offset;
    bool before_header = offset > text.len;
    offset = before_header ? entity->header_offset : offset;
    struct fact_deviation fact = {
        .fact = {.kind = FACT_DEVIATION, .offset = offset, .evidence = rest_of_line(text, offset)},
        .id = span_cstr(check_info(deviation->check)->id),
        .level = span_cstr(level_name(deviation->level)),
        .message = deviation->message,
        .count = deviation->count,
        .field = field_at(entity, offset),
        .before_header = before_header,
        /* Nobody but the RFC reading finds the parts of a multipart that it decoded. */
        .readings_differ =
            readings->differs || (deviation->check == CHECK_CTE_COMPOSITE && entity->first_child &&
                                  entity->first_child->region != entity->region),
        .markup_differs = readings->markup_differs,
        .amid_data = entity->encoding == ENCODING_BASE64 && is_amid_data(text, offset),
    };
    scan_emit(scan, entity->part, entity->region, &fact.fact);
}

static void emit_deviations(struct scan *scan, const struct mime_entity *entity,
                            const struct entity_readings *readings) {
    uint64_t unlisted[COUNT_OF(entity->part->checks)];
    const uint64_t *wanted = scan->facts->wanted_checks;
    uint64_t any = 0;
    for (size_t word = 0; word < COUNT_OF(unlisted); word++)
        any |= unlisted[word] = entity->part->checks[word] & wanted[word];
    if (!any)
        return;
    for (const struct deviation *each = entity->part->newest_deviation; each;
         each = each->older_in_part) {
        unlisted[each->check / 64] &= ~((uint64_t)1 << each->check % 64);
        if (wanted[each->check / 64] >> each->check % 64 & 1)
            emit_deviation(scan, entity, readings, each);
    }
    /* Those that a flood left to be counted under another part. */
    for (unsigned word = 0; word < COUNT_OF(unlisted); word++) {
        for (uint64_t bits = unlisted[word]; bits; bits &= bits - 1) {
            enum check check = (enum check)(word * 64 + (unsigned)__builtin_ctzll(bits));
            emit_deviation(
                scan, entity, readings,
                &(struct deviation){.check = check,
                                    .level = check_info(check)->level,
                                    .place = region_place(entity->region, entity->body_offset),
                                    .count = 1,
                                    .message = span_cstr(check_info(check)->summary)});
        }
    }
}

static void emit_split(struct scan *scan, const struct mime_entity *entity, span what,
                       size_t offset, bool differs) {
    struct fact_split fact = {
        .fact = {.kind = FACT_SPLIT,
                 .offset = offset,
                 .evidence = line_around(entity->region->bytes, offset)},
        .what = what,
        .readings_differ = differs,
    };
    scan_emit(scan, entity->part, entity->region, &fact.fact);
}

static bool means_the_same(const struct mime_entity *entity, const struct mime_entity *other) {
    const struct mime_param *a = mime_param(entity->type_params, SPAN("boundary"));
    const struct mime_param *b = mime_param(other->type_params, SPAN("boundary"));
    return span_eq(entity->type, other->type) &&
           span_eq(a ? a->value : NO_SPAN, b ? b->value : NO_SPAN);
}

static void emit_repeated_fields(struct scan *scan, const struct mime_entity *entity,
                                 bool differs) {
    size_t types = 0, encodings = 0;
    unsigned first_decoders = 0;
    for (size_t i = 0; i < entity->field_count; i++) {
        const struct mime_field *field = &entity->fields[i];
        if (field->kind == FIELD_CONTENT_TYPE && types++) {
            struct arena scratch = arena_on(scan->budget);
            const struct mime_entity *other =
                mime_parse_lone_field(&scratch, field->name, field->value);
            emit_split(scan, entity, SPAN("content-type"), field->offset,
                       other && !means_the_same(entity, other));
            arena_free(&scratch);
        } else if (field->kind == FIELD_CONTENT_TRANSFER_ENCODING) {
            unsigned decoders = salvage_decoders(field->value);
            bool is_list = decoders & (decoders - 1);
            if (!encodings++)
                first_decoders = decoders;
            if (encodings > 1 || is_list)
                emit_split(scan, entity, SPAN("encoding"), field->offset,
                           is_list ||
                               ((decoders | 1U << DECODER_NONE) !=
                                (first_decoders | 1U << DECODER_NONE)) ||
                               (!decoders && differs));
        }
    }
}

/* Where the RFC reading sees through the decoration, it is the other readers that differ. */
static void emit_encoding_name(struct scan *scan, const struct mime_entity *entity, bool differs) {
    const struct mime_field *field = mime_field(entity, FIELD_CONTENT_TRANSFER_ENCODING);
    if (!field || !entity->is_leaf)
        return;
    span name = span_trim(field->value);
    bool decodes =
        entity->encoding == ENCODING_BASE64 || entity->encoding == ENCODING_QUOTED_PRINTABLE;
    unsigned named = salvage_decoders(name);
    if (named & (named - 1))
        return;
    if (entity->encoding == ENCODING_UNKNOWN ||
        (decodes && !span_ieq(name, SPAN("base64")) && !span_ieq(name, SPAN("quoted-printable"))))
        emit_split(scan, entity, SPAN("encoding-name"), field->offset, decodes || differs);
}

static void emit_boundaries(struct scan *scan, const struct mime_entity *entity, bool differs) {
    const struct mime_param *first = NULL;
    for (size_t i = 0; i < entity->type_params.count; i++) {
        const struct mime_param *param = &entity->type_params.items[i];
        if (!span_eq(param->name, SPAN("boundary")))
            continue;
        if (first)
            emit_split(scan, entity, SPAN("boundary"), param->offset,
                       !span_eq(first->value, param->value));
        else
            first = param;
    }
    enum boundary_spelling spelling = boundary_spelling(entity);
    if (first && spelling != BOUNDARY_PLAIN)
        emit_split(scan, entity, SPAN("boundary-syntax"), first->offset,
                   differs || spelling == BOUNDARY_TWO_VALUES);
}

static void emit_headers(struct scan *scan, const struct mime_entity *entity) {
    struct arena scratch = arena_on(scan->budget);
    for (size_t i = 0; i < entity->field_count; i++) {
        const struct mime_field *field = &entity->fields[i];
        struct fact_header fact = {.fact = {.kind = FACT_HEADER, .offset = field->offset},
                                   .name = arena_lower(&scratch, field->name),
                                   .value = mime_field_text(&scratch, field->value)};
        fact.fact.evidence = fact.value;
        scan_emit(scan, entity->part, entity->region, &fact.fact);
    }
    arena_free(&scratch);
}

void structure_emit(struct scan *scan, const struct mime_entity *entity,
                    const struct entity_readings *readings) {
    struct part *part = entity->part;
    if (scan_wants(scan, FACT_HEADER))
        emit_headers(scan, entity);
    if (scan_wants(scan, FACT_DEVIATION))
        emit_deviations(scan, entity, readings);
    if (part_deviates(part, CHECK_MIME_DUPLICATE_FIELD) || part_deviates(part, CHECK_CTE_SYNTAX))
        emit_repeated_fields(scan, entity, readings->differs);
    if (span_starts(entity->type, SPAN("multipart/")))
        emit_boundaries(scan, entity, readings->differs);
    emit_encoding_name(scan, entity, readings->differs);
    size_t control = header_control_byte(entity);
    if (control != NO_OFFSET)
        emit_split(scan, entity, SPAN("control-byte"), control, readings->differs);
    /* Some readers show such a header, from its stray line on, as the body. */
    if (control != NO_OFFSET || part_deviates(part, CHECK_HEADER_NOT_A_FIELD) ||
        part_deviates(part, CHECK_HEADER_NAME_INVALID) ||
        part_deviates(part, CHECK_HEADER_LEADING_FOLD)) {
        struct region header = region_slice(entity->region, entity->header_offset,
                                            entity->body_offset - entity->header_offset);
        structure_emit_content(scan, part, &header);
    }
}

void structure_emit_content(struct scan *scan, struct part *part, const struct region *region) {
    struct fact_content fact = {.fact = {.kind = FACT_CONTENT, .evidence = region->bytes},
                                .text = region->bytes};
    scan_emit(scan, part, region, &fact.fact);
}

void structure_emit_polyglot(struct scan *scan, const struct body *body, size_t offset,
                             bool office_markup) {
    span message = span_from(body->region->bytes, offset);
    struct fact_polyglot fact = {
        .fact = {.kind = FACT_POLYGLOT, .offset = offset, .evidence = line_around(message, 0)},
        .format = body->part->detected_type,
        .office_markup = office_markup,
    };
    scan_emit(scan, body->part, body->region, &fact.fact);
}

static bool has_tag(span line) {
    for (size_t at = 0; (at = span_find_byte(line, at, '<')) != NO_OFFSET;) {
        size_t start = ++at;
        while (ascii_is_alnum(span_at(line, at)))
            at++;
        unsigned char after = span_at(line, at);
        if (ascii_is_alpha(span_at(line, start)) && (after == '>' || after == ' ' || after == '/'))
            return true;
    }
    return false;
}

struct fact_filler structure_describe_filler(span bytes, const char *place) {
    span text = span_trim(bytes);
    struct fact_filler filler = {.fact = {.kind = FACT_FILLER, .evidence = text},
                                 .place = span_cstr(place),
                                 .text = text,
                                 .size = text.len};
    size_t controls = 0, padding = 0;
    for (size_t at = 0; at < bytes.len;) {
        span line = loose_line(bytes, &at);
        filler.lines += span_trim(line).len > 0;
        filler.markup = filler.markup || has_tag(line);
        filler.encoded = filler.encoded || is_encoded_line(line);
        filler.headers = filler.headers || span_istarts(line, SPAN("content-type:")) ||
                         span_istarts(line, SPAN("content-transfer-encoding:"));
        for (size_t i = lanes_find(line, 0, lanes_unprintable); i < line.len; i++) {
            unsigned char c = line.ptr[i];
            padding += c == 0 || c == 0x1a;
            controls += c && c < ' ' && !ascii_is_space(c) && c != 0x1a && c != 0x1b;
        }
    }
    filler.size -= size_min(padding, filler.size);
    filler.binary = controls > 1;
    return filler;
}
