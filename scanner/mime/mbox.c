#include "scanner/mime/mbox.h"

#include "scanner/base/charset.h"
#include "scanner/mime/readings/loose.h"

enum { LONGEST_SEPARATOR = 1000 };

static bool has_time_of_day(span line) {
    for (size_t at = 1; (at = span_find_byte(line, at, ':')) != NO_OFFSET; at++)
        if (ascii_is_digit(line.ptr[at - 1]) && ascii_is_digit(span_at(line, at + 1)))
            return true;
    return false;
}

bool mbox_starts(span bytes) {
    size_t at;
    charset_from_bom(bytes, &at);
    span head = span_sub(bytes, at, 2 * LONGEST_SEPARATOR);
    struct loose_field field;
    at = 0;
    if (!span_starts(head, SPAN("From ")) || loose_field(head, &at, &field))
        return false;
    loose_line(head, &at);
    return loose_field(head, &at, &field);
}

static bool is_separator(span mailbox, size_t start) {
    span before = span_sub(mailbox, 0, start), rest = span_from(mailbox, start);
    if (!mbox_starts(rest))
        return false;
    size_t at = 0;
    span sender = span_trim(span_from(loose_line(rest, &at), sizeof "From"));
    bool after_empty_line = span_ends(before, SPAN("\n\n")) || span_ends(before, SPAN("\n\r\n"));
    bool is_prose =
        span_find_byte(sender, 0, ' ') != NO_OFFSET && span_find_byte(sender, 0, '@') == NO_OFFSET;
    return has_time_of_day(sender) || span_eq(span_cut(&sender, ' '), SPAN("-")) ||
           (after_empty_line && !is_prose);
}

static size_t next_separator(span mailbox, size_t from) {
    for (size_t at = from; (at = span_find(mailbox, at, SPAN("\nFrom "))) != NO_OFFSET;)
        if (is_separator(mailbox, ++at))
            return at;
    return mailbox.len;
}

/* A program that opens the file as one message reads its multipart to the close delimiter. A
 * separator on the way must not cut a part in two, so this gives the last of its delimiters. */
static size_t end_of_first_multipart(span mailbox, size_t separator) {
    span message = span_sub(mailbox, 0, separator);
    size_t at = loose_dash_line(message, 0), first = at;
    span delimiter = span_trim(loose_line(message, &at)), boundary = span_from(delimiter, 2);
    if (!boundary.len || span_find(message, 0, boundary) >= first)
        return first;
    for (size_t next; (next = span_find(mailbox, at, boundary)) != NO_OFFSET; first = next) {
        /* Anywhere else, it is the parameter of a later message with the same boundary. */
        if (!span_ends(span_sub(mailbox, 0, next), SPAN("\n--")))
            break;
        at = next + boundary.len;
        if (span_starts(span_from(mailbox, at), SPAN("--")))
            return next;
    }
    return first;
}

size_t mbox_next(span mailbox, size_t from) {
    size_t separator = next_separator(mailbox, from);
    size_t end =
        from == 0 && separator < mailbox.len ? end_of_first_multipart(mailbox, separator) : 0;
    return end > separator ? next_separator(mailbox, end) : separator;
}
