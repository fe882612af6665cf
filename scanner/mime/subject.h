/* What the files of the RFC reading record their deviations against. */
#ifndef MHTSCAN_MIME_SUBJECT_H
#define MHTSCAN_MIME_SUBJECT_H

#include "scanner/base/tally.h"
#include "scanner/mime/mime.h"

/* Buffers that one step after another uses and leaves. */
struct workspace {
    struct arena arena;
    struct buf fields, params, octets, text;
};

struct subject {
    struct report *report;
    struct mime_entity *entity;
    const struct region *region; /* that offsets count in */
    struct workspace *work;      /* NULL outside mime_parse */
};

static inline struct site site_at(const struct subject *on, size_t offset) {
    return (struct site){on->entity->part, on->region, offset};
}

/* Where a piece of the subject's region starts. */
static inline size_t offset_of(const struct subject *on, span piece) {
    return span_offset(on->region->bytes, piece);
}

#define FAULT(on, name, offset, ...)                                                               \
    DEVIATE((on)->report, CHECK_##name, site_at(on, offset), __VA_ARGS__)
#define FAULT_CLASH(on, name, offset, earlier, ...)                                                \
    DEVIATE_CLASH((on)->report, CHECK_##name, site_at(on, offset), earlier, __VA_ARGS__)

/* For a merged check. The tally's offsets count from `base`. */
#define FAULT_TALLY(on, name, tally, base, ...)                                                    \
    ((tally)->count ? (FAULT(on, name, (base) + (tally)->at[0], __VA_ARGS__),                      \
                       count_later_faults(on, CHECK_##name, tally, base))                          \
                    : (void)0)

static inline void count_later_faults(const struct subject *on, enum check check,
                                      const struct tally *tally, size_t base) {
    size_t placed = size_min(tally->count, TALLY_PLACES);
    for (size_t i = 1; i < placed; i++)
        report_count(on->report, check, site_at(on, base + tally->at[i]),
                     i + 1 < placed ? 1 : tally->count - i);
}

#endif
