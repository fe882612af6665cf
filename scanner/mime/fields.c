/* The checks that apply to any field, and the dispatch to those of the MIME fields. */
#include "scanner/base/lanes.h"
#include "scanner/mime/parser.h"

#include <unicode/unorm2.h>
#include <unicode/ustring.h>

LANES_INLINE lane_mask is_control(lanes bytes, lanes) {
    return (lanes_between(bytes, 1, 31) & ~lanes_between(bytes, '\t', '\n') & (bytes != '\r')) |
           (bytes == 127);
}

static void check_controls(const struct subject *on, const struct mime_field *field) {
    struct tally controls = lanes_tally(field->value, 0, is_control);
    FAULT_TALLY(on, HEADER_CONTROL_CHAR, &controls, field->value_offset,
                "The field %s holds the control character 0x%02X.", QUOTE(field->name),
                field->value.ptr[controls.at[0]]);
}

static bool is_nfc(struct buf *room, span utf8) {
    room->len = 0;
    UChar *units = (UChar *)(void *)buf_reserve(room, size_mul(utf8.len, sizeof(UChar)));
    if (!units || utf8.len > INT32_MAX)
        return true;
    UErrorCode status = U_ZERO_ERROR;
    int32_t count = 0, len = (int32_t)utf8.len;
    u_strFromUTF8(units, len, &count, (const char *)utf8.ptr, len, &status);
    return unorm2_isNormalized(unorm2_getNFCInstance(&status), units, count, &status) ||
           U_FAILURE(status);
}

/* Gives the offset of the field's first raw UTF-8 character, or NO_OFFSET. */
static size_t check_high_octets(const struct subject *on, const struct mime_field *field) {
    size_t first = span_skip_ascii(field->value, 0), offset = field->value_offset + first;
    if (first == field->value.len)
        return NO_OFFSET;
    size_t invalid = utf8_find_invalid(field->value);
    if (invalid != NO_OFFSET) {
        FAULT(on, HEADER_8BIT, field->value_offset + invalid,
              "The field %s holds the octet 0x%02X, which is neither ASCII nor part of UTF-8.",
              QUOTE(field->name), field->value.ptr[invalid]);
        return NO_OFFSET;
    }
    enum wrapper wrapper = node_of(on->entity)->wrapper;
    if (wrapper == WRAPPER_NONE)
        FAULT(on, HEADER_UTF8, offset, "The field %s holds raw UTF-8: %s.", QUOTE(field->name),
              QUOTE(span_from(field->value, first)));
    else if (wrapper == WRAPPER_RFC822)
        FAULT(on, HEADER_UTF8_IN_RFC822, offset,
              "The field %s holds raw UTF-8, %s, inside message/rfc822.", QUOTE(field->name),
              QUOTE(span_from(field->value, first)));
    if (!is_nfc(&on->work->text, field->value))
        FAULT(on, HEADER_NOT_NFC, offset, "The text of the field %s is not in normal form C.",
              QUOTE(field->name));
    return offset;
}

static bool has_params(const struct mime_field *field) {
    return field->kind == FIELD_CONTENT_TYPE || field->kind == FIELD_CONTENT_DISPOSITION;
}

static void check_closed(const struct subject *on, const struct mime_field *field) {
    struct lexer lexer = lexer_on(field->value);
    /* Quotes and parentheses are plain text in a domain literal, which only parameters lack. */
    bool params = has_params(field);
    unsigned char literal = params ? '(' : '[';
    while ((lexer.at = span_skip_to(lexer.text, lexer.at, '(', '"', literal, literal)) <
           lexer.text.len) {
        size_t start = lexer.at;
        if (lex_take(&lexer, '[')) {
            size_t end = span_skip_to(lexer.text, lexer.at, '[', ']', ']', ']');
            lexer.at = span_at(lexer.text, end) == ']' ? end : lexer.at;
            continue;
        }
        bool comment = lex_comment(&lexer).len;
        if (!comment)
            lex_quoted(&lexer);
        on->entity->traits |= comment && params ? TRAIT_DOUBTFUL_LABELS : 0U;
        if (lexer.unclosed)
            FAULT(on, HEADER_UNCLOSED, field->value_offset + start,
                  "The field %s ends inside the %s that starts with %s.", QUOTE(field->name),
                  comment ? "comment" : "quoted string", QUOTE(span_from(lexer.text, start)));
    }
}

static void report_repeat(const struct subject *on, enum check check,
                          const struct mime_field *field, const struct mime_field *first) {
    span value = span_trim(field->value), earlier = span_trim(first->value);
    if (!report_clash(on->report, check, site_at(on, field->offset), site_at(on, first->offset)))
        return;
    if (span_eq(value, earlier))
        report_describe(on->report, "The field %s is repeated with the same value, %s.",
                        QUOTE(field->name), QUOTE(value));
    else
        report_describe(on->report, "The field %s is repeated, and the values differ: %s, then %s.",
                        QUOTE(field->name), QUOTE(earlier), QUOTE(value));
}

static void check_repeat(const struct subject *on, const struct mime_field *field,
                         const struct mime_field *first) {
    switch (field->kind) {
    case FIELD_CONTENT_LOCATION:
    case FIELD_CONTENT_ENCODING:
        break;
    case FIELD_CONTENT_DISPOSITION:
    case FIELD_CONTENT_MD5:
    case FIELD_CONTENT_BASE:
        report_repeat(on, CHECK_MIME_DUPLICATE_EXTENSION, field, first);
        break;
    default:
        if (field->kind != FIELD_MIME_VERSION || on->entity->is_message)
            report_repeat(on, CHECK_MIME_DUPLICATE_FIELD, field, first);
    }
}

static void read_mime_field(const struct subject *on, const struct mime_field *field, bool first) {
    switch (field->kind) {
    case FIELD_CONTENT_TYPE:
        if (!first)
            check_repeated_type(on, field);
        break;
    case FIELD_CONTENT_TRANSFER_ENCODING:
        read_encoding(on, field, first);
        break;
    case FIELD_CONTENT_DISPOSITION:
        read_disposition(on, field, first);
        break;
    case FIELD_CONTENT_MD5:
        check_md5_field(on, field);
        break;
    case FIELD_CONTENT_ENCODING:
        FAULT(on, MIME_CONTENT_ENCODING, field->offset,
              "Content-Encoding %s is an HTTP field, which MIME readers do not undo.",
              QUOTE(span_trim(field->value)));
        break;
    case FIELD_MIME_VERSION:
        if (on->entity->is_message)
            check_version(on, field);
        break;
    default:
        break;
    }
}

/* A field that the size limit cut short would seem to have faults that it has not. */
static bool is_whole(const struct subject *on, const struct mime_field *field) {
    return field->value_offset - field->offset + field->value.len <
           on->report->arena->budget->limits.header_field;
}

void read_fields(const struct subject *on, const struct line_counts *counts) {
    const struct mime_entity *entity = on->entity;
    const struct mime_field *firsts[MIME_FIELD_KINDS] = {0};
    span header = span_between(on->region->bytes, entity->header_offset, entity->body_offset);
    bool controls = lanes_find(header, span_skip_plain(header, 0), is_control) < header.len;
    size_t mark = span_find_byte(header, 0, '?');
    size_t utf8 = NO_OFFSET, word = NO_OFFSET;
    for (size_t i = 0; i < entity->field_count; i++) {
        const struct mime_field *field = &entity->fields[i];
        if (controls)
            check_controls(on, field);
        if (counts->high.count && is_whole(on, field))
            utf8 = size_min(utf8, check_high_octets(on, field));
        if (field_has_comments(field->kind) && is_whole(on, field))
            check_closed(on, field);
        size_t value_start = field->value_offset - entity->header_offset;
        if (mark < value_start)
            mark = span_find_byte(header, value_start, '?');
        if (mark < value_start + field->value.len) {
            word = size_min(word, check_encoded_words(on, field));
            on->entity->traits |= has_params(field) ? TRAIT_DOUBTFUL_LABELS : 0U;
        }
        if (field->kind >= MIME_FIELD_KINDS)
            continue;
        if (firsts[field->kind])
            check_repeat(on, field, firsts[field->kind]);
        else
            firsts[field->kind] = field;
        read_mime_field(on, field, firsts[field->kind] == field);
    }
    FAULT_TALLY(on, HEADER_NUL, &counts->nul, 0, "The header holds a NUL octet.");
    if (entity->is_message && utf8 != NO_OFFSET && word != NO_OFFSET)
        FAULT_CLASH(on, EWORD_WITH_UTF8, size_max(utf8, word), site_at(on, size_min(utf8, word)),
                    "The header has both encoded words and raw UTF-8.");
}
