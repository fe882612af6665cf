#include "scanner/mime/readings/loose.h"

#include "scanner/mime/lexer.h"

size_t loose_colon(span text, size_t name_end) {
    size_t at = name_end;
    for (; at < text.len && text.ptr[at] <= ' '; at++) {
        if (text.ptr[at] == '\n' && !ascii_is_wsp(span_at(text, at + 1)))
            break;
    }
    return span_at(text, at) == ':' ? at : NO_OFFSET;
}

bool loose_field(span text, size_t *at, struct loose_field *field) {
    size_t end = field_name_end(text, *at), colon = end > *at ? loose_colon(text, end) : NO_OFFSET;
    field->name = span_between(text, *at, end);
    if (colon == NO_OFFSET)
        return false;
    size_t value_start = *at = colon + 1;
    do {
        end = *at;
        end += loose_line(text, at).len;
    } while (ascii_is_wsp(span_at(text, *at)));
    field->value = span_between(text, value_start, end);
    return true;
}

bool loose_has_type_or_encoding(span text) {
    const span prefix = SPAN_INIT("content-"), type = SPAN_INIT("type"),
               encoding = SPAN_INIT("transfer-encoding");
    for (size_t at = 0; (at = span_ifind(text, at, prefix)) != NO_OFFSET;) {
        span rest = span_from(text, at += prefix.len);
        size_t end = span_istarts(rest, type)       ? type.len
                     : span_istarts(rest, encoding) ? encoding.len
                                                    : 0;
        if (end && loose_colon(rest, end) != NO_OFFSET)
            return true;
    }
    return false;
}
