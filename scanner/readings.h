/* What readers that do not follow the RFCs find in a message. Content that the RFC reading lacks
 * becomes a part, under the entity that it lies in. */
#ifndef MHTSCAN_READINGS_H
#define MHTSCAN_READINGS_H

#include "scanner/scan.h"

/* What the other readings showed of one entity. */
struct entity_readings {
    bool joins_lines;       /* Chromium reads this leaf with every CRLF removed */
    struct scanned scanned; /* by the RFC reading */
    bool disputed;       /* readers may disagree on its structure, or on that of what encloses it */
    bool differs;        /* they found content here that the RFC reading lacks */
    bool markup_differs; /* with other tags or another magic */
    bool known;          /* this leaf's content is on record */
    uint64_t outline;    /* of that content */
};

struct readings;

/* Splits the tree's messages as Chromium does. `file` is all the bytes, with any leading data.
 * NULL without memory. */
struct readings *readings_start(struct scan *scan, const struct mime_tree *tree,
                                const struct region *file, struct arena *arena);
struct entity_readings *readings_of(const struct readings *readings,
                                    const struct mime_entity *entity);
/* Call this once the leaves are decoded. It scans what is new, and for the input itself it says
 * what Chromium shows. */
void readings_finish(struct readings *readings, bool is_input);
/* Leaves that another reading found again go on record only once there is other content to compare
 * with them. Call this after readings_finish if any more is to be scanned. */
void readings_record(struct readings *readings);
/* The salvage reading of bytes that have no MIME tree. */
void readings_salvage_file(struct scan *scan, const struct body *body);

#endif
