/* The constructs on which readers split. Only these start another reading. */
#ifndef MHTSCAN_MIME_READINGS_SPLITS_H
#define MHTSCAN_MIME_READINGS_SPLITS_H

#include "scanner/mime/mime.h"

/* Whether readers may disagree on where this entity, or its children, begin and end. */
bool splits_on_structure(const struct mime_entity *entity, struct arena *scratch);
/* Whether they may decode this leaf differently. Ask after decoding it. */
bool splits_on_content(const struct mime_entity *leaf);
/* Whether the multipart's boundary is written so that it has two values. */
bool boundary_has_two_values(const struct mime_entity *entity, struct arena *scratch);
/* The offset of a NUL or a lone CR in the entity's header, or NO_OFFSET. */
size_t header_control_byte(const struct mime_entity *entity);

#endif
