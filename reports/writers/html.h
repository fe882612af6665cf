/* What the files of the HTML writer share. Class names are those of report.css. */
#ifndef MHTSCAN_REPORTS_HTML_H
#define MHTSCAN_REPORTS_HTML_H

#include "reports/writers/writers.h"

void html_badge(struct buf *out, const char *style, const char *text);
/* Says how many entries a list left out, if any. */
void html_rest(struct buf *out, size_t rest);
/* The class that gives the part its colour. */
const char *html_part_class(const struct part *part);
void html_byte_map(struct buf *out, const struct report *report);

#endif
