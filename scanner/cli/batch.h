/* Runs the inputs of an invocation through the worker pool, and hands on the results in input
 * order. Only a bounded number of inputs, and of bytes, is under way at a time. */
#ifndef MHTSCAN_CLI_BATCH_H
#define MHTSCAN_CLI_BATCH_H

#include "reports/summary.h"
#include "scanner/cli/inputs.h"
#include "scanner/worker/pool.h"

struct batch_client {
    void *context;
    const struct ruleset *rules;
    const struct render_options *render; /* NULL if no report is wanted */
    bool explains_faults;                /* its output tells a person why an input was not read */
    bool shows_progress;
    /* Each of these may be NULL. `wanted` may pass over an input before it is scanned. */
    bool (*wanted)(void *context, const struct input *input);
    void (*take)(void *context, const struct summary_input *outcome, span report);
    /* With either pair, inputs are scanned one at a time. The first of a pair runs in the worker,
     * and what the second gets from there is not to be trusted. */
    void (*name_part)(struct buf *out, const struct part *part);
    void (*part)(void *context, span name, span bytes);
    void (*render_fact)(struct buf *out, const struct document *document, const struct fact *fact);
    void (*fact)(void *context, const struct input *input, span text);
};

/* Adds each input to `summary`. False, after saying why, if there was none or none could start. */
bool batch_run(const struct invocation *call, const struct batch_client *client,
               struct summary *summary);

#endif
