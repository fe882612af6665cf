/* The checks on a leaf's charset and decoded text (RFC 2046 §4.1). */
#ifndef MHTSCAN_CONFORMANCE_TEXT_H
#define MHTSCAN_CONFORMANCE_TEXT_H

#include "scanner/mime/mime.h"

void check_text(struct report *report, const struct mime_entity *leaf,
                const struct region *decoded);

#endif
