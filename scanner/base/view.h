/* Making a region that is another spelling of its source, with offsets that lead back to it. */
#ifndef MHTSCAN_BASE_VIEW_H
#define MHTSCAN_BASE_VIEW_H

#include "scanner/base/buf.h"
#include "scanner/base/region.h"

/* From here on, each character takes `view_step` bytes in the view and `source_step` outside. */
struct stride {
    size_t view, source;
    uint32_t view_step, source_step;
};

void view_note(struct buf *strides, struct stride stride);
bool view_finish(struct region *view, const struct region *source, const struct buf *text,
                 const struct buf *strides);
/* The source with every `unwanted` left out. */
bool view_without(struct arena *arena, const struct region *source, span unwanted,
                  struct region *view);
/* The source as the Encoding Standard reads ISO-2022-JP, with U+FFFD for each stretch that is not
 * ASCII. ICU recovers from faults in other ways, so the two differ unless the source is regular. */
bool view_of_iso2022(struct arena *arena, const struct region *source, struct region *view);
bool iso2022_is_regular(span bytes);

#endif
