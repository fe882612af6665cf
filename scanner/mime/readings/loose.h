/* Lines and fields as the most forgiving reader takes them: CRLF, LF and CR all end a line. */
#ifndef MHTSCAN_MIME_READINGS_LOOSE_H
#define MHTSCAN_MIME_READINGS_LOOSE_H

#include "scanner/base/span.h"

struct loose_field {
    span name;
    span value; /* with any folds */
};

/* The line at `*at`, without its end. Moves `*at` to the next line. */
span loose_line(span text, size_t *at);
/* Where the line that holds `at` starts, looking no further back than `floor`. */
size_t loose_line_start(span text, size_t floor, size_t at);
/* Where the line break that ends just before `at` starts; `at` if there is none. */
size_t loose_break_before(span text, size_t at);
/* Reads the field at `*at` and moves past it. False, with `*at` unmoved, if that line is none. */
bool loose_field(span text, size_t *at, struct loose_field *field);
/* The start of the first line at or after `from` that begins with "--", or `text.len`. */
size_t loose_dash_line(span text, size_t from);

#endif
