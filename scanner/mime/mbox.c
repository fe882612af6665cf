#include "scanner/mime/mbox.h"

#include "scanner/mime/readings/loose.h"

enum { LONGEST_SEPARATOR = 1000 };

static bool has_time_of_day(span line) {
    for (size_t at = 1; (at = span_find_byte(line, at, ':')) != NO_OFFSET; at++)
        if (ascii_is_digit(line.ptr[at - 1]) && ascii_is_digit(span_at(line, at + 1)))
            return true;
    return false;
}

bool mbox_starts(span bytes) {
    span head = span_sub(bytes, 0, 2 * LONGEST_SEPARATOR);
    size_t at = 0;
    struct loose_field field;
    if (!span_starts(head, SPAN("From ")) || loose_field(head, &at, &field))
        return false;
    loose_line(head, &at);
    return loose_field(head, &at, &field);
}

size_t mbox_next(span mailbox, size_t from) {
    for (size_t at = from; (at = span_find(mailbox, at, SPAN("\nFrom "))) != NO_OFFSET;) {
        size_t start = ++at, end = start;
        span before = span_sub(mailbox, 0, start);
        bool after_empty_line =
            span_ends(before, SPAN("\n\n")) || span_ends(before, SPAN("\n\r\n"));
        bool by_mozilla = span_starts(span_from(mailbox, start), SPAN("From - "));
        if (mbox_starts(span_from(mailbox, start)) &&
            (after_empty_line || by_mozilla || has_time_of_day(loose_line(mailbox, &end))))
            return start;
    }
    return mailbox.len;
}
