/* The summary of a batch as text for a terminal. */
#include "reports/writers/text_layout.h"
#include "reports/writers/writers.h"

enum { SUMMARY_IDS_LISTED = 15, SUMMARY_INPUTS_LISTED = 10 };

static void add_totals(struct screen screen, const struct summary *summary) {
    add_count(screen.out, summary->inputs, "input");
    const char *separator = ": ";
    for (int standing = STANDINGS - 1; standing >= 0; standing--) {
        if (!summary->standings[standing])
            continue;
        add_string(screen.out, separator);
        set_style(screen, standing_style((enum standing)standing));
        add_number(screen.out, summary->standings[standing]);
        buf_printf(screen.out, " %s", standing_name(summary->mode, (enum standing)standing));
        set_style(screen, STYLE_PLAIN);
        separator = ", ";
    }
    buf_add_byte(screen.out, '\n');
}

static void add_worst_inputs(struct screen screen, const struct summary *summary) {
    size_t listed = size_min(summary->worst_count, SUMMARY_INPUTS_LISTED);
    if (listed)
        add_heading(screen, "Worst first");
    for (size_t i = 0; i < listed; i++) {
        const struct summary_input *input = &summary->worst[i].input;
        enum standing standing = input_standing(summary->mode, input);
        add_spaces(screen.out, 2);
        add_column(screen, standing_style(standing), standing_name(summary->mode, standing),
                   summary->mode == MODE_SCAN ? VERDICT_WIDTH : VERDICT_WIDTH + 4);
        add_input_name(screen.out, input->path, input->message_index);
        add_spaces(screen.out, 2);
        set_style(screen, STYLE_FAINT);
        add_input_reasons(screen.out, input);
        set_style(screen, STYLE_PLAIN);
        buf_add_byte(screen.out, '\n');
    }
    add_rest(screen, summary->inputs - summary->standings[STANDING_CONFORMING] - listed, "");
}

static void add_id_counts(struct screen screen, const struct summary *summary) {
    size_t count = BUF_COUNT(&summary->ids, struct summary_id *);
    size_t listed = size_min(count, SUMMARY_IDS_LISTED);
    if (listed)
        add_heading(screen, summary->mode == MODE_SCAN ? "By rule" : "By check");
    for (size_t i = 0; i < listed; i++) {
        const struct summary_id *id = BUF_ITEMS(&summary->ids, struct summary_id *)[i];
        add_spaces(screen.out, 2);
        add_column(screen, severity_style(id->severity), summary_id_grade(summary, id),
                   VERDICT_WIDTH);
        size_t start = screen.out->len;
        add_visible(screen.out, id->id, WHOLE);
        pad_to(screen.out, start, 34);
        buf_add_byte(screen.out, ' ');
        add_count(screen.out, id->inputs, "input");
        buf_add_byte(screen.out, '\n');
    }
    add_rest(screen, count - listed, "");
}

void render_summary(struct buf *out, const struct summary *summary, bool colour) {
    struct screen screen = {out, colour};
    add_worst_inputs(screen, summary);
    add_id_counts(screen, summary);
    buf_add_byte(out, '\n');
    add_totals(screen, summary);
}
