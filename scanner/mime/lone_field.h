#ifndef MHTSCAN_MIME_LONE_FIELD_H
#define MHTSCAN_MIME_LONE_FIELD_H

#include "scanner/mime/mime.h"

/* An entity with only what a Content-Type or Content-Disposition field declares. Any line break in
 * the value is a fold, and nothing is recorded. NULL without memory. */
const struct mime_entity *mime_parse_lone_field(struct arena *arena, span name, span value);

#endif
