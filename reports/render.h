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
    bool brief;                  /* in text, one line for an input that passes */
    bool verbose;                /* in text, no list is cut short */
    bool file_names;             /* in JSON, the name under which each part is extracted */
    enum severity fail_severity; /* the levels at which a report fails */
    enum level fail_level;
};

/* One input's piece of the output. For JSON that is an object and a line break. */
void render_report(struct buf *out, const struct report *report,
                   const struct render_options *options);
/* Whether the report has something at the failing level. */
bool report_fails(const struct report *report, const struct render_options *options);

/* Adds a name for the part's file: its path, "_", and a harmless form of what it calls itself. */
void part_file_name(struct buf *out, const struct part *part);

#endif
