/* Lines and headers as Chromium reads them. */
#ifndef MHTSCAN_MIME_READINGS_CHROMIUM_HEADER_H
#define MHTSCAN_MIME_READINGS_CHROMIUM_HEADER_H

#include "scanner/mime/readings/chromium.h"

struct chromium_header {
    struct chromium_part part;
    span boundary; /* absent unless the parameter could be read */
};

/* Whether a line that began at or after `floor` ends with a CRLF at `at`. */
bool chromium_line_ends(span text, size_t floor, size_t at);
/* Moves `*at` to the body. */
struct chromium_header chromium_read_header(span text, size_t *at, struct arena *arena);

#endif
