/* Finding the headers of the salvage reading. */
#include "scanner/mime/lexer.h"
#include "scanner/mime/readings/loose.h"
#include "scanner/mime/readings/salvage.h"

enum { LONGEST_HEADER_TAIL = 1024, MOST_LOOKS_AHEAD = 8 };

unsigned salvage_decoders(span value) {
    static const struct {
        span word;
        enum decoder decoder;
    } words[] = {
        {SPAN_INIT("base64"), DECODER_BASE64},      {SPAN_INIT("quoted"), DECODER_QP_LOOSE},
        {SPAN_INIT("printable"), DECODER_QP_LOOSE}, {SPAN_INIT("uue"), DECODER_UUENCODE},
        {SPAN_INIT("bit"), DECODER_NONE},           {SPAN_INIT("binary"), DECODER_NONE},
    };
    value = span_trim(value);
    if (span_ieq(value, SPAN("base64")))
        return 1U << DECODER_BASE64;
    if (span_ieq(value, SPAN("quoted-printable")))
        return 1U << DECODER_QP_LOOSE;
    if (span_ieq(value, SPAN("7bit")) || span_ieq(value, SPAN("8bit")))
        return 1U << DECODER_NONE;
    unsigned decoders = 0;
    size_t matched[COUNT_OF(words)] = {0};
    for (size_t at = 0; at < value.len; at++) {
        unsigned char c = ascii_lower(value.ptr[at]);
        for (size_t i = 0; i < COUNT_OF(words) && ascii_is_alnum(c); i++) {
            span word = words[i].word;
            matched[i] = c == span_at(word, matched[i]) ? matched[i] + 1 : c == word.ptr[0];
            if (matched[i] == word.len)
                decoders |= 1U << words[i].decoder;
        }
    }
    return decoders;
}

static bool is_unprintable(unsigned char c) {
    return c != '\r' && c != '\n' && (c <= ' ' || c >= 0x7f);
}

/* Readers pass over a byte order mark, blanks or control bytes before a name. */
static bool begins_line(span text, size_t floor, size_t at) {
    while (at > floor && is_unprintable(text.ptr[at - 1]))
        at--;
    return at == 0 || loose_break_before(text, at) < at;
}

static void note_field(struct salvage_block *block, struct loose_field field, bool indented) {
    if (span_ieq(field.name, SPAN("content-type"))) {
        block->has_type |= span_find_byte(field.value, 0, '/') != NO_OFFSET;
    } else if (span_ieq(field.name, SPAN("content-transfer-encoding"))) {
        unsigned decoders = salvage_decoders(field.value);
        block->decoders |= decoders;
        block->unknown_encoding |= !decoders && !indented;
    }
}

bool salvage_field(span text, size_t *at, struct loose_field *field) {
    size_t start = *at;
    while (start < text.len && is_unprintable(text.ptr[start]))
        start++;
    if (span_starts(span_from(text, start), SPAN("--")) || !loose_field(text, &start, field))
        return false;
    *at = start;
    return true;
}

/* To a reader that knows only CRLF, other line breaks make no empty line. That matters if more
 * Content- fields come before the one that it does know. */
static bool header_goes_on(span text, size_t empty_line) {
    if (span_starts(span_from(text, loose_break_before(text, empty_line)), SPAN("\r\n\r\n")))
        return false;
    span rest = span_sub(text, empty_line, LONGEST_HEADER_TAIL);
    size_t end = span_find(rest, span_find_byte(rest, 0, '\r'), SPAN("\r\n\r\n"));
    rest = span_sub(rest, 0, end);
    return end != NO_OFFSET && loose_dash_line(rest, 0) == rest.len &&
           span_icontains(rest, SPAN("\r\ncontent-"));
}

static void read_block(span text, struct salvage_block *block) {
    struct loose_field field;
    size_t at = block->start, looks_ahead = MOST_LOOKS_AHEAD;
    for (bool indented = at && ascii_is_wsp(text.ptr[at - 1]);; indented = false) {
        block->header_end = at;
        if (salvage_field(text, &at, &field))
            note_field(block, field, indented);
        else if (at == text.len || span_starts(span_from(text, at), SPAN("--")) ||
                 (!loose_line(text, &at).len &&
                  !(looks_ahead-- && header_goes_on(text, block->header_end))))
            return;
    }
}

bool salvage_find(struct salvage *salvage) {
    span text = salvage->text;
    salvage->floor = salvage->at;
    for (size_t at = salvage->at; (at = span_ifind(text, at, SPAN("content-"))) != NO_OFFSET;
         at++) {
        span window = span_sub(text, 0, at + 1024);
        if (begins_line(text, salvage->floor, at) &&
            loose_colon(window, field_name_end(window, at)) != NO_OFFSET) {
            salvage->at = at;
            return true;
        }
    }
    return false;
}

bool salvage_read(struct salvage *salvage, struct salvage_block *block) {
    *block = (struct salvage_block){.start = salvage->at};
    read_block(salvage->text, block);
    salvage->at = block->header_end;
    return block->decoders || block->unknown_encoding || block->has_type;
}

bool salvage_pass(struct salvage *salvage, size_t body_offset) {
    size_t empty_line = loose_break_before(salvage->text, body_offset);
    if (salvage->at >= empty_line || header_goes_on(salvage->text, empty_line))
        return false;
    salvage->at = empty_line;
    return true;
}
