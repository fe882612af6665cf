/* A reader of compound files (MS-CFB). Opening one checks every chain once, so that loops are
 * reported and the streams together are never longer than the file. */
#ifndef MHTSCAN_CONTENT_CONTAINER_COMPOUND_H
#define MHTSCAN_CONTENT_CONTAINER_COMPOUND_H

#include "scanner/content/container/unpack.h"

struct compound_entry {
    /* Entries that the directory's tree does not reach are children of the root. */
    struct compound_entry *parent, *first_child, *next_sibling;
    span name;     /* in UTF-8 */
    span class_id; /* 16 bytes */
    span record;
    size_t offset; /* of the record */
    size_t size;   /* of a stream, as far as its chain is sound */
    bool storage, stream, reachable;
    bool taken; /* for the caller: it has dealt with this entry */
};

/* Sectors of one size, and the table that chains them. */
struct sector_space {
    span bytes, table;
    unsigned shift;
    uint32_t *owners; /* of each sector, from 1 */
    size_t count;
};

struct compound {
    struct unpacker *unpacker;
    struct compound_entry *entries; /* the root is the first */
    size_t count;
    struct sector_space sectors, mini_sectors;
    uint32_t chains;
    struct table by_name;
};

/* False if there is no directory at all. Damage is recorded as a gap. */
bool compound_open(struct unpacker *unpacker, struct compound *file);
/* Ignores ASCII case. NULL if `storage` has no such child, or is NULL itself. */
struct compound_entry *compound_find(const struct compound *file,
                                     const struct compound_entry *storage, span name);
/* The stream, in the file's own bytes or else in `scratch`, which it overwrites. Empty for NULL. */
span compound_read(const struct compound *file, const struct compound_entry *entry,
                   struct buf *scratch);

/* Opens an Outlook message (MS-OXMSG). False if the file is none. */
bool msg_open(struct compound *file);

#endif
