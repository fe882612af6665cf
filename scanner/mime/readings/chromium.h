/* How Chromium splits an MHTML file, quirks and all. Only CRLF ends a line, and one fault anywhere
 * makes it refuse the whole file. The tests compare this model with the browser. */
#ifndef MHTSCAN_MIME_READINGS_CHROMIUM_H
#define MHTSCAN_MIME_READINGS_CHROMIUM_H

#include "scanner/mime/mime.h"

struct chromium_part {
    size_t header_offset, body_offset;
    span body;                   /* raw, without the line break before the delimiter */
    enum mime_encoding encoding; /* never ENCODING_UNKNOWN, which it reads as binary */
    span type, charset, location, content_id;
};

struct chromium_reading {
    struct buf parts;  /* struct chromium_part: those found before any fault */
    const char *fault; /* why it refuses the file, or NULL */
    size_t fault_offset;
    bool past_limit; /* of ours, so the rest is not known */
};

/* Finds the parts. It leaves base64 unchecked, since the caller often knows that it is sound.
 * `entities` are those of the RFC reading from the text's own on, which spare it most searching. */
void chromium_split(struct chromium_reading *reading, span text, const struct mime_entity *entities,
                    struct arena *arena);
/* Checks the base64 of one of the reading's parts. At a fault it drops the parts from there on. */
void chromium_check_base64(struct chromium_reading *reading, size_t index);
/* The part that it shows. Without one, the reading gets a fault and this gives NULL. */
const struct chromium_part *chromium_choose_root(struct chromium_reading *reading);

#endif
