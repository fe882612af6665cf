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

#endif
