/* MIME-Version and Content-Transfer-Encoding (RFC 2045), Content-Disposition (RFC 2183) and the
 * form of Content-MD5 (RFC 1864). */
#include "scanner/base/simd.h"
#include "scanner/base/transfer.h"
#include "scanner/mime/date.h"
#include "scanner/mime/parser.h"

enum { SHORT_VALUE_MAX = 78, MD5_CHARACTERS = 22 };

/* A lexer at the first thing in the field that is not CFWS. */
static struct lexer lexer_in(const struct mime_field *field) {
    struct lexer lexer = lexer_on(field->value);
    lex_cfws(&lexer);
    return lexer;
}

static size_t value_start(const struct mime_field *field) {
    return field->value_offset + lexer_in(field).at;
}

static bool take_with_cfws(struct lexer *lexer, unsigned char c) {
    bool found = lex_take(lexer, c);
    lex_cfws(lexer);
    return found;
}

void check_version(const struct subject *on, const struct mime_field *field) {
    struct lexer lexer = lexer_in(field);
    if (!take_with_cfws(&lexer, '1') || !take_with_cfws(&lexer, '.') ||
        !take_with_cfws(&lexer, '0') || !lex_done(&lexer))
        FAULT(on, MIME_VERSION_INVALID, value_start(field), "MIME-Version is %s instead of 1.0.",
              QUOTE(span_trim(field->value)));
}

size_t encoding_offset(const struct mime_entity *entity) {
    const struct mime_field *field = mime_field(entity, FIELD_CONTENT_TRANSFER_ENCODING);
    return field ? value_start(field) : entity->header_offset;
}

static enum mime_encoding find_encoding(span name) {
    static const span names[ENCODING_UNKNOWN] = {
        [ENCODING_7BIT] = SPAN_INIT("7bit"),
        [ENCODING_8BIT] = SPAN_INIT("8bit"),
        [ENCODING_BINARY] = SPAN_INIT("binary"),
        [ENCODING_QUOTED_PRINTABLE] = SPAN_INIT("quoted-printable"),
        [ENCODING_BASE64] = SPAN_INIT("base64"),
    };
    return (enum mime_encoding)span_index(name, names, COUNT_OF(names));
}

/* Of a malformed value, the first token counts, also inside quotes. */
void read_encoding(const struct subject *on, const struct mime_field *field, bool first) {
    struct lexer lexer = lexer_in(field);
    size_t offset = field->value_offset + lexer.at;
    bool quoted = lex_take(&lexer, '"');
    span name = lex_token(&lexer);
    lex_cfws(&lexer);
    enum mime_encoding encoding = find_encoding(name);
    if (quoted || !name.len || !lex_done(&lexer))
        FAULT(on, CTE_SYNTAX, offset, "The transfer encoding %s is not one token.",
              QUOTE(span_trim(field->value)));
    else if (span_istarts(name, SPAN("x-")))
        FAULT(on, CTE_PRIVATE, offset, "The transfer encoding %s is a private one.", QUOTE(name));
    else if (encoding == ENCODING_UNKNOWN)
        FAULT(on, CTE_UNKNOWN, offset, "%s is not a transfer encoding.", QUOTE(name));
    else if (encoding == ENCODING_BINARY)
        FAULT(on, CTE_BINARY, offset, "The body is binary, which ordinary mail cannot carry.");
    if (first && name.len) {
        on->entity->encoding = encoding;
        on->entity->part->encoding = lowered(on->report->arena, name);
    }
}

static void check_date_param(const struct subject *on, const struct mime_param *param) {
    struct date_time date;
    const char *cause = NULL;
    if (!param->quoted && param->form == PARAM_PLAIN)
        cause = "it is not in quotes";
    else if (!date_parse(param->value, &date))
        cause = date.syntax.cause;
    else
        cause = date.numeric_zone ? date.invalid.cause : "the zone is not numeric";
    if (cause)
        FAULT(on, DISPOSITION_DATE, param->value_offset, "The parameter %s is %s, but %s.",
              QUOTE(param->name), QUOTE(param->value), cause);
}

static void check_plain_value(const struct subject *on, const struct mime_param *param) {
    span value = param->value;
    bool allowed =
        span_skip_ascii(value, 0) == value.len ||
        (node_of(on->entity)->wrapper != WRAPPER_RFC822 && utf8_find_invalid(value) == NO_OFFSET);
    if (!allowed || (value.len > SHORT_VALUE_MAX && count_characters(value) > SHORT_VALUE_MAX))
        FAULT(on, DISPOSITION_NEEDS_RFC2231, param->value_offset,
              "The value of the parameter %s, %s, is %s, so it needs the RFC 2231 form.",
              QUOTE(param->name), QUOTE(value), allowed ? "over 78 characters long" : "not ASCII");
    else if (param->quoted && is_token(value))
        FAULT(on, DISPOSITION_NEEDLESS_QUOTES, param->value_offset,
              "The value of the parameter %s, %s, is a token and needs no quotes.",
              QUOTE(param->name), QUOTE(value));
}

static bool is_path(span name) {
    return span_skip_to(name, 0, '/', '\\', '/', '/') < name.len ||
           (ascii_is_alpha(span_at(name, 0)) && span_at(name, 1) == ':') ||
           span_eq(name, SPAN(".")) || span_eq(name, SPAN(".."));
}

static void check_disposition_param(const struct subject *on, const struct mime_param *param) {
    static const span dates[] = {SPAN_INIT("creation-date"), SPAN_INIT("modification-date"),
                                 SPAN_INIT("read-date")};
    size_t size;
    if (param->form == PARAM_PLAIN)
        check_plain_value(on, param);
    if (span_eq(param->name, SPAN("filename"))) {
        span name = mime_param_text(&on->work->arena, param);
        if (is_path(name))
            FAULT(on, DISPOSITION_PATH, param->value_offset, "The file name %s is a path.",
                  QUOTE(name));
    } else if (span_eq(param->name, SPAN("size")) && !span_to_size(param->value, &size)) {
        FAULT(on, DISPOSITION_SYNTAX, param->value_offset, "The size %s is not a number.",
              QUOTE(param->value));
    } else if (span_in(param->name, dates, COUNT_OF(dates))) {
        check_date_param(on, param);
    }
}

void read_disposition(const struct subject *on, const struct mime_field *field, bool first) {
    struct lexer lexer = lexer_in(field);
    size_t start = lexer.at, offset = field->value_offset + start;
    span type = NO_SPAN;
    /* Writers that leave out the type still mean their parameters. */
    if (!param_follows(lexer)) {
        type = lex_token(&lexer);
        lex_cfws(&lexer);
    }
    if (!type.len || !params_may_follow(lexer)) {
        lexer.at = start;
        span written = skip_to_semicolon(&lexer);
        FAULT(on, DISPOSITION_SYNTAX, offset, "The disposition type %s is not one token.",
              QUOTE(span_trim(written)));
        lexer.at = type.ptr ? lexer.at : start;
    } else if (!span_ieq(type, SPAN("attachment")) && !span_ieq(type, SPAN("inline")) &&
               !span_istarts(type, SPAN("x-"))) {
        FAULT(on, DISPOSITION_UNKNOWN_TYPE, offset,
              "The disposition type %s is neither inline nor attachment.", QUOTE(type));
    }
    struct mime_params params = read_params(on, &lexer);
    for (size_t i = 0; i < params.count; i++)
        check_disposition_param(on, &params.items[i]);
    if (first) {
        on->entity->disposition = type.len ? lowered(on->report->arena, type) : SPAN("");
        on->entity->disposition_params = params;
    }
}

span md5_field_digest(const struct mime_field *field) {
    struct lexer lexer = lexer_in(field);
    size_t start = lexer.at;
    while (base64_value(lex_peek(&lexer)) >= 0)
        lexer.at++;
    span digest = span_between(lexer.text, start, lexer.at);
    bool padded = lex_take(&lexer, '=') && take_with_cfws(&lexer, '=');
    return digest.len == MD5_CHARACTERS && padded && lex_done(&lexer) ? digest : NO_SPAN;
}

void check_md5_field(const struct subject *on, const struct mime_field *field) {
    if (is_multipart(on->entity) || span_eq(on->entity->type, SPAN("message/rfc822")))
        FAULT(on, MD5_INVALID, field->offset, "Content-MD5 stands on %s, which is no leaf.",
              QUOTE(on->entity->type));
    else if (!md5_field_digest(field).ptr)
        FAULT(on, MD5_INVALID, value_start(field), "Content-MD5 %s is not 16 octets in base64.",
              QUOTE(span_trim(field->value)));
}
