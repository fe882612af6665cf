/* Opens formats that hold other files, in memory, and passes each on as a child. What cannot be
 * opened is recorded as a gap. */
#ifndef MHTSCAN_CONTENT_CONTAINER_H
#define MHTSCAN_CONTENT_CONTAINER_H

#include "scanner/content/sniff.h"

/* Called for every part of a scan, since some containers show only in their declared type, in
 * their parent or inside text. True if the part's content is now all in its children. */
bool container_analyse(const struct analysis *analysis, struct content_type detected);
/* Whether a line of the text opens as uuencode, yEnc or BinHex does. */
bool text_may_hold_attachment(span text);

#endif
