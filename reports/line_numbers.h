#ifndef MHTSCAN_REPORTS_LINE_NUMBERS_H
#define MHTSCAN_REPORTS_LINE_NUMBERS_H

#include "reports/report.h"

/* Gives each deviation and finding its line and column. */
void report_number_lines(struct report *report);

#endif
