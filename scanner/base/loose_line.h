/* Lines as the most forgiving reader takes them: CRLF, LF and CR all end one. */
#ifndef MHTSCAN_BASE_LOOSE_LINE_H
#define MHTSCAN_BASE_LOOSE_LINE_H

#include "scanner/base/span.h"

/* The line at `*at`, without its end. Moves `*at` to the next line. */
span loose_line(span text, size_t *at);
/* Where the line that holds `at` starts, looking no further back than `floor`. */
size_t loose_line_start(span text, size_t floor, size_t at);
/* Where the line break that ends just before `at` starts; `at` if there is none. */
size_t loose_break_before(span text, size_t at);
/* The first line, without its end. Moves `*rest` to the next line. */
span loose_cut_line(span *rest);
/* The start of the next line that begins with `opening`, which is not empty; or NO_OFFSET. */
size_t loose_find_line(span text, size_t from, span opening);

/* The start of the first line at or after `from` that begins with "--", or `text.len`. */
static inline size_t loose_dash_line(span text, size_t from) {
    return size_min(loose_find_line(text, from, SPAN("--")), text.len);
}

#endif
