/* Lenient decoders that add to a buffer and report nothing. They share their kernels with the
 * strict decoders of the RFC reading. */
#ifndef MHTSCAN_BASE_CODEC_H
#define MHTSCAN_BASE_CODEC_H

#include "scanner/base/buf.h"

enum base64_padding {
    PADDING_RESTARTS, /* "=" ends a group, and decoding goes on with a new one */
    PADDING_SKIPPED,  /* "=" is skipped like any other byte outside the alphabet */
};

enum qp_style {
    QP_RFC,      /* WSP at the end of a line is deleted; a bad escape keeps its "=" */
    QP_CHROMIUM, /* only "=" CRLF is a soft break; a bad escape keeps its three bytes */
    QP_LOOSE,    /* a soft break may have WSP and any line end; other WSP is kept */
    QP_PYTHON,   /* after "=" CR, the rest of the line is dropped; "==" is one "=" */
};

/* The octet that two hex digits at `at` stand for, or -1. */
static inline int hex_pair_value(span text, size_t at) {
    int high = ascii_hex_value(span_at(text, at)), low = ascii_hex_value(span_at(text, at + 1));
    return high < 0 || low < 0 ? -1 : high << 4 | low;
}

void base64_decode(struct buf *out, span text, enum base64_padding padding);
void qp_decode(struct buf *out, span text, enum qp_style style);
/* Leaves a broken escape as it is. */
void percent_decode(struct buf *out, span text);
/* The text itself if it has no escape. */
span percent_decoded(struct arena *arena, span text);

#endif
