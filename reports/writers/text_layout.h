/* The layout that a report and a summary share on a terminal. */
#ifndef MHTSCAN_REPORTS_TEXT_LAYOUT_H
#define MHTSCAN_REPORTS_TEXT_LAYOUT_H

#include "reports/writers/display.h"

enum { VERDICT_WIDTH = 12 };

void add_heading(struct screen screen, const char *heading);
void add_column(struct screen screen, enum style style, const char *text, size_t width);
/* Ends a list that left out `rest` entries, if it left out any. */
void add_rest(struct screen screen, size_t rest, const char *hint);

#endif
