#include "scanner/conformance/text.h"

#include "scanner/base/charset.h"
#include "scanner/base/lanes.h"
#include "scanner/mime/charset_check.h"

enum { ESC = 0x1b };

struct text {
    struct report *report;
    const struct mime_entity *leaf;
    const struct region *region;
    span bytes;
    size_t plain; /* how many of them come before any control or high octet */
    bool is_text, is_xml;
    const struct mime_param *label; /* NULL without a charset parameter */
    const char *charset;            /* NULL unless the label has a decoder */
    span charset_name;              /* the same */
};

static struct site body_site(const struct text *text, size_t offset) {
    return (struct site){text->leaf->part, text->region, offset};
}

static struct site label_site(const struct text *text) {
    return mime_site(text->leaf, text->label->value_offset);
}

static bool has_type(const struct text *text, span type) {
    return span_eq(text->leaf->type, type);
}

static inline bool charset_starts(const struct text *text, span prefix) {
    return span_istarts(text->charset_name, prefix);
}

/* A lone CR is marked where it stands, and a lone LF one byte early. */
LANES_INLINE lane_mask is_half_break(lanes bytes, lanes next) {
    return (bytes == '\r') ^ (next == '\n');
}

static struct tally bare_newlines(span bytes) {
    struct tally tally = lanes_tally(bytes, 0, is_half_break);
    if (span_at(bytes, 0) == '\n')
        return (struct tally){.count = tally.count + 1};
    tally.at[0] += span_at(bytes, tally.at[0]) != '\r';
    return tally;
}

static void check_newlines(const struct text *text) {
    const struct mime_entity *leaf = text->leaf;
    struct tally tally = {0};
    struct site site = {0};
    if (leaf->encoding == ENCODING_QUOTED_PRINTABLE) {
        /* Raw line ends are the parser's to judge. */
        tally.count = leaf->half_breaks;
        site = mime_site(leaf, leaf->body_offset + leaf->first_half_break);
    } else if (leaf->encoding == ENCODING_BASE64 || leaf->encoding == ENCODING_BINARY) {
        tally = bare_newlines(text->bytes);
        site = body_site(text, tally.at[0]);
    }
    if (tally.count)
        DEVIATE_TIMES(text->report, CHECK_TEXT_BARE_NEWLINE, site, tally.count,
                      "The decoded %s body has a CR or LF that is not part of a CRLF.",
                      QUOTE(leaf->type));
}

LANES_INLINE lane_mask is_control(lanes bytes, lanes) {
    return (lanes_between(bytes, 0, 0x1f) & ~lanes_between(bytes, '\t', '\n') &
            ~lanes_between(bytes, '\f', '\r')) |
           (bytes == 0x7f);
}

/* ISO 2022 switches character sets with ESC, SO and SI. */
LANES_INLINE lane_mask is_control_but_no_shift(lanes bytes, lanes next) {
    return is_control(bytes, next) & (bytes != ESC) & ~lanes_between(bytes, 0x0e, 0x0f);
}

static void check_controls(const struct text *text) {
    struct tally tally = charset_starts(text, SPAN("ISO-2022"))
                             ? lanes_tally(text->bytes, text->plain, is_control_but_no_shift)
                             : lanes_tally(text->bytes, text->plain, is_control);
    DEVIATE_TIMES(text->report, CHECK_TEXT_CONTROL_CHAR, body_site(text, tally.at[0]), tally.count,
                  "The plain text holds the control character U+%04X.",
                  span_at(text->bytes, tally.at[0]));
}

LANES_INLINE lane_mask is_beyond_ascii(lanes bytes, lanes next) {
    return lanes_between(bytes, 0x80, 0xff) | ((bytes == ESC) & ((next == '$') | (next == '(')));
}

static void check_unlabelled(const struct text *text) {
    static const span self_labelled[] = {
        SPAN_INIT("text/html"),       SPAN_INIT("text/xml"),      SPAN_INIT("text/css"),
        SPAN_INIT("text/javascript"), SPAN_INIT("text/calendar"), SPAN_INIT("text/vcard"),
    };
    const struct mime_entity *leaf = text->leaf;
    size_t at = span_in(leaf->type, self_labelled, COUNT_OF(self_labelled))
                    ? text->bytes.len
                    : lanes_find(text->bytes, text->plain, is_beyond_ascii);
    if (at < text->bytes.len) {
        DEVIATE(text->report, CHECK_CHARSET_UNDECLARED, body_site(text, at),
                "The %s body has no charset, so it must be US-ASCII, but it holds octet 0x%02X.",
                QUOTE(leaf->type), text->bytes.ptr[at]);
        return;
    }
    const struct mime_field *field = mime_field(leaf, FIELD_CONTENT_TYPE);
    if (field && leaf->type_declared &&
        (has_type(text, SPAN("text/html")) || has_type(text, SPAN("text/plain"))))
        DEVIATE(text->report, CHECK_CHARSET_MISSING, mime_site(leaf, field->offset),
                "The type %s has no charset parameter.", QUOTE(leaf->type));
}

LANES_INLINE lane_mask is_c1(lanes bytes, lanes) {
    return lanes_between(bytes, 0x80, 0x9f);
}

static void check_octets(const struct text *text) {
    span label = text->label->value;
    bool iso_8859 = charset_starts(text, SPAN("ISO-8859-"));
    bool wide = iso_8859 || charset_starts(text, SPAN("UTF-8")) ||
                charset_starts(text, SPAN("windows-125"));
    size_t high = wide ? span_skip_ascii(text->bytes, text->plain) : 0;
    if (text->plain == text->bytes.len && charset_starts(text, SPAN("US-ASCII")))
        return;
    if (wide && high == text->bytes.len) {
        if (text->is_text)
            DEVIATE(text->report, CHECK_CHARSET_WIDER_THAN_NEEDED, label_site(text),
                    "The body is labelled %s, but holds only US-ASCII.", QUOTE(label));
        return;
    }
    check_charset_octets(text->report, body_site(text, high), true, label, text->charset,
                         span_from(text->bytes, high));
    struct tally c1 = iso_8859 ? lanes_tally(text->bytes, high, is_c1) : (struct tally){0};
    DEVIATE_TIMES(text->report, CHECK_CHARSET_C1_RANGE, body_site(text, c1.at[0]), c1.count,
                  "The body holds octet 0x%02X, which is a control code in %s.",
                  span_at(text->bytes, c1.at[0]), QUOTE(label));
}

/* A place that names a charset. */
struct claim {
    const char *source;
    span label;
    struct site site;
};

static bool same_charset(span a, span b) {
    if (span_ieq(a, b))
        return true;
    span first = span_cstr(charset_canonical(a)), second = span_cstr(charset_canonical(b));
    if (!first.len || !second.len)
        return false;
    /* UTF-16 and UTF-32 leave the byte order to the mark. */
    size_t common = size_min(first.len, second.len);
    if (span_starts(first, SPAN("UTF-")) && common == strlen("UTF-16"))
        return span_eq(span_sub(first, 0, common), span_sub(second, 0, common));
    return span_eq(first, second);
}

static struct claim body_claim(const struct text *text, const char *source, span label) {
    size_t offset = span_offset(text->bytes, label);
    return (struct claim){source, label, body_site(text, offset == NO_OFFSET ? 0 : offset)};
}

static void check_conflict(const struct text *text) {
    size_t bom = 0;
    const char *marked = charset_from_bom(text->bytes, &bom);
    if (!marked && has_type(text, SPAN("text/plain")))
        return;
    struct claim claims[5] = {0};
    if (text->label)
        claims[0] = (struct claim){"the charset parameter", text->label->value, label_site(text)};
    claims[1] = body_claim(text, "the byte order mark", span_cstr(marked));
    span content = span_from(text->bytes, bom);
    bool html = has_type(text, SPAN("text/html"));
    if (html || text->is_xml)
        claims[2] = body_claim(text, "the XML declaration", charset_from_xml_declaration(content));
    if (html || has_type(text, SPAN("application/xhtml+xml")))
        claims[3] = body_claim(text, "the meta element", charset_from_meta(text->bytes));
    if (has_type(text, SPAN("text/css")))
        claims[4] = body_claim(text, "the @charset rule", charset_from_css_rule(content));
    const struct claim *first = NULL;
    for (const struct claim *claim = claims; claim < claims + COUNT_OF(claims); claim++) {
        if (!claim->label.len)
            continue;
        first = first ? first : claim;
        if (!same_charset(first->label, claim->label)) {
            DEVIATE_CLASH(text->report, CHECK_CHARSET_CONFLICT, claim->site, first->site,
                          "The charset is %s by %s, but %s by %s.", QUOTE(first->label),
                          first->source, QUOTE(claim->label), claim->source);
            return;
        }
    }
}

/* Also for the names that have no decoder, or that no registry has. */
static bool breaks_lines_with_crlf(const struct text *text) {
    span label = text->label ? text->label->value : NO_SPAN;
    if (text->charset)
        return charset_has_crlf(text->charset);
    const char *canonical = label.len ? charset_canonical(label) : NULL;
    return canonical ? charset_has_crlf(canonical) : !span_istarts(label, SPAN("EBCDIC"));
}

/* Elsewhere a charset parameter is just an unknown one. */
static bool takes_charset(const struct text *text) {
    return text->is_text || text->is_xml || span_ends(text->leaf->type, SPAN("javascript")) ||
           span_ends(text->leaf->type, SPAN("json"));
}

void check_text(struct report *report, const struct mime_entity *leaf,
                const struct region *decoded) {
    struct text text = {report,
                        leaf,
                        decoded,
                        decoded->bytes,
                        .is_text = span_starts(leaf->type, SPAN("text/")),
                        .is_xml = span_ends(leaf->type, SPAN("/xml")) ||
                                  span_ends(leaf->type, SPAN("+xml"))};
    if (!takes_charset(&text))
        return;
    text.label = mime_param(leaf->type_params, SPAN("charset"));
    if (text.label)
        text.charset = check_charset_name(report, label_site(&text), text.label->value);
    text.charset_name = span_cstr(text.charset);
    bool has_lines = text.is_text && breaks_lines_with_crlf(&text);
    if (text.is_text && text.label && !has_lines)
        DEVIATE(report, CHECK_CHARSET_NOT_FOR_TEXT, label_site(&text),
                "In the charset %s a line break is not the octets 0D 0A, so %s cannot use it.",
                QUOTE(text.label->value), QUOTE(leaf->type));
    if (leaf->encoding == ENCODING_UNKNOWN)
        return;
    if (text.charset || has_type(&text, SPAN("text/plain")))
        text.plain = span_skip_plain(text.bytes, 0);
    if (text.charset)
        check_octets(&text);
    if (text.is_text && !text.label)
        check_unlabelled(&text);
    check_conflict(&text);
    if (has_lines)
        check_newlines(&text);
    if (has_lines && text.plain < text.bytes.len && has_type(&text, SPAN("text/plain")))
        check_controls(&text);
}
