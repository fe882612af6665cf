#include "scanner/base/loose_line.h"

#include "scanner/base/lanes.h"

LANES_INLINE lane_mask is_break(lanes bytes, lanes) {
    return (bytes == '\r') | (bytes == '\n');
}

span loose_line(span text, size_t *at) {
    size_t start = size_min(*at, text.len), end = lanes_find(text, start, is_break);
    *at = end + (end < text.len) + (span_le16(text, end) == ('\r' | '\n' << 8));
    return (span){start ? text.ptr + start : text.ptr, end - start};
}

size_t loose_line_start(span text, size_t floor, size_t at) {
    return at > floor ? lanes_find_back(span_sub(text, 0, at), floor, is_break) : at;
}

size_t loose_break_before(span text, size_t at) {
    if (at >= 2 && span_at(text, at - 2) == '\r' && span_at(text, at - 1) == '\n')
        return at - 2;
    return at && ascii_is_break(span_at(text, at - 1)) ? at - 1 : at;
}

span loose_cut_line(span *rest) {
    size_t next = 0;
    span line = loose_line(*rest, &next);
    *rest = span_from(*rest, next);
    return line;
}

size_t loose_find_line(span text, size_t from, span opening) {
    for (size_t at = from; (at = span_skip_to_likeness(text, at, opening)) < text.len; at++)
        if ((!at || ascii_is_break(text.ptr[at - 1])) && span_starts(span_from(text, at), opening))
            return at;
    return NO_OFFSET;
}
