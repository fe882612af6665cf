/* Steps through an equation in MTEF 2 or 3. Equation Editor copies font names and the partitions
 * of a matrix into buffers of fixed size, so a record that is too long for them is not sound. */
#include "scanner/content/office/office.h"

enum record {
    END,
    LINE,
    CHARACTER,
    TEMPLATE,
    PILE,
    MATRIX,
    EMBELLISHMENT,
    RULER,
    FONT,
    SIZE,
    LAST_RECORD = 14
};
enum {
    OLE_HEADER_SIZE = 28,
    MTEF_HEADER_SIZE = 5,
    NUDGED = 0x80,
    LINE_SPACING = 0x40,
    EMBELLISHED = 0x20,
    EMPTY_LINE = 0x10,
    LONGEST_FONT_NAME = 31,
    MOST_ROWS = 31
};

static size_t partition_size(unsigned count) {
    return ((count + 1) * 2 + 7) / 8;
}

/* The size of what follows the tag and any nudge, or NO_OFFSET if it is out of bounds. */
static size_t record_size(unsigned tag, span data, unsigned version) {
    switch (tag & 0x0F) {
    case LINE:
        return tag & LINE_SPACING ? 2 : 0;
    case CHARACTER:
        return version < 3 ? 2 : 3;
    case TEMPLATE:
        return 3;
    case PILE:
        return 2;
    case MATRIX:
        if (span_at(data, 3) > MOST_ROWS || span_at(data, 4) > MOST_ROWS)
            return NO_OFFSET;
        return 5 + partition_size(span_at(data, 3)) + partition_size(span_at(data, 4));
    case EMBELLISHMENT:
        return 1;
    case RULER:
        return 1 + 3U * span_at(data, 0);
    case FONT:
        return size_add(span_find_byte(span_sub(data, 0, 3 + LONGEST_FONT_NAME), 2, '\0'), 1);
    case SIZE:
        return span_at(data, 0) == 100 ? 4 : span_at(data, 0) == 101 ? 3 : 2;
    default:
        return (tag & 0x0F) > LAST_RECORD ? NO_OFFSET : 0;
    }
}

/* Whether a list of records follows, which an END record closes. */
static bool opens_list(unsigned tag) {
    unsigned type = tag & 0x0F;
    return (type == LINE && !(tag & EMPTY_LINE)) || (type == CHARACTER && tag & EMBELLISHED) ||
           (type >= TEMPLATE && type <= MATRIX);
}

bool equation_is_sound(span stream) {
    unsigned version = span_at(stream, OLE_HEADER_SIZE);
    if (span_le16(stream, 0) != OLE_HEADER_SIZE || version < 2 || version > 3)
        return false;
    span rest = span_from(stream, OLE_HEADER_SIZE + MTEF_HEADER_SIZE);
    /* What follows the last END is padding, and can be anything. */
    for (size_t depth = 1; depth && rest.len;) {
        unsigned tag = rest.ptr[0], type = tag & 0x0F;
        size_t nudge = tag & NUDGED && type >= LINE && type <= EMBELLISHMENT ? 2 : 0;
        nudge += nudge && span_le16(rest, 1) == 0x8080 ? 4 : 0;
        rest = span_from(rest, 1 + nudge);
        size_t size = record_size(tag, rest, version);
        if (size > rest.len)
            return false;
        rest = span_from(rest, size);
        depth = depth + opens_list(tag) - (type == END);
    }
    return true;
}
