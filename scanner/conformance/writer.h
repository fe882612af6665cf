/* Names the program that wrote a file, from the table in writers.def. */
#ifndef MHTSCAN_CONFORMANCE_WRITER_H
#define MHTSCAN_CONFORMANCE_WRITER_H

#include "scanner/mime/mime.h"

struct writer {
    span name;
    bool has_clock; /* its boundary ends in the time of saving */
    span usual;     /* ids, with spaces between them */
};

/* Any of these may be NULL. */
struct authorship {
    const struct writer *claimed, *habitual;
    bool lacks_habits; /* the claimed writer has known habits, and the file shows none of them */
};

/* `sender` is the text of From, and `location` and `markup` are the page's. Any may be absent. */
struct authorship writer_identify(struct arena *scratch, const struct mime_entity *top, span sender,
                                  span location, span markup);
bool writer_usually(const struct writer *writer, enum check check);

#endif
