/* One pass over text that looks for possible delimiter lines, and on its way counts all that the
 * rules on lines and octets ask about. A line ends at CRLF or LF. */
#ifndef MHTSCAN_BASE_LINES_H
#define MHTSCAN_BASE_LINES_H

#include "scanner/base/simd.h"
#include "scanner/base/tally.h"

enum { ENCODED_LINE_MAX = 76, LINE_ADVISED_MAX = 78, LINE_HARD_MAX = 998 };

/* A long line is placed at its first character too many. */
struct line_counts {
    size_t crlf;
    struct tally bare_lf, bare_cr, nul, high;
    struct tally over_76; /* octets, without trailing WSP */
    struct tally over_78; /* characters, of lines within 998 octets */
    struct tally over_998;
};

struct line_scan {
    span text;
    size_t readable;   /* bytes from its start, which may be more than it has */
    size_t at;         /* all before it has been counted */
    size_t line_start; /* of the line that holds `at` */
    enum vectors vectors;
    struct line_counts *counts;
};

/* `from` is the start of a line, and the scan ends at `limit`. */
static inline struct line_scan lines_between(span text, size_t from, size_t limit,
                                             struct line_counts *counts) {
    counts->crlf = counts->bare_lf.count = counts->bare_cr.count = counts->nul.count =
        counts->high.count = 0;
    counts->over_76.count = counts->over_78.count = counts->over_998.count = 0;
    return (struct line_scan){span_sub(text, 0, limit), text.len, from, from, VECTORS_BEST, counts};
}

/* Moves to the next "--" that only WSP separates from the last CR or LF. False at the end of the
 * text, after which it must not be called again. To go on after a stop, use lines_pass. */
bool lines_next_dashes(struct line_scan *scan);

static inline void lines_pass(struct line_scan *scan) {
    scan->at += 2;
}

#endif
