/* The report of a validation as text, in the manner of a compiler. */
#include "reports/writers/display.h"
#include "reports/writers/writers.h"

enum { GUTTER = 6 };

static void add_position(struct screen screen, const struct report *report, size_t line,
                         size_t column) {
    set_style(screen, STYLE_BOLD);
    /* An editor can go to a line of an mbox, but not to a line of one of its messages. */
    add_input_name(screen.out, report->path, line ? 0 : report->message_index);
    if (line)
        buf_printf(screen.out, ":%zu:%zu", report->message_line + line, column);
    buf_add_byte(screen.out, ':');
    set_style(screen, STYLE_PLAIN);
    buf_add_byte(screen.out, ' ');
}

static void add_source_line(struct screen screen, const struct report *report, size_t offset,
                            size_t line, enum style style, const char *remark) {
    struct buf *out = screen.out;
    struct excerpt excerpt = excerpt_at(report->bytes, offset);
    size_t start = out->len;
    buf_printf(out, "%*zu ", GUTTER - 1, report->message_line + line);
    size_t gutter = out->len - start;
    add_string(out, "| ");
    start = out->len;
    add_string(out, excerpt.cut_before ? "…" : "");
    add_visible(out, excerpt.before, WHOLE);
    size_t indent = width_since(out, start);
    add_visible(out, excerpt.after, WHOLE);
    add_string(out, excerpt.cut_after ? "…\n" : "\n");
    add_spaces(out, gutter);
    add_string(out, "| ");
    add_spaces(out, indent);
    add_styled(screen, style, remark);
    buf_add_byte(out, '\n');
}

static void start_remark(struct screen screen) {
    add_spaces(screen.out, GUTTER);
    add_styled(screen, STYLE_FAINT, "= ");
}

static void add_diagnostic(struct screen screen, const struct report *report,
                           const struct deviation *deviation) {
    static const enum style styles[] = {
        [LEVEL_NOTE] = STYLE_CYAN, [LEVEL_WARNING] = STYLE_YELLOW, [LEVEL_ERROR] = STYLE_RED};
    struct buf *out = screen.out;
    const struct check_info *check = check_info(deviation->check);
    add_position(screen, report, deviation->line, deviation->column);
    add_styled(screen, styles[deviation->level], level_name(deviation->level));
    add_string(out, ": ");
    add_visible(out, deviation_message(deviation), WHOLE);
    buf_printf(out, " [%s]\n", check->id);
    add_source_line(screen, report, deviation->place.offset, deviation->line,
                    styles[deviation->level], "^");
    if (deviation->related_part)
        add_source_line(screen, report, deviation->related_offset, deviation->related_line,
                        STYLE_CYAN, "^ clashes with this");
    start_remark(screen);
    add_deviation_background(out, report, deviation);
    buf_add_byte(out, '\n');
    start_remark(screen);
    buf_printf(out, "help: %s\n", check->advice);
}

static void add_level(struct screen screen, const struct report *report, enum level level,
                      const struct render_options *options) {
    struct repeats repeats = {0};
    FOR_EACH(struct deviation *const, deviation, &report->deviations)
        if ((*deviation)->level == level && repeats_admit(&repeats, *deviation, options))
            add_diagnostic(screen, report, *deviation);
    for (enum check check = 0; check != CHECK_COUNT; check++) {
        if (!repeats.unlisted[check])
            continue;
        add_position(screen, report, 0, 0);
        add_number(screen.out, repeats.unlisted[check]);
        buf_printf(screen.out, " more of %s (--verbose lists them)\n", check_info(check)->id);
    }
}

static void add_note_counts(struct screen screen, const struct report *report) {
    size_t counts[CHECK_COUNT + 1] = {0};
    FOR_EACH(struct deviation *const, deviation, &report->deviations)
        if ((*deviation)->level == LEVEL_NOTE)
            counts[(*deviation)->check] += (*deviation)->count;
    add_position(screen, report, 0, 0);
    add_styled(screen, STYLE_CYAN, "notes");
    const char *separator = ": ";
    for (size_t check = 0; check < COUNT_OF(counts); check++) {
        if (!counts[check])
            continue;
        buf_printf(screen.out, "%s%s", separator, check_info((enum check)check)->id);
        if (counts[check] > 1)
            buf_printf(screen.out, " ×%zu", counts[check]);
        separator = ", ";
    }
    add_string(screen.out, " (--notes lists them)\n");
}

static void add_gaps(struct screen screen, const struct report *report) {
    FOR_EACH(const struct gap, gap, &report->gaps) {
        add_position(screen, report, 0, 0);
        add_styled(screen, STYLE_MAGENTA, gap_reason_name(gap->reason));
        add_string(screen.out, ": ");
        add_visible(screen.out, gap->message, WHOLE);
        buf_add_byte(screen.out, '\n');
    }
}

static void add_references(struct screen screen, const struct report *report, bool verbose) {
    size_t counts[REFERENCE_EXTERNAL + 1] = {0};
    FOR_EACH(const struct reference, reference, &report->references) {
        counts[reference->status] += reference->uri.len ? 1 : reference->count;
        if (!verbose)
            continue;
        add_position(screen, report, 0, 0);
        add_string(screen.out, "part ");
        add_visible(screen.out, reference->from->path, WHOLE);
        add_string(screen.out, reference->embedding ? " embeds " : " links to ");
        add_visible(screen.out, reference->uri.len ? reference->uri : SPAN("more than is listed"),
                    WHOLE);
        if (reference->to) {
            add_string(screen.out, ", which is part ");
            add_visible(screen.out, reference->to->path, WHOLE);
        } else {
            add_string(screen.out, reference->status == REFERENCE_EXTERNAL
                                       ? ", which leaves the archive"
                                       : ", which is unresolved");
        }
        buf_add_byte(screen.out, '\n');
    }
    if (!report->references.len)
        return;
    add_position(screen, report, 0, 0);
    buf_printf(screen.out, "references: %zu resolved, %zu unresolved, %zu external%s\n",
               counts[REFERENCE_RESOLVED], counts[REFERENCE_UNRESOLVED], counts[REFERENCE_EXTERNAL],
               verbose ? "" : " (--verbose lists them)");
}

static void add_background_lines(struct screen screen, const struct report *report, bool verbose) {
    add_references(screen, report, verbose);
    FOR_EACH(const struct omission, omission, &report->omissions) {
        add_position(screen, report, 0, 0);
        add_string(screen.out, "left out: ");
        add_omission(screen.out, omission);
        buf_add_byte(screen.out, '\n');
    }
    if (report->chromium.known) {
        add_position(screen, report, 0, 0);
        add_chromium_view(screen.out, report);
        buf_add_byte(screen.out, '\n');
    }
}

void diagnostics_report(struct buf *out, const struct report *report,
                        const struct render_options *options) {
    struct screen screen = {out, options->colour};
    struct level_counts counts = count_levels(report);
    enum standing standing = report_standing(report);
    bool one_line =
        is_brief(report, options) && standing == STANDING_CONFORMING && !counts.of[LEVEL_WARNING];
    add_level(screen, report, LEVEL_ERROR, options);
    add_level(screen, report, LEVEL_WARNING, options);
    if (options->notes || options->fail_level == LEVEL_NOTE)
        add_level(screen, report, LEVEL_NOTE, options);
    else if (counts.of[LEVEL_NOTE] && !one_line)
        add_note_counts(screen, report);
    add_gaps(screen, report);
    if (!report->parts.len)
        return;
    if (!one_line)
        add_background_lines(screen, report, options->verbose);

    add_position(screen, report, 0, 0);
    add_styled(screen, standing_style(standing), standing_name(MODE_VALIDATE, standing));
    add_string(out, ": ");
    add_level_counts(out, counts);
    add_string(out, " (");
    add_input_description(out, report);
    add_string(out, ")\n");
}
