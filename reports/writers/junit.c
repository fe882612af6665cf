/* JUnit XML. Each input is a suite of one test, so that a test keeps its name from run to run. */
#include "reports/writers/display.h"
#include "reports/writers/writers.h"

static void add_name(struct buf *out, const struct report *report) {
    ESCAPED(out, add_input_name(out, report->path, report->message_index));
}

/* The id and message of the first thing that fails. */
static void add_failure(struct buf *out, const struct report *report,
                        const struct render_options *options) {
    span id = NO_SPAN, message = NO_SPAN;
    if (report->mode == MODE_SCAN && report->findings.len) {
        id = BUF_ITEMS(&report->findings, const struct finding)->id;
        message = BUF_ITEMS(&report->findings, const struct finding)->message;
    }
    FOR_EACH(struct deviation *const, deviation, &report->deviations) {
        if (!id.ptr && (*deviation)->level >= options->fail_level) {
            id = span_cstr(check_info((*deviation)->check)->id);
            message = deviation_message(*deviation);
        }
    }
    add_string(out, " type=\"");
    ESCAPED(out, add_visible(out, id, WHOLE));
    add_string(out, "\" message=\"");
    ESCAPED(out, add_defanged(out, message, WHOLE));
    buf_add_byte(out, '"');
}

static void add_error(struct buf *out, const struct report *report) {
    const struct gap *gap = report->gaps.len ? BUF_ITEMS(&report->gaps, const struct gap) : NULL;
    buf_printf(out, " type=\"%s\" message=\"", gap_reason_name(gap ? gap->reason : GAP_INTERNAL));
    ESCAPED(out, add_defanged(out, gap ? gap->message : report_error(report), WHOLE));
    buf_add_byte(out, '"');
}

void junit_report(struct buf *out, const struct report *report,
                  const struct render_options *options) {
    bool fails = report_fails(report, options);
    bool errs = !fails && report->gap_reasons;
    add_string(out, "  <testsuite name=\"");
    add_name(out, report);
    buf_printf(out, "\" tests=\"1\" failures=\"%d\" errors=\"%d\" skipped=\"0\">\n", fails, errs);
    buf_printf(out, "    <testcase classname=\"mhtscan.%s\" name=\"",
               report->mode == MODE_SCAN ? "scan" : "validate");
    add_name(out, report);
    if (report->elapsed_ns)
        buf_printf(out, "\" time=\"%zu.%06zu", (size_t)(report->elapsed_ns / 1000000000),
                   (size_t)(report->elapsed_ns / 1000 % 1000000));

    const char *element = fails ? "failure" : errs ? "error" : "system-out";
    buf_printf(out, "\">\n      <%s", element);
    if (fails)
        add_failure(out, report, options);
    if (errs)
        add_error(out, report);
    buf_add_byte(out, '>');
    struct render_options as_text = *options;
    as_text.format = FORMAT_TEXT;
    as_text.colour = false;
    as_text.brief = !options->verbose;
    ESCAPED(out, render_report(out, report, &as_text));
    buf_printf(out, "</%s>\n    </testcase>\n  </testsuite>\n", element);
}
