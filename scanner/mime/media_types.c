/* Looks a type up in media_types.txt, which is compiled in as it is: sorted lines in lower case,
 * after comments, which sort first. Searching the text itself needs no pointers, so it costs
 * nothing at start-up. */
#include "scanner/mime/parser.h"

static const unsigned char registry[] = {
#embed "media_types.txt"
};

bool media_type_registered(span type) {
    static const span usual[] = {
        SPAN_INIT("text/plain"),        SPAN_INIT("text/html"),
        SPAN_INIT("text/css"),          SPAN_INIT("multipart/mixed"),
        SPAN_INIT("multipart/related"), SPAN_INIT("multipart/alternative"),
        SPAN_INIT("message/rfc822"),    SPAN_INIT("application/octet-stream"),
        SPAN_INIT("image/png"),         SPAN_INIT("image/jpeg"),
        SPAN_INIT("image/gif")};
    if (span_in(type, usual, COUNT_OF(usual)))
        return true;
    span text = span_of(registry, sizeof registry);
    size_t low = 0, high = text.len;
    while (low < high) {
        size_t start = low + span_rfind_byte(span_sub(text, low, (high - low) / 2), '\n') + 1;
        struct line line = line_at(text, start);
        int order = span_compare(type, line.text);
        if (order == 0)
            return true;
        if (order < 0)
            high = start;
        else
            low = line.next;
    }
    return false;
}
