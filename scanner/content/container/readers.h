/* The readers that container_analyse chooses from. Each reads the analysis's bytes. */
#ifndef MHTSCAN_CONTENT_CONTAINER_READERS_H
#define MHTSCAN_CONTENT_CONTAINER_READERS_H

#include "scanner/content/container/unpack.h"
#include "scanner/content/file/format.h"

void zip_open(struct unpacker *unpacker);
void gzip_open(struct unpacker *unpacker);
/* An archive or a compressed stream that libarchive reads. */
void libarchive_open(struct unpacker *unpacker, enum file_format format);
/* Whether another program may take the `headers` of one tar member for another kind of file than
 * `name`, or for other data. */
bool tar_headers_disagree(span headers, span name);
void tnef_open(struct unpacker *unpacker);
void smime_open(struct unpacker *unpacker);
/* Files that are encoded or encrypted inside plain text. */
void text_attachments_open(const struct analysis *analysis);

/* One member of a ZIP file, as libarchive reads it from its local header. */
struct zip_member {
    struct buf content;
    span name;   /* in UTF-8; absent if the header is damaged */
    size_t used; /* bytes of input */
    bool whole;
};

struct zip_member libarchive_zip_member(struct unpacker *unpacker, size_t offset);
/* A name from an archive in UTF-8. What is not UTF-8 already is in the code page of DOS. */
span member_name(struct arena *arena, span name);
/* The name that unpacking the part as a compressed stream gives: "a.tar" for "a.tgz". */
span unpacked_name(const struct analysis *analysis);

#endif
