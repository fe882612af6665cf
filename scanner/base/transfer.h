/* The base64 and quoted-printable decoders in full: besides the bytes, they give what was wrong
 * with the text and the way back to it. codec.h has the short forms. */
#ifndef MHTSCAN_BASE_TRANSFER_H
#define MHTSCAN_BASE_TRANSFER_H

#include "scanner/base/codec.h"
#include "scanner/base/offset_map.h"
#include "scanner/base/simd.h"
#include "scanner/base/tally.h"

struct transfer {
    span text;
    struct buf *out;
    struct offset_map *map; /* zeroed, to be filled in from `map_arena`; may be NULL */
    struct arena *map_arena;
    enum vectors vectors;
};

struct base64_faults {
    struct tally bad_char, bad_padding, data_after_padding, pad_bits;
    size_t cut_group, cut_length; /* a last group without padding; its length is 0 if none */
    size_t octets_before_padding; /* decoded before the first data after padding */
    bool has_blanks;              /* WSP or a bare CR, which are no faults of the encoding */
};

struct qp_faults {
    struct tally lowercase_hex, bad_escape, illegal_octet, trailing_wsp;
    /* Faults for some media types only. A half break is an "=0D" or "=0A" without the other. */
    struct tally escaped_crlf, escaped_half_break, hard_break;
    size_t cut_escape; /* NO_OFFSET if there is none */
    bool padded_soft_break;
};

/* False without memory. */
bool base64_transfer(const struct transfer *transfer, enum base64_padding padding,
                     struct base64_faults *faults);
bool qp_transfer(const struct transfer *transfer, enum qp_style style, struct qp_faults *faults);

/* 0 to 63, or -1 outside the alphabet. */
int base64_value(unsigned char c);

#endif
