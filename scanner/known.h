/* The record of content that has been scanned, so that equal content is analysed once. */
#ifndef MHTSCAN_KNOWN_H
#define MHTSCAN_KNOWN_H

#include "scanner/scan.h"

/* Whether the content, or any type, charset or name that is claimed for it, is new. */
bool known_add(struct scan *scan, span bytes, const struct claims *claims);
/* The same for the decoded body of a multipart. It is only searched for parts, so it must not stand
 * in for a leaf with the same bytes. */
bool known_add_multipart(struct scan *scan, span bytes);
/* The same for content that is read with its lines joined, where the kind of each break counts. */
bool known_add_joined(struct scan *scan, span bytes, const struct claims *claims);

#endif
