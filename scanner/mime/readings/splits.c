#include "scanner/mime/readings/splits.h"

#include "scanner/base/simd.h"

/* Inlined, the list folds into a mask for each word. */
static inline __attribute__((always_inline)) bool deviates(const struct mime_entity *entity,
                                                           const enum check *checks, size_t count) {
    uint64_t wanted[COUNT_OF(entity->part->checks)] = {0}, found = 0;
#pragma GCC unroll 32
    for (size_t i = 0; i < count; i++)
        wanted[checks[i] / 64] |= UINT64_C(1) << checks[i] % 64;
    for (size_t word = 0; word < COUNT_OF(wanted); word++)
        found |= wanted[word] & entity->part->checks[word];
    return found;
}

size_t header_control_byte(const struct mime_entity *entity) {
    if (!part_deviates(entity->part, CHECK_HEADER_NUL) &&
        !part_deviates(entity->part, CHECK_LINE_BARE_CR))
        return NO_OFFSET;
    span header = span_sub(entity->region->bytes, 0, entity->body_offset);
    for (size_t at = entity->header_offset; at < header.len; at++)
        if (!header.ptr[at] || (header.ptr[at] == '\r' && span_at(header, at + 1) != '\n'))
            return at;
    return NO_OFFSET;
}

enum boundary_spelling boundary_spelling(const struct mime_entity *entity) {
    const struct mime_param *param = mime_param(entity->type_params, SPAN("boundary"));
    const struct mime_field *field = mime_field(entity, FIELD_CONTENT_TYPE);
    if (!param || !field || param->form != PARAM_PLAIN ||
        !span_starts(entity->type, SPAN("multipart/")))
        return BOUNDARY_PLAIN;
    span value = param->value;
    span written =
        span_from(field->value, param->value_offset - field->value_offset + param->quoted);
    if (param->quoted) {
        size_t end = span_skip_to(written, 0, '"', '\\', '"', '"');
        if (span_at(written, end) != '"')
            return BOUNDARY_TWO_VALUES;
        written.len = end;
    } else if (span_find_byte(span_cut(&written, ';'), 0, '(') <= value.len) {
        return BOUNDARY_TWO_VALUES;
    }
    if (!value.len || span_trim(value).len != value.len ||
        (span_starts(value, SPAN("=?")) && span_ends(value, SPAN("?="))))
        return BOUNDARY_TWO_VALUES;
    bool breaks = param->quoted ? span_find_byte(written, 0, '\n') != NO_OFFSET
                                : span_skip_to(value, 0, ' ', '\t', ' ', ' ') < value.len;
    return breaks ? BOUNDARY_BROKEN : BOUNDARY_PLAIN;
}

bool splits_on_structure(const struct mime_entity *entity) {
    static const enum check anywhere[] = {
        CHECK_HEADER_LEADING_FOLD,
        CHECK_HEADER_NOT_A_FIELD,
        CHECK_HEADER_SEPARATOR_MISSING,
        CHECK_HEADER_NAME_INVALID,
        CHECK_HEADER_SPACE_BEFORE_COLON,
        CHECK_HEADER_BLANK_FOLD,
        CHECK_HEADER_UNTERMINATED,
        CHECK_MIME_DUPLICATE_FIELD,
        CHECK_TYPE_SYNTAX,
        CHECK_CTE_SYNTAX,
        CHECK_CTE_UNKNOWN,
        CHECK_CTE_PRIVATE,

        CHECK_BOUNDARY_MISSING,
        CHECK_BOUNDARY_NESTED_REUSE,
        CHECK_BOUNDARY_NESTED_PREFIX,
        CHECK_BOUNDARY_COLLISION,
        CHECK_BOUNDARY_NEAR_MISS,
        CHECK_BOUNDARY_NOT_FOUND,
        CHECK_BOUNDARY_ADJACENT,
        CHECK_MULTIPART_NO_PARTS,
        CHECK_MULTIPART_IGNORED_DELIMITER,
    };
    static const enum check on_multipart[] = {CHECK_CTE_COMPOSITE, CHECK_PARAM_SYNTAX,
                                              CHECK_PARAM_DUPLICATE, CHECK_EXTPARAM_CONFLICT,
                                              CHECK_HEADER_UNCLOSED};
    bool multipart = span_starts(entity->type, SPAN("multipart/"));
    return entity->traits & (TRAIT_CANDIDATE | TRAIT_PADDED_DELIMITER) ||
           deviates(entity, anywhere, COUNT_OF(anywhere)) ||
           header_control_byte(entity) != NO_OFFSET ||
           (multipart &&
            (deviates(entity, on_multipart, COUNT_OF(on_multipart)) ||
             (!entity->closed && entity->parent) || boundary_spelling(entity) != BOUNDARY_PLAIN));
}

bool splits_on_content(const struct mime_entity *leaf) {
    bool line_based =
        leaf->encoding == ENCODING_QUOTED_PRINTABLE || leaf->encoding == ENCODING_BASE64;
    return leaf->traits & TRAIT_LOOSE_ENCODING || (line_based && leaf->traits & TRAIT_BARE_CR);
}

bool splits_on_labels(const struct mime_entity *entity) {
    static const enum check checks[] = {
        CHECK_MIME_DUPLICATE_FIELD,
        CHECK_MIME_DUPLICATE_EXTENSION,
        CHECK_TYPE_SYNTAX,
        CHECK_DISPOSITION_SYNTAX,
        CHECK_PARAM_SYNTAX,
        CHECK_PARAM_MISSING_SEMICOLON,
        CHECK_PARAM_UNQUOTED_SPECIAL,
        CHECK_EXTPARAM_NAME_SYNTAX,
        CHECK_EXTPARAM_SECTION_GAP,
        CHECK_EXTPARAM_PREFIX,
        CHECK_EXTPARAM_VALUE_SYNTAX,
        CHECK_CHARSET_UNREGISTERED,
        CHECK_HEADER_UNCLOSED,
        CHECK_HEADER_NUL,
        CHECK_HEADER_CONTROL_CHAR,
        CHECK_LINE_BARE_CR,
    };
    return entity->traits & TRAIT_DOUBTFUL_LABELS || deviates(entity, checks, COUNT_OF(checks));
}
