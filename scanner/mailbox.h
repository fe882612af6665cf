/* An input that "From " lines may or may not cut into messages: its bytes cannot tell. */
#ifndef MHTSCAN_MAILBOX_H
#define MHTSCAN_MAILBOX_H

#include "scanner/scan.h"

/* What a program that takes the input for one message may show, and no message of it does. */
enum spanning {
    SPANS_NOTHING,
    SPANS_BODY,  /* the first message's last body goes on to the end */
    SPANS_PARTS, /* a multipart has further parts, or there is no cut: it is one message */
};

enum spanning mailbox_spanning(struct scan *scan, const struct region *input);
/* For any but SPANS_PARTS: scans what the options ask for, as children of the input's part. */
void mailbox_scan(struct scan *scan, const struct body *input, enum spanning spanning);
/* Scans each message of an mbox as a child of `parent`. */
void mailbox_scan_messages(struct scan *scan, struct part *parent, const struct region *region);

#endif
