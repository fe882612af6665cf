/* Lists the central directory of a ZIP file (APPNOTE 4.3.12), without unpacking anything. */
#ifndef MHTSCAN_CONTENT_FILE_ZIP_DIRECTORY_H
#define MHTSCAN_CONTENT_FILE_ZIP_DIRECTORY_H

#include "scanner/base/span.h"

struct zip_directory {
    span entries;  /* what is left of them; absent if there is no directory */
    size_t start;  /* where the archive begins: a ZIP file may follow other data */
    bool disputed; /* the end records may lead another program to another directory */
};

struct zip_entry {
    span name;
    span extra; /* its extra fields */
    unsigned flags, method;
    size_t offset; /* of its local header */
    size_t size, packed_size;
};

struct zip_directory zip_directory(span bytes);
bool zip_next(struct zip_directory *directory, struct zip_entry *entry);
/* The data of the next extra field with this id, or an empty span. `extra` moves past it. */
span zip_take_field(span *extra, unsigned id);

#endif
