#include "scanner/base/region.h"

struct place region_place(const struct region *region, size_t offset) {
    size_t decoded_offset = NO_OFFSET;
    for (; region && region->outer; region = region->outer) {
        if (region->kind == REGION_DECODED && decoded_offset == NO_OFFSET)
            decoded_offset = offset;
        offset = region_outer_offset(region, offset);
    }
    return (struct place){region ? size_min(offset, region->bytes.len) : offset, decoded_offset};
}
