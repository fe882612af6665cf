#include "scanner/mime/readings/loose.h"

#include "scanner/mime/lexer.h"

bool loose_field(span text, size_t *at, struct loose_field *field) {
    size_t end = field_name_end(text, *at);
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
