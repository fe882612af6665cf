/* Splitting a mailbox (RFC 4155). A message keeps its "From " line, and ">From " stays as stored.
 */
#ifndef MHTSCAN_MIME_MBOX_H
#define MHTSCAN_MIME_MBOX_H

#include "scanner/base/span.h"

/* Whether `bytes` begin with a separator line and a header field. */
bool mbox_starts(span bytes);
/* Where the message after the one at `from` starts, or `mailbox.len`. A separator is a "From " line
 * that a field follows, and that has a time of day or looks like one and has an empty line before
 * it. */
size_t mbox_next(span mailbox, size_t from);

#endif
