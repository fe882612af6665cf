/* Content-Type (RFC 2045 §5), and the parameters that two message types need (RFC 2046 §5.2). */
#include "scanner/mime/date.h"
#include "scanner/mime/parser.h"

struct media_type {
    span type; /* absent if it is malformed */
    struct mime_params params;
};

static const span top_levels[] = {
    SPAN_INIT("text"),    SPAN_INIT("image"),   SPAN_INIT("multipart"), SPAN_INIT("application"),
    SPAN_INIT("message"), SPAN_INIT("font"),    SPAN_INIT("audio"),     SPAN_INIT("video"),
    SPAN_INIT("model"),   SPAN_INIT("haptics"), SPAN_INIT("example"),
};

size_t type_offset(const struct mime_entity *entity) {
    const struct mime_field *field = mime_field(entity, FIELD_CONTENT_TYPE);
    return field ? field->offset : entity->header_offset;
}

static void check_names(const struct subject *on, span type, span top, span sub) {
    if (span_istarts(top, SPAN("x-")))
        FAULT(on, TYPE_PRIVATE_TOP_LEVEL, offset_of(on, top), "%s has a private top-level type.",
              QUOTE(type));
    else if (!span_in(top, top_levels, COUNT_OF(top_levels)))
        FAULT(on, TYPE_UNKNOWN_TOP_LEVEL, offset_of(on, top),
              "The top-level type of %s is not registered.", QUOTE(type));
    else if (!span_istarts(sub, SPAN("x-")) && !span_istarts(sub, SPAN("x.")) &&
             !span_ieq(top, SPAN("example")) && !media_type_registered(type))
        FAULT(on, TYPE_UNREGISTERED_SUBTYPE, offset_of(on, sub),
              "%s is not a registered media type.", QUOTE(type));
}

static span join_type(struct arena *arena, span top, span sub) {
    span type = span_of(top.ptr, top.len + 1 + sub.len);
    if (sub.ptr != top.ptr + top.len + 1) {
        struct buf joined = buf_on(arena);
        buf_add(&joined, top);
        buf_add_byte(&joined, '/');
        buf_add(&joined, sub);
        type = buf_span(&joined);
    }
    return lowered(arena, type);
}

static struct media_type parse_type(const struct subject *on, const struct mime_field *field) {
    struct media_type result = {0};
    struct lexer lexer = lexer_on(field->value);
    lex_cfws(&lexer);
    size_t start = lexer.at;
    span top = lex_token(&lexer);
    lex_cfws(&lexer);
    bool slash = lex_take(&lexer, '/');
    lex_cfws(&lexer);
    span sub = lex_token(&lexer);
    lex_cfws(&lexer);
    if (top.len && slash && sub.len && params_may_follow(lexer)) {
        result.type = join_type(on->report->arena, top, sub);
        check_names(on, result.type, top, sub);
    } else {
        lexer.at = start;
        span written = skip_to_semicolon(&lexer);
        FAULT(on, TYPE_SYNTAX, field->value_offset + start,
              "The media type %s is not a type, a slash and a subtype.", QUOTE(span_trim(written)));
    }
    result.params = read_params(on, &lexer);
    const struct mime_param *name = mime_param(result.params, SPAN("name"));
    if (name && span_eq(result.type, SPAN("application/octet-stream")))
        FAULT(on, TYPE_NAME_PARAM, name->offset,
              "application/octet-stream has the deprecated name parameter, %s.",
              QUOTE(name->value));
    return result;
}

void check_repeated_type(const struct subject *on, const struct mime_field *field) {
    parse_type(on, field);
}

void read_type(const struct subject *on, const struct frame *frames,
               const struct mime_field *field) {
    struct mime_entity *entity = on->entity;
    if (node_of(entity)->type_read)
        return;
    node_of(entity)->type_read = true;
    if (!field) {
        bool digest = entity->parent && span_eq(entity->parent->type, SPAN("multipart/digest"));
        entity->type = digest ? SPAN("message/rfc822") : SPAN("text/plain");
        return;
    }
    struct media_type declared = parse_type(on, field);
    entity->type_declared = declared.type.ptr != NULL;
    entity->type = entity->type_declared ? declared.type : SPAN("text/plain");
    entity->type_params = declared.params;
    if (is_multipart(entity))
        read_boundary(on, frames, field->offset);
}

static const struct mime_param *type_param(const struct subject *on, span name) {
    return mime_param(on->entity->type_params, name);
}

/* 0 if the parameter is absent or no positive integer. */
static size_t read_positive(const struct subject *on, const struct mime_param *param) {
    size_t value = 0;
    if (param && (!span_to_size(param->value, &value) || value == 0)) {
        FAULT(on, PARTIAL_PARAMS, param->value_offset,
              "The parameter %s is %s, not a positive integer.", QUOTE(param->name),
              QUOTE(param->value));
        return 0;
    }
    return value;
}

static void check_partial(const struct subject *on) {
    const struct mime_param *number = type_param(on, SPAN("number"));
    if (!type_param(on, SPAN("id")))
        FAULT(on, PARTIAL_PARAMS, type_offset(on->entity), "message/partial has no id parameter.");
    if (!number)
        FAULT(on, PARTIAL_PARAMS, type_offset(on->entity),
              "message/partial has no number parameter.");
    size_t index = read_positive(on, number);
    size_t total = read_positive(on, type_param(on, SPAN("total")));
    if (number && total && index > total)
        FAULT(on, PARTIAL_PARAMS, number->value_offset, "The fragment is number %zu of only %zu.",
              index, total);
}

static void check_needed_params(const struct subject *on, span access) {
    static const struct {
        span access, param;
    } needs[] = {
        {SPAN_INIT("ftp"), SPAN_INIT("name")},
        {SPAN_INIT("ftp"), SPAN_INIT("site")},
        {SPAN_INIT("tftp"), SPAN_INIT("name")},
        {SPAN_INIT("tftp"), SPAN_INIT("site")},
        {SPAN_INIT("anon-ftp"), SPAN_INIT("name")},
        {SPAN_INIT("anon-ftp"), SPAN_INIT("site")},
        {SPAN_INIT("local-file"), SPAN_INIT("name")},
        {SPAN_INIT("mail-server"), SPAN_INIT("server")},
        {SPAN_INIT("url"), SPAN_INIT("url")},
    };
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (span_ieq(access, needs[i].access) && !type_param(on, needs[i].param))
            FAULT(on, EXTERNAL_PARAM_MISSING, type_offset(on->entity),
                  "The access type %s needs the parameter %s.", QUOTE(access),
                  QUOTE(needs[i].param));
}

static bool is_mode(span access, span mode) {
    static const span tftp[] = {SPAN_INIT("netascii"), SPAN_INIT("octet"), SPAN_INIT("mail")};
    static const span ftp[] = {SPAN_INIT("ascii"), SPAN_INIT("ebcdic"), SPAN_INIT("image")};
    span local = SPAN("local");
    size_t bits;
    if (span_ieq(access, SPAN("tftp")))
        return span_in(mode, tftp, COUNT_OF(tftp));
    if (span_ieq(access, SPAN("ftp")) || span_ieq(access, SPAN("anon-ftp")))
        return span_in(mode, ftp, COUNT_OF(ftp)) ||
               (span_istarts(mode, local) && span_to_size(span_from(mode, local.len), &bits));
    return true;
}

/* What the value should be, or NULL if it is that. */
static const char *external_expectation(const struct mime_param *param, span access) {
    span value = param->value;
    struct date_time date;
    size_t size;
    if (span_eq(param->name, SPAN("expiration")) && !date_parse(value, &date))
        return "a date-time";
    if (span_eq(param->name, SPAN("size")) && !span_to_size(value, &size))
        return "a number";
    if (span_eq(param->name, SPAN("permission")) && !span_ieq(value, SPAN("read")) &&
        !span_ieq(value, SPAN("read-write")))
        return "read or read-write";
    if (span_eq(param->name, SPAN("mode")) && !is_mode(access, value))
        return "a mode of this access type";
    return NULL;
}

static bool inner_header_has_id(span body) {
    for (struct line line = line_at(body, 0); line.text.len; line = line_at(body, line.next)) {
        span name = span_sub(line.text, 0, span_find_byte(line.text, 0, ':'));
        if (name.len < line.text.len && field_kind(without_trailing_wsp(name)) == FIELD_CONTENT_ID)
            return true;
    }
    return false;
}

static void check_external_body(const struct subject *on) {
    const struct mime_entity *entity = on->entity;
    const struct mime_param *access_type = type_param(on, SPAN("access-type"));
    span access = access_type ? access_type->value : NO_SPAN;
    if (!access_type)
        FAULT(on, EXTERNAL_PARAM_MISSING, type_offset(entity),
              "message/external-body has no access-type parameter.");
    check_needed_params(on, access);
    for (size_t i = 0; i < entity->type_params.count; i++) {
        const struct mime_param *param = &entity->type_params.items[i];
        const char *expected = external_expectation(param, access);
        if (expected)
            FAULT(on, EXTERNAL_PARAM_VALUE, param->value_offset, "The parameter %s is %s, not %s.",
                  QUOTE(param->name), QUOTE(param->value), expected);
    }
    if (!inner_header_has_id(mime_decoded_bytes(entity, &on->work->arena)))
        FAULT(on, EXTERNAL_CID_MISSING, entity->body_offset,
              "The header in the body of message/external-body has no Content-ID.");
}

void check_message_subtype(const struct subject *on) {
    const struct mime_entity *entity = on->entity;
    if (span_eq(entity->type, SPAN("message/partial")))
        check_partial(on);
    else if (span_eq(entity->type, SPAN("message/external-body")))
        check_external_body(on);
    else
        return;
    if (entity->encoding != ENCODING_7BIT)
        FAULT(on, CTE_NOT_7BIT, encoding_offset(entity), "%s has the encoding %s instead of 7bit.",
              QUOTE(entity->type), QUOTE(entity->part->encoding));
}
