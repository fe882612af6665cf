/* Writes reports. A worker renders each report on its own; the front end puts the pieces between
 * a batch's opening and its close, and never parses them. */
#ifndef MHTSCAN_REPORTS_RENDER_H
#define MHTSCAN_REPORTS_RENDER_H

#include "reports/report.h"

enum format { FORMAT_JSON, FORMAT_TEXT, FORMAT_SARIF, FORMAT_JUNIT, FORMAT_HTML };

/* Plain data, so that it can be sent to a worker. */
struct render_options {
    enum format format;
    bool colour;
    bool notes;                  /* list notes one by one in text */
    enum severity fail_severity; /* the levels at which a report fails */
    enum level fail_level;
};

/* One input's piece of the output. For JSON that is an object and a line break. */
void render_report(struct buf *out, const struct report *report,
                   const struct render_options *options);

#endif
