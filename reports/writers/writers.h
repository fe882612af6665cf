/* The five formats, and the wording that they share. */
#ifndef MHTSCAN_REPORTS_WRITERS_H
#define MHTSCAN_REPORTS_WRITERS_H

#include "reports/envelope.h"

typedef void report_writer(struct buf *out, const struct report *report,
                           const struct render_options *options);
report_writer json_report, text_report, diagnostics_report, sarif_report, junit_report, html_report;

void sarif_open(struct buf *out, const struct envelope *envelope);
void sarif_close(struct buf *out, const struct envelope *envelope);
void html_open(struct buf *out, const struct envelope *envelope);
span html_piece(struct buf *out, struct envelope *envelope, const struct summary_input *input,
                span piece);
void html_close(struct buf *out, const struct envelope *envelope);

/* Why the input was not read, unless findings say so. Absent if it was. */
span report_error(const struct report *report);
/* Whether an input that passes gets a single line, as one among many does. */
bool is_brief(const struct report *report, const struct render_options *options);
/* The message, or the check's summary if there was no memory for one. */
span deviation_message(const struct deviation *deviation);
struct level_counts {
    size_t of[LEVEL_ERROR + 1];
};
struct level_counts count_levels(const struct report *report);
/* Keeps one fault that a writer makes in every part from burying the others. */
struct repeats {
    size_t listed[CHECK_COUNT], unlisted[CHECK_COUNT]; /* entries; occurrences */
};
/* Whether to list the deviation, after those that `repeats` has seen. */
bool repeats_admit(struct repeats *repeats, const struct deviation *deviation,
                   const struct render_options *options);
enum standing report_standing(const struct report *report);
/* What the part claims to be, or else what it is. */
span part_type(const struct part *part);
/* Whether its content is of another type than it claims. */
bool part_type_differs(const struct part *part);
bool is_image_or_font(span type);
/* Its file name, location or Content-ID. */
span part_label(const struct part *part);
/* That of its worst finding, among so many of the report's worst. */
enum severity part_severity(const struct report *report, const struct part *part, size_t among);

/* Each of these adds one line's worth of plain text, in which hostile bytes are made visible. */
void add_input_name(struct buf *out, span path, size_t message_index);
/* "MHTML archive, 5.0 KiB, written by Microsoft Word" */
void add_input_description(struct buf *out, const struct report *report);
/* "part 1.2, line 21, 3 times, salvage reading" */
void add_finding_place(struct buf *out, const struct finding *finding);
/* "RFC 2557 §7; part 1.2; 3 times; usual for Blink" */
void add_deviation_background(struct buf *out, const struct report *report,
                              const struct deviation *deviation);
/* The steps that led from the input to the evidence, or nothing. */
void add_finding_steps(struct buf *out, const struct finding *finding);
/* "root, hidden, preamble" or nothing. */
void add_part_remarks(struct buf *out, const struct report *report, const struct part *part);
void add_chromium_view(struct buf *out, const struct report *report);
/* "2 errors, 1 warning, 5 notes" */
void add_level_counts(struct buf *out, struct level_counts counts);
void add_indicator_value(struct buf *out, const struct indicator *indicator, size_t max);
/* "loaded, link; part 1.1" */
void add_indicator_use(struct buf *out, const struct indicator *indicator);
void add_omission(struct buf *out, const struct omission *omission);
/* Its worst ids, and why it is incomplete. */
void add_input_reasons(struct buf *out, const struct summary_input *input);

struct provenance_row {
    const char *label;
    span value;
};
enum { PROVENANCE_ROWS = 7 };
/* Fills in those that have a value, and returns their number. */
size_t provenance_rows(const struct report *report, struct provenance_row rows[PROVENANCE_ROWS]);

#endif
