/* The salvage reading. It ignores the file type, the top header and all declared boundaries, takes
 * each run of Content- fields as the header of a part, and offers every body that a lenient reader
 * could take to follow it. */
#ifndef MHTSCAN_MIME_READINGS_SALVAGE_H
#define MHTSCAN_MIME_READINGS_SALVAGE_H

#include "scanner/mime/claims.h"
#include "scanner/mime/readings/loose.h"

enum decoder {
    DECODER_NONE,
    DECODER_BASE64,
    DECODER_BASE64_UNPADDED, /* skips "=" instead of starting afresh after it */
    DECODER_QP_CHROMIUM,
    DECODER_QP_LOOSE,
    DECODER_QP_PYTHON,
    DECODER_UUENCODE,
    DECODER_UUENCODE_STRAYS, /* decodes the lines that are no data too */
    DECODERS,
};

/* A body that some reading finds. */
struct candidate {
    enum reading reading;
    size_t header_offset, body_offset;
    span body; /* raw */
    enum decoder decoder;
    const struct claims *claims;
    span location, content_id;
    bool joins_lines; /* the reader removes every CRLF */
    bool runs_on;     /* past what may well be a delimiter */
};

struct salvage_block {
    size_t start;      /* of the first Content- field */
    size_t header_end; /* of the empty or dash line that ends the run */
    unsigned decoders; /* 1 << decoder, for each encoding that its fields name */
    bool unknown_encoding;

    bool has_type;
};

struct salvage {
    span text;
    size_t at;
    size_t *work_left; /* bytes that bodies may still cover; what keeps the reading linear */
    bool exhausted;
    size_t floor;        /* where the header before the current one ended */
    size_t long_run_end; /* of the last body that ran on */
    uint64_t long_run_kind;
    void (*offer)(void *context, const struct candidate *candidate);
    void *context;
};

/* Like loose_field, but passes over unprintable bytes before the name. */
bool salvage_field(span text, size_t *at, struct loose_field *field);
/* Moves to the next Content- field at or after `salvage->at`. */
bool salvage_find(struct salvage *salvage);
/* Reads the header that starts there and moves past it. False if it has no type and no encoding. */
bool salvage_read(struct salvage *salvage, struct salvage_block *block);
/* Moves past that header unread, if it ends for every reader where the body at this offset starts.
 */
bool salvage_pass(struct salvage *salvage, size_t body_offset);
/* Offers the block's bodies, none of which goes past `limit`. */
void salvage_offer(struct salvage *salvage, const struct salvage_block *block, size_t limit,
                   struct arena *scratch);
/* The decoders that a Content-Transfer-Encoding value may call for. 0 if it names none. */
unsigned salvage_decoders(span value);
/* The decoded bytes, in `scratch` or in the body itself. */
span candidate_decode(const struct candidate *candidate, struct arena *scratch);

#endif
