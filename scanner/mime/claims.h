/* Everything that a part is said to be. Readers choose differently among repeated fields and
 * parameters, so the scan keeps them all. */
#ifndef MHTSCAN_MIME_CLAIMS_H
#define MHTSCAN_MIME_CLAIMS_H

#include "scanner/mime/mime.h"

/* Lists of spans, with what the RFC reading takes first. */
struct claims {
    struct buf types; /* in lower case */
    struct buf charsets;
    struct buf names; /* in UTF-8 */
};

static inline struct claims claims_on(struct arena *arena) {
    size_t room = 4 * sizeof(span);
    return (struct claims){buf_with_room(arena, room), buf_with_room(arena, room),
                           buf_with_room(arena, room)};
}

static inline span claims_first(const struct buf *list) {
    return list->len ? BUF_ITEMS(list, const span)[0] : NO_SPAN;
}

/* Skips an empty value. */
void claims_add(struct buf *list, span value);
void claims_add_entity(struct claims *claims, const struct mime_entity *entity);
/* Adds what a Content-Type or Content-Disposition field says, and ignores any other. */
void claims_add_field(struct claims *claims, span name, span value);

#endif
