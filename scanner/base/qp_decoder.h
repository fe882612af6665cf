/* What the plain and the vector forms of the quoted-printable decoder share. */
#ifndef MHTSCAN_BASE_QP_DECODER_H
#define MHTSCAN_BASE_QP_DECODER_H

#include "scanner/base/transfer.h"

enum { QP_BLOCK = 64 };

struct qp_decoder {
    span text;
    enum qp_style style;
    size_t at;
    unsigned char *out;
    uint64_t *marks; /* of the offset map, or NULL */
    struct qp_faults *faults;
    size_t literal_until;    /* bytes before this are known to stand for themselves */
    size_t escaped_cr;       /* the latest "=0D" while it may yet be half of a CRLF, or NO_OFFSET */
    size_t after_escaped_cr; /* where an "=0A" would complete an escaped CRLF */
};

#if HAVE_AVX2
/* Decodes whole blocks, from the one that holds `decoder->at`, while they are regular. Gives the
 * start of the first that is not. It may write a block's length past its output. */
size_t qp_decode_blocks(struct qp_decoder *decoder, bool wide);
#endif

#endif
