/* Puts values before a person's eyes. What comes from an input stays inert text on one line. */
#ifndef MHTSCAN_REPORTS_DISPLAY_H
#define MHTSCAN_REPORTS_DISPLAY_H

#include "reports/summary.h"

enum { WHOLE = 1 << 20 }; /* as a `max` that only cuts what is absurd */

void add_string(struct buf *out, const char *text);
/* At most `max` bytes of the text, made visible, with an ellipsis if there is more. */
void add_visible(struct buf *out, span text, size_t max);
/* The same, with URLs and addresses spelt so that nothing links them: hxxps://example[.]com/ */
void add_defanged(struct buf *out, span text, size_t max);
/* The same for a bare host, address or UNC path. */
void add_defanged_name(struct buf *out, span name, size_t max);
/* "12,345" */
void add_number(struct buf *out, size_t number);
/* "1 error", "2 errors" */
void add_count(struct buf *out, size_t count, const char *noun);
/* "655 B", "5.0 KiB" */
void add_size(struct buf *out, size_t size);

/* Escapes for HTML and XML, in text or in a quoted attribute, what was added since `start`. */
void escape_markup(struct buf *out, size_t start);
/* Runs a call that adds plain text to `out`, and escapes the result. */
#define ESCAPED(out, call)                                                                         \
    do {                                                                                           \
        size_t escape_start = (out)->len;                                                          \
        call;                                                                                      \
        escape_markup(out, escape_start);                                                          \
    } while (0)

/* The columns that what was added since `start` takes on a terminal. */
size_t width_since(const struct buf *out, size_t start);
void add_spaces(struct buf *out, size_t count);
/* Fills what was added since `start` up to `width` columns. */
void pad_to(struct buf *out, size_t start, size_t width);

/* The line of the input around an offset, cut to a length that fits a screen. */
struct excerpt {
    span before, after; /* `after` starts at the offset */
    bool cut_before, cut_after;
};
struct excerpt excerpt_at(span input, size_t offset);

enum style {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_FAINT,
    STYLE_RED,
    STYLE_YELLOW,
    STYLE_MAGENTA,
    STYLE_CYAN,
    STYLE_GREEN,
    STYLE_MARKED,
};

struct screen {
    struct buf *out;
    bool colour;
};

void set_style(struct screen screen, enum style style);
void add_styled(struct screen screen, enum style style, const char *text);
enum style severity_style(enum severity severity);
enum style standing_style(enum standing standing);

#endif
