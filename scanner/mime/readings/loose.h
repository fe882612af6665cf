/* Fields as the most forgiving reader takes them. */
#ifndef MHTSCAN_MIME_READINGS_LOOSE_H
#define MHTSCAN_MIME_READINGS_LOOSE_H

#include "scanner/base/loose_line.h"

struct loose_field {
    span name;
    span value; /* with any folds */
};

/* The offset of the colon that makes what ends at `name_end` a name, or NO_OFFSET. */
size_t loose_colon(span text, size_t name_end);
/* Reads the field at `*at` and moves past it. False, with `*at` unmoved, if that line is none. */
bool loose_field(span text, size_t *at, struct loose_field *field);
/* Whether a Content-Type or Content-Transfer-Encoding field stands anywhere, even inside a line. */
bool loose_has_type_or_encoding(span text);

#endif
