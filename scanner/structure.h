/* Facts about how MIME was read: deviations, rival fields, and bytes that no viewer shows. */
#ifndef MHTSCAN_STRUCTURE_H
#define MHTSCAN_STRUCTURE_H

#include "scanner/readings.h"

void structure_emit(struct scan *scan, const struct mime_entity *entity,
                    const struct entity_readings *readings);
/* Shows bytes that are no part of their own to the rules on `content`. */
void structure_emit_content(struct scan *scan, struct part *part, const struct region *region);
/* For a file of another format that holds a message at `offset`. */
void structure_emit_polyglot(struct scan *scan, const struct body *body, size_t offset,
                             bool office_markup);
struct fact_filler structure_describe_filler(span bytes, const char *place);

#endif
