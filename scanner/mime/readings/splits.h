/* The constructs on which readers split. Only these start another reading. */
#ifndef MHTSCAN_MIME_READINGS_SPLITS_H
#define MHTSCAN_MIME_READINGS_SPLITS_H

#include "scanner/mime/mime.h"

/* Whether readers may disagree on where this entity, or its children, begin and end. */
bool splits_on_structure(const struct mime_entity *entity);
/* Whether they may decode this leaf differently. Ask after decoding it. */
bool splits_on_content(const struct mime_entity *leaf);

enum boundary_spelling {
    BOUNDARY_PLAIN,
    BOUNDARY_BROKEN,     /* by a fold or an unquoted blank, as ordinary writers do */
    BOUNDARY_TWO_VALUES, /* empty, or with an encoded word, a comment, an escape or outer blanks */
};

enum boundary_spelling boundary_spelling(const struct mime_entity *entity);
/* The offset of a NUL or a lone CR in the entity's header, or NO_OFFSET. */
size_t header_control_byte(const struct mime_entity *entity);
/* Whether readers may differ on its type, name or charset. */
bool splits_on_labels(const struct mime_entity *entity);

#endif
