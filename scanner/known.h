/* The record of content that has been scanned, so that equal content is analysed once. */
#ifndef MHTSCAN_KNOWN_H
#define MHTSCAN_KNOWN_H

#include "scanner/scan.h"

/* Whether the content, or any type, charset or name that is claimed for it, is new. */
bool known_add(struct scan *scan, span bytes, const struct claims *claims);
/* The same for content that is read with its lines joined, where the kind of each break counts. */
bool known_add_joined(struct scan *scan, span bytes, const struct claims *claims);

#endif
