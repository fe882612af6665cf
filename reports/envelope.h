/* What surrounds the reports of a batch. The output is the opening, each piece, and the close. */
#ifndef MHTSCAN_REPORTS_ENVELOPE_H
#define MHTSCAN_REPORTS_ENVELOPE_H

#include "reports/render.h"
#include "reports/summary.h"

/* What SARIF says about a rule. */
struct rule_description {
    span id, summary, description, advice;
    enum severity severity;
    const span *refs;
    size_t ref_count;
};

struct envelope {
    const struct render_options *options;
    const struct summary *summary;
    const struct rule_description *rules;
    size_t rule_count;
    size_t pieces;        /* that were not empty */
    size_t passed_pieces; /* of inputs that passed */
};

/* Whether the opening needs the finished summary, so that the pieces have to wait for it. */
bool envelope_opens_last(const struct envelope *envelope);
void envelope_open(struct buf *out, const struct envelope *envelope);
/* Adds what goes before the piece to `out`, and returns what is to be written of the piece. */
span envelope_piece(struct buf *out, struct envelope *envelope, const struct summary_input *input,
                    span piece);
void envelope_close(struct buf *out, const struct envelope *envelope);

/* The summary as text for a person. */
void render_summary(struct buf *out, const struct summary *summary, bool colour);

#endif
