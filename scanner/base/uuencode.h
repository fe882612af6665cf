/* uuencode. Decoders differ on a stray line amid the data: some pass over it, and some decode it.
 */
#ifndef MHTSCAN_BASE_UUENCODE_H
#define MHTSCAN_BASE_UUENCODE_H

#include "scanner/base/buf.h"

struct uu_extent {
    size_t length; /* to the end of the last line that belongs to the data */
    size_t seen;   /* to the end of the last line that was looked at */
    bool closed;   /* by an "end" line */
};

enum uu_strays { STRAYS_SKIPPED, STRAYS_DECODED };

/* Decodes the lines that follow a "begin" line, up to "end" or the next such line. */
struct uu_extent uu_decode(struct buf *out, span text);
/* For a body that is labelled as uuencoded, with or without a "begin" line. */
void uu_decode_body(struct buf *out, span body, enum uu_strays strays);
/* Whether the line could be data. Encoders add a checksum, and transport drops trailing spaces. */
bool uu_is_line(span line);

#endif
