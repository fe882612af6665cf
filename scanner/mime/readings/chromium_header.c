#include "scanner/mime/readings/chromium_header.h"

#include "scanner/mime/lexer.h"

enum { TYPE, ENCODING, LOCATION, ID, FIELDS, OTHER_FIELD = FIELDS, NO_FIELD };

/* A byte that breaks off a match is not tried again as the start of one, so only an odd run of CRs
 * ends a line. */
bool chromium_line_ends(span text, size_t floor, size_t at) {
    if (at < floor || !span_starts(span_from(text, at), SPAN("\r\n")))
        return false;
    size_t run = at;
    while (run > floor && text.ptr[run - 1] == '\r')
        run--;
    return (at - run) % 2 == 0;
}

/* The line at `*at`, without its end. Moves `*at` to the next line. */
static span chromium_line(span text, size_t *at) {
    size_t start = *at, end = start;
    while ((end = span_find_byte(text, end, '\r')) != NO_OFFSET && span_at(text, end + 1) != '\n')
        end += 2;
    *at = size_min(size_add(end, 2), text.len);
    return span_between(text, start, end);
}

static span strip(span text) {
    while (text.len && (ascii_is_space(text.ptr[0]) || text.ptr[0] == '\v'))
        text = span_from(text, 1);
    while (text.len && (ascii_is_space(text.ptr[text.len - 1]) || text.ptr[text.len - 1] == '\v'))
        text.len--;
    return text;
}

static void skip_blanks(span *rest) {
    *rest = span_from(*rest, span_skip_wsp(*rest, 0));
}

static bool take_byte(span *rest, unsigned char byte) {
    if (!rest->len || rest->ptr[0] != byte)
        return false;
    *rest = span_from(*rest, 1);
    skip_blanks(rest);
    return true;
}

/* A parameter's value may hold the special characters that a name or type may not. */
static bool take_token(span *rest, bool is_value, span *token) {
    size_t len = 0;
    for (unsigned char c; len < rest->len; len++)
        if ((c = rest->ptr[len]) <= ' ' || c >= 0x7f || c == ';' || c == '"' ||
            (!is_value && !is_token_char(c)))
            break;
    *token = span_sub(*rest, 0, len);
    *rest = span_from(*rest, len);
    skip_blanks(rest);
    return len > 0;
}

/* `*end` moves on to the closing quote. */
static bool take_escaped(span quoted, struct arena *arena, size_t *end, span *value) {
    while (*end < quoted.len && quoted.ptr[*end] != '"')
        *end += quoted.ptr[*end] == '\\' ? 2 : 1;
    unsigned char *text = *end < quoted.len ? arena_bytes(arena, *end) : NULL;
    if (!text)
        return false;
    size_t len = 0;
    for (size_t i = 1; i < *end; i++) {
        i += quoted.ptr[i] == '\\';
        text[len++] = quoted.ptr[i];
    }
    *value = span_of(text, len);
    return true;
}

static bool take_value(span *rest, struct arena *arena, span *value) {
    if (span_at(*rest, 0) != '"')
        return take_token(rest, true, value);
    size_t end = span_skip_to(*rest, 1, '"', '\\', '"', '"');
    *value = span_between(*rest, 1, end);
    if (span_at(*rest, end) != '"' && !take_escaped(*rest, arena, &end, value))
        return false;
    *rest = span_from(*rest, end + 1);
    skip_blanks(rest);
    return true;
}

/* The last of repeated parameters wins, and any syntax error loses them all. */
static void read_content_type(struct chromium_header *header, span value, struct arena *arena) {
    span rest = value, type, subtype, name, parameter, boundary = NO_SPAN, charset = NO_SPAN;
    if (!take_token(&rest, false, &type) || !take_byte(&rest, '/') ||
        !take_token(&rest, false, &subtype))
        return;
    header->part.type = subtype.ptr == type.ptr + type.len + 1
                            ? span_of(type.ptr, type.len + 1 + subtype.len)
                            : arena_printf(arena, "%.*s/%.*s", (int)type.len, type.ptr,
                                           (int)subtype.len, subtype.ptr);
    while (rest.len) {
        if (!take_byte(&rest, ';') || !take_token(&rest, false, &name) || !take_byte(&rest, '=') ||
            !take_value(&rest, arena, &parameter))
            return;
        if (span_ieq(name, SPAN("boundary")))
            boundary = parameter;
        else if (span_ieq(name, SPAN("charset")))
            charset = parameter;
    }
    header->boundary = boundary;
    header->part.charset = strip(charset);
}

static enum mime_encoding encoding_named(span name) {
    return span_ieq(name, SPAN("base64"))             ? ENCODING_BASE64
           : span_ieq(name, SPAN("quoted-printable")) ? ENCODING_QUOTED_PRINTABLE
           : span_ieq(name, SPAN("7bit"))             ? ENCODING_7BIT
           : span_ieq(name, SPAN("8bit"))             ? ENCODING_8BIT
                                                      : ENCODING_BINARY;
}

static size_t field_named(span name) {
    static const span names[FIELDS] = {SPAN_INIT("content-type"),
                                       SPAN_INIT("content-transfer-encoding"),
                                       SPAN_INIT("content-location"), SPAN_INIT("content-id")};
    return name.len ? span_index(name, names, FIELDS) : NO_FIELD;
}

/* A value is borrowed until a second line joins it: without CRLF, a whole file is one line. */
struct value {
    span text;
    struct buf joined;
};

static void value_add(struct value *value, span more) {
    if (!value->text.len) {
        value->text = more;
        return;
    }
    if (value->text.ptr != value->joined.ptr) {
        value->joined.len = 0;
        buf_add(&value->joined, value->text);
    }
    buf_add(&value->joined, more);
    value->text = buf_span(&value->joined);
}

static span value_keep(const struct value *value) {
    span text = strip(value->text);
    return value->text.ptr == value->joined.ptr ? arena_copy(value->joined.arena, text) : text;
}

struct chromium_header chromium_read_header(span text, size_t *at, struct arena *arena) {
    struct chromium_header header = {.part.header_offset = *at};
    span values[FIELDS] = {{0}};
    struct value value = {SPAN(""), buf_on(arena)};
    size_t field = NO_FIELD;
    for (span line; (line = chromium_line(text, at)).len;) {
        if (ascii_is_wsp(line.ptr[0])) {
            if (field != OTHER_FIELD)
                value_add(&value, span_from(line, 1));
            continue;
        }
        /* Folds under a line with no name are kept, and open the next field's value. */
        if (field < FIELDS && !values[field].ptr)
            values[field] = value_keep(&value);
        if (field != NO_FIELD)
            value.text.len = 0;
        /* Only a fold could tell any other field from a line with no name. */
        if (ascii_is_alpha(line.ptr[0]) && ascii_lower(line.ptr[0]) != 'c' && !value.text.len &&
            !ascii_is_wsp(span_at(text, *at))) {
            field = OTHER_FIELD;
            continue;
        }
        size_t colon = span_find_byte(line, 0, ':');
        field = colon == NO_OFFSET ? NO_FIELD : field_named(strip(span_sub(line, 0, colon)));
        if (colon != NO_OFFSET && field != OTHER_FIELD)
            value_add(&value, span_from(line, colon + 1));
    }
    /* The first of repeated fields wins, unless the header ends with one. */
    if (field < FIELDS)
        values[field] = value_keep(&value);
    buf_free(&value.joined);
    read_content_type(&header, values[TYPE], arena);
    header.part.encoding = encoding_named(values[ENCODING]);
    header.part.location = values[LOCATION];
    header.part.content_id = values[ID];
    header.part.body_offset = *at;
    return header;
}
