/* An input that "From " lines may or may not cut into messages: its bytes cannot tell. */
#ifndef MHTSCAN_MAILBOX_H
#define MHTSCAN_MAILBOX_H

#include "scanner/scan.h"

/* Whether a program that takes the input for one message may show what none of its messages does.
 * If that is only the rest of the first one's last body, `scan->later_messages` is set. */
bool mailbox_prepare_across(struct scan *scan, const struct region *input);

#endif
