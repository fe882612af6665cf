/* What surrounds the reports in the HTML page: its head, and the overview of a batch. */
#include "reports/writers/display.h"
#include "reports/writers/html.h"

/* No browser opens a page with the details of fifty thousand files. */
enum { PASSED_SHOWN = 50, OTHERS_SHOWN = 1000 };

static const unsigned char style_sheet[] = {
#embed "report.css"
};

static void add_tiles(struct buf *out, const struct summary *summary) {
    add_string(out, "<div class=\"tiles\">");
    for (int standing = STANDINGS - 1; standing >= 0; standing--) {
        const char *name = standing_name(summary->mode, (enum standing)standing);
        if (!name)
            continue;
        buf_printf(out, "<p class=\"%s\"><b>",
                   summary->standings[standing] ? verdict_name((enum verdict)standing) : "none");
        add_number(out, summary->standings[standing]);
        buf_printf(out, "</b> %s</p>", name);
    }
    add_string(out, "</div>\n");
}

static void add_worst_inputs(struct buf *out, const struct envelope *envelope) {
    const struct summary *summary = envelope->summary;
    if (!summary->worst_count)
        return;
    add_string(out, "<section><h2>Worst first</h2><table>\n");
    for (size_t i = 0; i < summary->worst_count; i++) {
        const struct summary_input *input = &summary->worst[i].input;
        enum standing standing = input_standing(summary->mode, input);
        add_string(out, "<tr><td class=\"narrow\">");
        html_badge(out, verdict_name((enum verdict)standing),
                   standing_name(summary->mode, standing));
        buf_printf(out, "</td><td><a href=\"#input-%zu\">", input->number);
        ESCAPED(out, add_input_name(out, input->path, input->message_index));
        add_string(out, "</a></td><td class=\"quiet\">");
        ESCAPED(out, add_input_reasons(out, input));
        add_string(out, "</td></tr>\n");
    }
    add_string(out, "</table>");
    html_rest(out,
              summary->inputs - summary->standings[STANDING_CONFORMING] - summary->worst_count);
    add_string(out, "</section>\n");
}

static void add_id_counts(struct buf *out, const struct summary *summary) {
    if (!summary->ids.len)
        return;
    buf_printf(out, "<section><h2>By %s</h2><table>\n",
               summary->mode == MODE_SCAN ? "rule" : "check");
    FOR_EACH(struct summary_id *const, entry, &summary->ids) {
        const struct summary_id *id = *entry;
        const char *grade = summary_id_grade(summary, id);
        add_string(out, "<tr><td class=\"narrow\">");
        html_badge(out, grade, grade);
        add_string(out, "</td><td><code>");
        ESCAPED(out, add_visible(out, id->id, WHOLE));
        add_string(out, "</code></td><td class=\"figure\">");
        add_count(out, id->inputs, "input");
        buf_printf(out, "</td><td class=\"share\"><i style=\"width:%zu%%\"></i></td></tr>\n",
                   size_min(id->inputs * 100 / summary->inputs, 100));
    }
    add_string(out, "</table></section>\n");
}

static void add_overview(struct buf *out, const struct envelope *envelope) {
    const struct summary *summary = envelope->summary;
    add_string(out, "<article><h1>");
    add_count(out, summary->inputs, "input");
    add_string(out, "</h1>\n");
    add_tiles(out, summary);
    add_worst_inputs(out, envelope);
    add_id_counts(out, summary);
    if (envelope->pieces < summary->inputs) {
        add_string(out, "<p class=\"quiet\">The details of ");
        add_count(out, summary->inputs - envelope->pieces, "input");
        add_string(out, " are left out of this page; --verbose keeps them.</p>");
    }
    add_string(out, "</article>\n");
}

void html_open(struct buf *out, const struct envelope *envelope) {
    add_string(out, "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                    "style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<meta name=\"format-detection\" content=\"telephone=no, email=no\">\n"
                    "<title>mhtscan report</title>\n<style>\n");
    buf_add(out, span_of(style_sheet, sizeof style_sheet));
    add_string(out, "</style></head><body>\n");
    if (envelope->summary->inputs != 1)
        add_overview(out, envelope);
}

/* Whatever the overview ends up linking to is among the worst already. */
static bool is_among_worst(const struct summary *summary, size_t number) {
    for (size_t i = 0; i < summary->worst_count; i++)
        if (summary->worst[i].input.number == number)
            return true;
    return false;
}

span html_piece(struct buf *out, struct envelope *envelope, const struct summary_input *input,
                span piece) {
    const struct summary *summary = envelope->summary;
    enum standing standing = input_standing(summary->mode, input);
    bool passed = standing == STANDING_CONFORMING && !input->fails;
    bool has_room = passed ? envelope->passed_pieces < PASSED_SHOWN
                           : envelope->pieces - envelope->passed_pieces < OTHERS_SHOWN ||
                                 is_among_worst(summary, input->number);
    if (!has_room && !envelope->options->verbose)
        return NO_SPAN;
    envelope->pieces++;
    envelope->passed_pieces += passed;
    buf_printf(out, "<article id=\"input-%zu\" style=\"order:%d\">\n", input->number,
               STANDINGS - (int)standing);
    return piece;
}

void html_close(struct buf *out, const struct envelope *) {
    add_string(out, "<footer>mhtscan " MHTSCAN_VERSION ". This page runs no script, loads nothing, "
                    "and shows what it quotes only as text.</footer>\n</body></html>\n");
}
