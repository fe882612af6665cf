#include "scanner/conformance/reference_syntax.h"

#include "scanner/base/codec.h"
#include "scanner/base/lanes.h"
#include "scanner/conformance/grammar.h"
#include "scanner/mime/encoded_word.h"

static span unescaped(span text, struct buf *scratch) {
    if (span_find_byte(text, 0, '%') == NO_OFFSET)
        return text;
    scratch->len = 0;
    percent_decode(scratch, text);
    return buf_span(scratch);
}

static const char *id_fault(span text, struct buf *scratch) {
    struct fault fault = uri_check_characters(text);
    if (fault.cause)
        return fault.cause;
    if (span_find_byte(text, 0, '/') != NO_OFFSET)
        return "an id holds a \"/\" that is not escaped";
    struct parse parse = parse_on(unescaped(text, scratch));
    parse_bare_address(&parse);
    return parse.fault.cause;
}

static const char *mid_fault(span text, struct buf *scratch) {
    size_t slash = span_find_byte(text, 0, '/');
    const char *cause = id_fault(span_sub(text, 0, slash), scratch);
    return cause || slash == NO_OFFSET ? cause : id_fault(span_from(text, slash + 1), scratch);
}

static bool is_pair(span text, unsigned char separator, struct buf *scratch) {
    size_t at = span_find_byte(text, 0, separator);
    return at != NO_OFFSET && is_token(unescaped(span_sub(text, 0, at), scratch)) &&
           is_token(span_from(text, at + 1));
}

static const char *media_type_fault(span text, struct buf *scratch) {
    if (span_ends(text, SPAN(";")))
        return "a parameter is empty";
    span type = span_cut(&text, ';');
    if (type.len && !is_pair(type, '/', scratch))
        return "its media type is not a type and a subtype";
    while (text.len)
        if (!is_pair(span_cut(&text, ';'), '=', scratch))
            return "a parameter is not a name, \"=\" and a value";
    return NULL;
}

LANES_INLINE lane_mask is_outside_base64(lanes bytes, lanes) {
    return ~(lanes_between(bytes | 0x20, 'a', 'z') | lanes_between(bytes, '/', '9') |
             (bytes == '+'));
}

static bool is_base64(span text) {
    span padding = span_from(text, lanes_find(text, 0, is_outside_base64));
    return text.len % 4 == 0 && span_starts(SPAN("=="), padding);
}

static const char *data_fault(span text, struct buf *scratch) {
    size_t comma = span_find_byte(text, 0, ',');
    if (comma == NO_OFFSET)
        return "it has no comma";
    span header = span_sub(text, 0, comma), data = span_from(text, comma + 1);
    bool base64 = span_iends(header, SPAN(";base64"));
    bool plain = base64 && is_base64(data);
    const char *cause = uri_check_characters(plain ? header : text).cause;
    if (!cause)
        cause = media_type_fault(span_sub(header, 0, comma - (base64 ? strlen(";base64") : 0)),
                                 scratch);
    if (!cause && base64 && !plain && !is_base64(unescaped(data, scratch)))
        cause = "its base64 is malformed";
    return cause;
}

static const struct {
    span scheme;
    enum check check;
    const char *(*fault)(span text, struct buf *scratch);
} schemes[] = {
    {SPAN_INIT("cid"), CHECK_REF_CID_SYNTAX, id_fault},
    {SPAN_INIT("mid"), CHECK_REF_MID_SYNTAX, mid_fault},
    {SPAN_INIT("data"), CHECK_REF_DATA_SYNTAX, data_fault},
};

void check_reference_syntax(struct report *report, struct site site, span reference, bool in_html,
                            struct buf *scratch) {
    span scheme = uri_scheme(reference);
    if (span_ieq(scheme, SPAN("javascript")))
        return;
    struct encoded_word word;
    if (in_html && encoded_word_find(reference, 0, &word))
        DEVIATE(report, CHECK_REF_ENCODED_WORD, site,
                "The reference %s holds an encoded word, which only a header may use.",
                QUOTE(reference));
    for (size_t i = 0; i < COUNT_OF(schemes); i++) {
        if (!span_ieq(scheme, schemes[i].scheme))
            continue;
        span rest = span_from(uri_without_fragment(reference), scheme.len + 1);
        const char *cause = schemes[i].fault(rest, scratch);
        if (cause)
            DEVIATE(report, schemes[i].check, site, "The URL %s is malformed: %s.",
                    QUOTE(reference), cause);
        return;
    }
    struct fault fault = uri_check(reference, false);
    if (fault.cause)
        DEVIATE(report, CHECK_REF_SYNTAX, site, "The reference %s is not a URI: %s.",
                QUOTE(reference), fault.cause);
}
