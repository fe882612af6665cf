#include "scanner/mime/readings/chromium.h"

#include "scanner/base/simd.h"
#include "scanner/mime/readings/chromium_header.h"

struct splitter {
    struct chromium_reading *reading;
    span text;
    size_t at;
    const struct mime_entity *entity; /* none before it lies ahead */
    struct arena *arena;
};

static bool refuse(struct chromium_reading *reading, size_t offset, const char *fault) {
    reading->fault = fault;
    reading->fault_offset = offset;
    return false;
}

static bool line_is_over(span text, size_t at) {
    return at == text.len || span_starts(span_from(text, at), SPAN("\r\n"));
}

/* The last byte of a body that starts at `at` and is known to hold no delimiter; or else `at`. */
static size_t skip_known_body(struct splitter *splitter, size_t at, span boundary) {
    for (; splitter->entity; splitter->entity = splitter->entity->next) {
        const struct mime_entity *entity = splitter->entity;
        size_t start = span_offset(splitter->text, entity->body);
        if (start == at && entity->is_leaf && !(entity->traits & TRAIT_CANDIDATE) &&
            entity->body.len && entity->parent && boundary.len &&
            span_eq(entity->parent->boundary, boundary))
            return at + entity->body.len - 1;
        if (start >= at)
            break;
    }
    return at;
}

/* The start of the next line that is exactly the delimiter or, where `closed` is given, the close
 * delimiter; else NO_OFFSET. Moves past it. */
static size_t find_delimiter_line(struct splitter *splitter, span boundary, bool *closed) {
    span text = splitter->text;
    size_t from = splitter->at, at = from;
    for (bool starts_line = true; at < text.len;
         starts_line = chromium_line_ends(text, from, at - 2)) {
        size_t end = at + 2 + boundary.len;
        if (starts_line && span_starts(span_from(text, at), SPAN("--")) &&
            span_starts(span_from(text, at + 2), boundary)) {
            bool closes = closed && span_starts(span_from(text, end), SPAN("--"));
            end += closes ? 2 : 0;
            if (line_is_over(text, end)) {
                splitter->at = size_min(end + 2, text.len);
                if (closed)
                    *closed = closes;
                return at;
            }
        }
        at = at == from ? skip_known_body(splitter, at, boundary) : at;
        at = size_min(span_find(text, at, SPAN("\n--")), text.len) + 1;
    }
    splitter->at = text.len;
    return NO_OFFSET;
}

/* The delimiter anywhere, with the byte that breaks off a match passed over. */
static size_t find_delimiter_anywhere(span text, size_t at, span boundary) {
    while ((at = span_find_byte(text, at, '-')) != NO_OFFSET) {
        size_t matched = 1;
        while (matched < boundary.len + 2 && at + matched < text.len &&
               text.ptr[at + matched] == (matched < 2 ? '-' : boundary.ptr[matched - 2]))
            matched++;
        if (matched == boundary.len + 2)
            return at;
        at += matched + 1;
    }
    return NO_OFFSET;
}

static bool read_body(struct splitter *splitter, struct chromium_part part, span boundary,
                      bool *closed) {
    span text = splitter->text;
    size_t end;
    if (part.encoding == ENCODING_BINARY) {
        end = find_delimiter_anywhere(text, splitter->at, boundary);
        span after = span_from(text, size_add(end, 2 + boundary.len));
        *closed = span_starts(after, SPAN("--"));
        if (end != NO_OFFSET && !*closed && !span_starts(after, SPAN("\r\n")))
            return refuse(splitter->reading, end,
                          "the delimiter after a binary part is followed by other text");
        splitter->at = text.len - after.len + (*closed || end == NO_OFFSET ? 0 : 2);
    } else {
        end = find_delimiter_line(splitter, boundary, closed);
    }
    if (end == NO_OFFSET)
        return refuse(splitter->reading, part.header_offset,
                      part.header_offset < text.len
                          ? "the file ends inside a part, with no close delimiter that it accepts"
                          : "it expects another delimiter and part, but the file ends");
    part.body = span_between(text, part.body_offset, end);
    if (span_ends(part.body, SPAN("\r\n")))
        part.body.len -= 2;
    buf_add(&splitter->reading->parts, span_of(&part, sizeof part));
    return true;
}

static bool read_header(struct splitter *splitter, struct chromium_header *header) {
    *header = chromium_read_header(splitter->text, &splitter->at, splitter->arena);
    if (span_istarts(header->part.type, SPAN("multipart/")) && !header->boundary.ptr)
        return refuse(splitter->reading, header->part.header_offset,
                      "a multipart has no boundary, or a syntax error in Content-Type loses it");
    return true;
}

static bool read_multipart(struct splitter *splitter, span boundary, size_t depth) {
    const struct limits *limits = &splitter->arena->budget->limits;
    find_delimiter_line(splitter, boundary, NULL);
    for (bool closed = false; !closed;) {
        struct chromium_header header;
        if (depth > limits->depth ||
            BUF_COUNT(&splitter->reading->parts, struct chromium_part) > limits->parts ||
            splitter->reading->parts.failed) {
            splitter->reading->past_limit = true;
            return false;
        }
        if (!read_header(splitter, &header))
            return false;
        if (!span_eq(header.part.type, SPAN("multipart/alternative"))) {
            if (!read_body(splitter, header.part, boundary, &closed))
                return false;
        } else if (read_multipart(splitter, header.boundary, depth + 1)) {
            /* It looks for an ordinary delimiter only, and so runs past a close delimiter. */
            find_delimiter_line(splitter, boundary, NULL);
        } else {
            return false;
        }
    }
    return true;
}

void chromium_split(struct chromium_reading *reading, span text, const struct mime_entity *entities,
                    struct arena *arena) {
    *reading = (struct chromium_reading){.parts = buf_on(arena)};
    struct splitter splitter = {reading, text, 0, entities, arena};
    struct chromium_header header;
    if (read_header(&splitter, &header)) {
        header.part.body = span_from(text, splitter.at);
        if (span_istarts(header.part.type, SPAN("multipart/")))
            read_multipart(&splitter, header.boundary, 1);
        else if (header.part.encoding != ENCODING_BINARY)
            buf_add(&reading->parts, span_of(&header.part, sizeof header.part));
        else
            refuse(reading, 0,
                   "it finds neither a multipart nor a line-based Content-Transfer-Encoding");
    }
    size_t first_break = span_skip_to(text, 0, '\r', '\n', '\n', '\n');
    if (reading->fault && !reading->parts.len && first_break < text.len &&
        !line_is_over(text, first_break))
        refuse(reading, first_break, "lines do not end in CRLF");
}

static size_t find_bad_base64(span body) {
    size_t digits = 0, padding = 0;
    for (size_t at = 0; at < body.len; at++) {
        unsigned char c = body.ptr[at];
        if (c == '\r' && span_at(body, at + 1) == '\n')
            at++;
        else if (c == '=')
            padding++;
        else if (!padding && ascii_is_base64(c))
            digits++;
        else
            return at;
    }
    return digits % 4 == 1 ? body.len : NO_OFFSET;
}

void chromium_check_base64(struct chromium_reading *reading, size_t index) {
    const struct chromium_part *part = BUF_ITEMS(&reading->parts, struct chromium_part) + index;
    size_t bad = part->encoding == ENCODING_BASE64 ? find_bad_base64(part->body) : NO_OFFSET;
    if (bad == NO_OFFSET)
        return;
    refuse(reading, part->body_offset + bad,
           bad < part->body.len ? "base64 text holds a character that does not belong there"
                                : "base64 text has one character left over");
    reading->parts.len = index * sizeof *part;
}

static bool is_document_type(span type) {
    static const span documents[] = {
        SPAN_INIT("image/svg+xml"),         SPAN_INIT("application/xml"),
        SPAN_INIT("application/xhtml+xml"), SPAN_INIT("application/atom+xml"),
        SPAN_INIT("application/rss+xml"),   SPAN_INIT("application/json"),
        SPAN_INIT("message/rfc822"),        SPAN_INIT("multipart/related"),
    };
    static const span other_texts[] = {
        SPAN_INIT("text/css"),          SPAN_INIT("text/javascript"),
        SPAN_INIT("text/ecmascript"),   SPAN_INIT("text/jscript"),
        SPAN_INIT("text/x-javascript"), SPAN_INIT("text/calendar"),
        SPAN_INIT("text/vcard"),        SPAN_INIT("text/x-vcard"),
        SPAN_INIT("text/csv"),          SPAN_INIT("text/rtf"),
        SPAN_INIT("text/directory"),    SPAN_INIT("text/tab-separated-values"),
    };
    return span_istarts(type, SPAN("text/")) ? !span_in(type, other_texts, COUNT_OF(other_texts))
                                             : span_in(type, documents, COUNT_OF(documents));
}

const struct chromium_part *chromium_choose_root(struct chromium_reading *reading) {
    const struct chromium_part *parts = BUF_ITEMS(&reading->parts, const struct chromium_part);
    size_t count = BUF_COUNT(&reading->parts, struct chromium_part);
    if (reading->fault)
        return NULL;
    for (size_t i = 0; i < count; i++)
        if (is_document_type(parts[i].type) ||
            (count == 1 && span_istarts(parts[i].type, SPAN("image/"))))
            return &parts[i];
    refuse(reading, 0, "no part has a type that it shows as a document");
    return NULL;
}
