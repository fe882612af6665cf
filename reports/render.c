/* Chooses the writer for a format, for one report and for what surrounds a batch. */
#include "reports/writers/display.h"
#include "reports/writers/writers.h"

void render_report(struct buf *out, const struct report *report,
                   const struct render_options *options) {
    report_writer *const writers[] = {
        [FORMAT_JSON] = json_report,
        [FORMAT_TEXT] = report->mode == MODE_SCAN ? text_report : diagnostics_report,
        [FORMAT_SARIF] = sarif_report,
        [FORMAT_JUNIT] = junit_report,
        [FORMAT_HTML] = html_report,
    };
    writers[options->format](out, report, options);
}

bool report_fails(const struct report *report, const struct render_options *options) {
    if (report->mode == MODE_SCAN)
        return report->severity != SEVERITY_NONE && report->severity >= options->fail_severity;
    FOR_EACH(struct deviation *const, deviation, &report->deviations)
        if ((*deviation)->level >= options->fail_level)
            return true;
    return false;
}

bool envelope_opens_last(const struct envelope *envelope) {
    return envelope->options->format == FORMAT_HTML;
}

void envelope_open(struct buf *out, const struct envelope *envelope) {
    if (envelope->options->format == FORMAT_SARIF)
        sarif_open(out, envelope);
    if (envelope->options->format == FORMAT_JUNIT)
        add_string(out,
                   "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"mhtscan\">\n");
    if (envelope->options->format == FORMAT_HTML)
        html_open(out, envelope);
}

span envelope_piece(struct buf *out, struct envelope *envelope, const struct summary_input *input,
                    span piece) {
    if (envelope->options->format == FORMAT_HTML)
        return html_piece(out, envelope, input, piece);
    bool first = piece.len && !envelope->pieces++;
    return first && envelope->options->format == FORMAT_SARIF ? span_from(piece, 1) : piece;
}

void envelope_close(struct buf *out, const struct envelope *envelope) {
    if (envelope->options->format == FORMAT_SARIF)
        sarif_close(out, envelope);
    if (envelope->options->format == FORMAT_JUNIT)
        add_string(out, "</testsuites>\n");
    if (envelope->options->format == FORMAT_HTML)
        html_close(out, envelope);
}
