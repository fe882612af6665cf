#include "scanner/mime/locate.h"

#include "scanner/base/charset.h"
#include "scanner/base/lanes.h"
#include "scanner/mime/field_kind.h"
#include "scanner/mime/readings/loose.h"

enum {
    /* Lines that are no fields, after which text stops counting as a header. */
    MOST_STRAY_LINES = 32,
    UTF16_HEAD_SIZE = 1 << 16,
    /* How far past an embedded header its first delimiter is looked for. */
    MOST_PREAMBLE = 1 << 20,
};

struct survey {
    struct mime_head head;
    bool has_mail_field, multipart, encoded;
    size_t end;
};

static void survey_field(struct survey *survey, struct loose_field field) {
    const uint64_t typing = FIELD_RANGE(CONTENT_TYPE, CONTENT_TRANSFER_ENCODING) |
                            FIELD_BIT(CONTENT_LOCATION) | FIELD_BIT(MIME_VERSION);
    const uint64_t transport = FIELD_RANGE(TO, BCC) | FIELD_RANGE(RETURN_PATH, RECEIVED) |
                               FIELD_BIT(RESENT_TO) | FIELD_RANGE(DELIVERED_TO, DKIM_SIGNATURE);
    const uint64_t mail = FIELD_RANGE(DATE, SENDER) | FIELD_BIT(SUBJECT) | FIELD_BIT(MESSAGE_ID);
    enum mime_field_kind kind = field_kind(field.name);
    span value = span_trim_start(field.value);
    survey->head.typed |= field_is_in(kind, typing);
    survey->head.travelled |= field_is_in(kind, transport) && value.len;
    survey->head.is_archive |= kind == FIELD_CONTENT_LOCATION;
    survey->encoded |= kind == FIELD_CONTENT_TRANSFER_ENCODING;
    survey->has_mail_field |= field_is_in(kind, transport | mail);
    if (kind == FIELD_CONTENT_TYPE) {
        survey->multipart |= span_istarts(value, SPAN("multipart/"));
        survey->head.is_archive |= span_istarts(value, SPAN("multipart/related")) ||
                                   span_istarts(value, SPAN("text/html"));
    }
}

static struct survey survey_header(span text, size_t at, bool until_mail) {
    struct survey survey = {.head.offset = at};
    struct loose_field field;
    for (size_t strays = 0;
         at < text.len && strays < MOST_STRAY_LINES && !(until_mail && survey.head.travelled);) {
        if (loose_field(text, &at, &field))
            survey_field(&survey, field);
        else if (span_starts(span_from(text, at), SPAN("--")) || !loose_line(text, &at).len)
            break;
        else
            strays++;
    }
    survey.end = at;
    return survey;
}

LANES_INLINE lane_mask ends_usual_name(lanes bytes, lanes) {
    return ~(lanes_between(bytes | 0x20, 'a', 'z') | lanes_between(bytes, '0', '9') |
             lanes_between(bytes, '-', '.') | (bytes == '_'));
}

/* A field name as writers spell them; markup such as "<o:p>" has a colon too. The parser wants the
 * colon on the same line, or it would take all for a body, in which we would find this header
 * again. */
static bool starts_with_field(span text, size_t at) {
    size_t end = lanes_find(text, at, ends_usual_name);
    size_t colon = end > at ? loose_colon(text, end) : NO_OFFSET;
    return colon != NO_OFFSET && span_find_byte(span_sub(text, 0, colon), end, '\n') == NO_OFFSET;
}

static struct mime_head head_at_start(span bytes, bool until_mail, struct arena *scratch) {
    size_t at;
    const char *charset = charset_from_bom(bytes, &at);
    if (charset && !charset_has_crlf(charset)) {
        struct buf text = buf_on(scratch);
        charset_decode(&text, charset, span_sub(bytes, at, UTF16_HEAD_SIZE));
        bytes = buf_span(&text);
        at = 0;
    }
    bool enveloped =
        span_starts(span_from(bytes, at), SPAN("From ")) && !starts_with_field(bytes, at);
    if (enveloped)
        loose_line(bytes, &at);
    if (!starts_with_field(bytes, at))
        return (struct mime_head){0};
    struct survey survey = survey_header(bytes, at, until_mail);
    survey.head.offset = 0;
    survey.head.travelled |= enveloped;
    survey.head.found = survey.head.typed || survey.has_mail_field || enveloped;
    return survey.head;
}

struct mime_head mime_head_at_start(span bytes, struct arena *scratch) {
    return head_at_start(bytes, false, scratch);
}

struct mime_head mime_head_until_mail(span bytes, struct arena *scratch) {
    return head_at_start(bytes, true, scratch);
}

/* Goes back over the fields and folds before the line at `at`. */
static size_t header_start(span text, size_t floor, size_t at) {
    size_t start = at;
    while (at > floor) {
        size_t end = loose_break_before(text, at);
        size_t line = loose_line_start(text, floor, end);
        if (end == at || line >= end)
            break;
        if (starts_with_field(span_sub(text, 0, end), line))
            start = line;
        else if (!ascii_is_wsp(text.ptr[line]))
            break;
        at = line;
    }
    return start;
}

/* Whether a delimiter and a part's header follow. `*searched` keeps repeated calls linear. */
static bool part_follows(span text, size_t from, size_t *searched) {
    span window = span_sub(text, 0, size_add(from, MOST_PREAMBLE));
    for (size_t at = size_max(from, *searched); (at = loose_dash_line(window, at)) < window.len;) {
        loose_line(text, &at);
        if (starts_with_field(text, at))
            return true;
    }
    *searched = window.len;
    return false;
}

struct mime_head mime_head_inside(span bytes) {
    size_t floor = 0, searched = 0;
    for (size_t at = 0; (at = span_ifind(bytes, at, SPAN("content-"))) != NO_OFFSET;) {
        size_t end = at;
        struct loose_field field;
        if (!span_istarts(span_from(bytes, at), SPAN("content-type")) ||
            !loose_field(span_sub(bytes, 0, at + 32), &end, &field)) {
            at++;
            continue;
        }
        bool starts_line = at == 0 || loose_break_before(bytes, at) < at;
        struct survey survey = survey_header(bytes, header_start(bytes, floor, at), false);
        if (survey.multipart ? part_follows(bytes, survey.end, &searched)
                             : survey.encoded && starts_line) {
            survey.head.found = true;
            return survey.head;
        }
        at = floor = size_max(survey.end, at + 1);
    }
    return (struct mime_head){0};
}
