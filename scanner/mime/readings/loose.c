#include "scanner/mime/readings/loose.h"

#include "scanner/base/lanes.h"

static bool is_break(unsigned char c) {
    return c == '\r' || c == '\n';
}

span loose_line(span text, size_t *at) {
    size_t start = *at, end = span_skip_to(text, start, '\r', '\n', '\n', '\n');
    bool crlf = span_at(text, end) == '\r' && span_at(text, end + 1) == '\n';
    *at = size_min(end + 1 + crlf, text.len);
    return span_between(text, start, end);
}

size_t loose_line_start(span text, size_t floor, size_t at) {
    while (at > floor && !is_break(span_at(text, at - 1)))
        at--;
    return at;
}

size_t loose_break_before(span text, size_t at) {
    if (at >= 2 && span_at(text, at - 2) == '\r' && span_at(text, at - 1) == '\n')
        return at - 2;
    return at && is_break(span_at(text, at - 1)) ? at - 1 : at;
}

LANES_INLINE lane_mask ends_name(lanes bytes, lanes next) {
    (void)next;
    return ~lanes_between(bytes, '!', '~') | (bytes == ':');
}

bool loose_field(span text, size_t *at, struct loose_field *field) {
    size_t end = size_max(*at, lanes_find(text, *at, ends_name));
    field->name = span_between(text, *at, end);
    while (end < text.len && (ascii_is_wsp(text.ptr[end]) || text.ptr[end] == 0))
        end++;
    if (!field->name.len || span_at(text, end) != ':')
        return false;
    size_t value_start = *at = end + 1;
    do {
        end = *at;
        end += loose_line(text, at).len;
    } while (ascii_is_wsp(span_at(text, *at)));
    field->value = span_between(text, value_start, end);
    return true;
}

size_t loose_dash_line(span text, size_t from) {
    for (size_t at = from; (at = span_skip_to_pair(text, at, '-', 1, '-')) < text.len; at++)
        if (text.ptr[at] == '-' && text.ptr[at + 1] == '-' && (!at || is_break(text.ptr[at - 1])))
            return at;
    return text.len;
}
