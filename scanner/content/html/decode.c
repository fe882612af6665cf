/* Character references (HTML §13.2.5.72 to §13.2.5.80), and what the standard's input stream does
 * to line ends. */
#include "scanner/content/html/tokenizer.h"

#include "scanner/base/simd.h"

#include <stdlib.h>

enum { LONGEST_NAME = 32, LONGEST_LEGACY_NAME = 6, REPLACEMENT = 0xfffd };

/* Sorted by name. It holds no pointer, so that loading it costs nothing. */
static const struct entity {
    char name[LONGEST_NAME + 1];
    char value[7];
} entities[] = {
#include "html_entities.inc"
};

/* References to the C1 controls mean what those bytes do in Windows-1252. */
static const uint16_t c1_meanings[32] = {
    0x20ac, 0x0081, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
    0x2039, 0x0152, 0x008d, 0x017d, 0x008f, 0x0090, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
    0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0x009d, 0x017e, 0x0178,
};

static int compare_entity(const void *key, const void *entry) {
    return strcmp(key, ((const struct entity *)entry)->name);
}

static bool add_entity(struct buf *out, span name) {
    char key[LONGEST_NAME + 1] = {0};
    memcpy(key, name.ptr, name.len);
    const struct entity *entity =
        bsearch(key, entities, COUNT_OF(entities), sizeof *entities, compare_entity);
    if (entity)
        buf_add(out, span_cstr(entity->value));
    return entity;
}

/* These two take what follows the "&", and return how much of it was a reference. */
static size_t add_named(struct buf *out, span rest, bool in_attribute) {
    if (span_starts(rest, SPAN("amp;"))) {
        buf_add_byte(out, '&');
        return 4;
    }
    size_t len = 0;
    while (len < LONGEST_NAME - 1 && ascii_is_alnum(span_at(rest, len)))
        len++;
    if (span_at(rest, len) == ';' && add_entity(out, span_sub(rest, 0, len + 1)))
        return len + 1;
    for (len = size_min(len, LONGEST_LEGACY_NAME); len >= 2; len--) {
        unsigned char next = span_at(rest, len);
        if (in_attribute && (next == '=' || ascii_is_alnum(next)))
            return 0;
        if (add_entity(out, span_sub(rest, 0, len)))
            return len;
    }
    return 0;
}

static size_t add_numeric(struct buf *out, span rest) {
    bool hex = ascii_lower(span_at(rest, 1)) == 'x';
    size_t first = hex ? 2 : 1, at = first, value = 0;
    int radix = hex ? 16 : 10;
    for (int digit; (digit = ascii_hex_value(span_at(rest, at))) >= 0 && digit < radix; at++)
        value = size_min(value * (size_t)radix + (size_t)digit, 0x110000);
    if (at == first)
        return 0;
    if (value >= 0x80 && value < 0xa0)
        value = c1_meanings[value - 0x80];
    buf_add_code_point(out, value ? (uint32_t)value : REPLACEMENT);
    return at + (span_at(rest, at) == ';');
}

void html_decode(struct buf *out, span raw, unsigned how) {
    unsigned char ampersand = how & DECODE_REFERENCES ? '&' : '\r';
    unsigned char nul = how & DECODE_NUL ? '\0' : '\r';
    for (size_t at = 0; at < raw.len;) {
        size_t stop = span_skip_to(raw, at, '\r', '\r', ampersand, nul);
        buf_add(out, span_between(raw, at, stop));
        if (stop == raw.len)
            return;
        span rest = span_from(raw, stop + 1);
        size_t used = 0;
        if (raw.ptr[stop] == '\r') {
            buf_add_byte(out, '\n');
            used = span_at(rest, 0) == '\n';
        } else if (raw.ptr[stop] == '\0') {
            buf_add_code_point(out, REPLACEMENT);
        } else {
            if (span_at(rest, 0) == '#')
                used = add_numeric(out, rest);
            else if (!(how & DECODE_NUMERIC_ONLY))
                used = add_named(out, rest, how & DECODE_IN_ATTRIBUTE);
            if (!used)
                buf_add_byte(out, '&');
        }
        at = stop + 1 + used;
    }
}
