#include "scanner/base/region.h"

struct place region_place(const struct region *region, size_t offset) {
    size_t decoded_offset = NO_OFFSET;
    for (; region && region->outer; region = region->outer) {
        if (region->kind == REGION_DECODED && decoded_offset == NO_OFFSET)
            decoded_offset = offset;
        if (region->kind != REGION_SLICE)
            offset = region->map ? region->map(region->map_data, offset) : 0;
        offset = size_add(offset, region->outer_offset);
    }
    return (struct place){region ? size_min(offset, region->bytes.len) : offset, decoded_offset};
}
