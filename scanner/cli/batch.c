#include "scanner/cli/batch.h"

#include "scanner/cli/console.h"
#include "scanner/cli/progress.h"

#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

/* How far the other workers may run ahead of a slow input. */
enum { WINDOW = 1024, WINDOW_BYTES = 16 << 20, DESCRIPTORS_PER_WORKER = 16 };

struct slot {
    struct batch *batch;
    struct job job;
    struct input input;
    struct scan_options options;
    struct summary_input outcome;
    struct buf report; /* while it waits for earlier inputs */
    size_t held;       /* its share of the batch's */
    bool unexplained;  /* it has a fault that the output does not tell a person of */
    bool done, delivered;
};

struct batch {
    const struct invocation *call;
    const struct batch_client *client;
    struct summary *summary;
    struct pool *pool;
    struct inputs inputs;
    struct progress progress;
    struct slot *slots[WINDOW]; /* a ring */
    size_t window;
    size_t started, delivered;
    size_t held;                          /* bytes of inputs and reports */
    size_t descriptors, most_descriptors; /* of inputs */
    bool out_of_memory;
};

static void hold(struct slot *slot, size_t size) {
    slot->batch->held += size - slot->held;
    slot->held = size;
}

static void free_slot(struct slot *slot) {
    hold(slot, 0);
    input_release(&slot->input);
    buf_free(&slot->report);
    free(slot);
}

static void explain_fault(const struct slot *slot) {
    const struct input *input = &slot->input;
    char unfinished[64];
    snprintf(unfinished, sizeof unfinished, "The scan did not finish (%s).",
             slot->outcome.gap_kind);
    const char *cause = input->fault_kind ? input->fault : unfinished;
    int length = (int)input->path.len;
    const char *path = (const char *)buf_span(&input->path).ptr;
    if (input->message_index)
        complain("%.*s#%zu: %s", length, path, input->message_index, cause);
    else
        complain("%.*s: %s", length, path, cause);
}

static void deliver(struct slot *slot, span report) {
    const struct batch_client *client = slot->batch->client;
    if (slot->unexplained)
        explain_fault(slot);
    if (client->take)
        client->take(client->context, &slot->outcome, report);
    slot->delivered = true;
}

static void record(struct slot *slot, const struct job_result *result) {
    struct summary_input *outcome = &slot->outcome;
    outcome->verdict = result->verdict;
    outcome->severity = result->severity;
    for (enum gap_reason reason = 0; reason < GAP_REASONS; reason++)
        if (result->gap_kinds[reason].len)
            snprintf(outcome->gap_kind, sizeof outcome->gap_kind, "%.*s",
                     (int)result->gap_kinds[reason].len,
                     (const char *)result->gap_kinds[reason].ptr);
    outcome->conforming = result->conforming;
    outcome->fails = result->fails;
    for (size_t i = 0; i < result->finding_count; i++)
        summary_count_id(slot->batch->summary, outcome, result->findings[i].id,
                         result->findings[i].severity);
    summary_add(slot->batch->summary, outcome);
}

static void refuse(struct slot *slot) {
    job_fail(&slot->job, slot->input.fault_reason, slot->input.fault_kind, slot->input.fault);
}

static void job_done(struct job *job, const struct job_result *result) {
    struct slot *slot = job->context;
    struct batch *batch = slot->batch;
    /* What was found in a file that changed stands, but its passing does not. */
    bool changed = !slot->input.fault_kind && input_changed(&slot->input);
    if (changed && !result->fails) {
        refuse(slot);
        return;
    }
    slot->outcome.gap_reasons = result->gap_reasons | (changed ? 1U << GAP_UNREADABLE : 0);
    slot->unexplained = changed || (result->abandoned && !batch->client->explains_faults);
    /* A mailbox is reported as one message only if that reading has something to say. */
    if (slot->input.across_messages && result->verdict == VERDICT_CLEAN && !result->fails) {
        slot->delivered = true;
    } else {
        record(slot, result);
        if (slot->outcome.number == batch->delivered + 1)
            deliver(slot, result->output);
        else
            buf_add(&slot->report, result->output);
    }
    batch->out_of_memory |= slot->report.failed;
    batch->descriptors -= slot->input.descriptor >= 0;
    input_close(&slot->input);
    hold(slot, slot->report.len);
    slot->done = true;
}

static void job_part(struct job *job, span name, span bytes) {
    const struct batch_client *client = ((struct slot *)job->context)->batch->client;
    client->part(client->context, name, bytes);
}

static void job_fact(struct job *job, span text) {
    const struct slot *slot = job->context;
    slot->batch->client->fact(slot->batch->client->context, &slot->input, text);
}

static void deliver_finished(struct batch *batch) {
    while (batch->delivered < batch->started && batch->slots[batch->delivered % WINDOW]->done) {
        struct slot *slot = batch->slots[batch->delivered++ % WINDOW];
        if (!slot->delivered)
            deliver(slot, buf_span(&slot->report));
        free_slot(slot);
    }
}

static bool can_go_on(const struct batch *batch) {
    return output_write(NO_SPAN) && !batch->out_of_memory;
}

static void work(struct batch *batch) {
    output_flush();
    if (batch->client->shows_progress)
        progress_show(&batch->progress, batch->summary, batch->inputs.path_count,
                      batch->started - batch->delivered);
    pool_work(batch->pool, true);
    deliver_finished(batch);
}

static void drain(void *context) {
    struct batch *batch = context;
    while (pool_pending(batch->pool) && can_go_on(batch))
        work(batch);
    output_flush();
}

static void submit(struct batch *batch, struct slot *slot) {
    const struct batch_client *client = batch->client;
    const struct input *input = &slot->input;
    span path = buf_span(&input->path);
    slot->options = batch->call->scan;
    slot->options.across_messages = input->across_messages;
    slot->job = (struct job){
        .input = {.bytes = input->descriptor < 0 ? buf_span(&input->bytes) : NO_SPAN,
                  .path = path,
                  .message_index = input->message_index,
                  .message_offset = input->message_offset,
                  .message_line = input->message_line},
        .descriptor = input->descriptor,
        .length = input->size,
        .options = &slot->options,
        .render = client->render,
        .rules = client->rules,
        .done = job_done,
        .part = client->part ? job_part : NULL,
        .fact = client->fact ? job_fact : NULL,
        .context = slot,
    };
    batch->slots[batch->started++ % WINDOW] = slot;
    slot->outcome = (struct summary_input){
        .number = batch->started, .path = path, .message_index = input->message_index};
    batch->descriptors += input->descriptor >= 0;
    hold(slot, input->from_file ? 0 : input->size);
    if (input->fault_kind)
        refuse(slot);
    else
        pool_submit(batch->pool, &slot->job);
}

/* False when there are no more inputs. */
static bool start_next(struct batch *batch) {
    const struct batch_client *client = batch->client;
    struct slot *slot = malloc(sizeof *slot);
    if (!slot) {
        batch->out_of_memory = true;
        return false;
    }
    *slot = (struct slot){.batch = batch, .report = buf_on(batch->call->arena)};
    bool found = inputs_next(&batch->inputs, &slot->input);
    if (found && (!client->wanted || client->wanted(client->context, &slot->input)))
        submit(batch, slot);
    else
        free_slot(slot);
    deliver_finished(batch);
    return found;
}

static bool has_room(const struct batch *batch) {
    size_t under_way = batch->started - batch->delivered;
    return under_way < batch->window && pool_has_room(batch->pool) &&
           batch->descriptors < batch->most_descriptors &&
           (batch->held < WINDOW_BYTES || under_way < batch->call->jobs);
}

static void run(struct batch *batch) {
    for (bool more = true; more && can_go_on(batch);) {
        if (batch->started == batch->delivered || has_room(batch))
            more = start_next(batch);
        else
            work(batch);
    }
    drain(batch);
    show_status(NULL);
}

/* Half of what is left once each worker has its own. */
static size_t spare_descriptors(size_t workers) {
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    getrlimit(RLIMIT_NOFILE, &limit);
    size_t left = (size_t)limit.rlim_cur - size_min((size_t)limit.rlim_cur, 8 + 2 * workers);
    return size_min(left / 2, DESCRIPTORS_PER_WORKER * workers);
}

bool batch_run(const struct invocation *call, const struct batch_client *client,
               struct summary *summary) {
    struct pool_settings settings = {.rules = client->rules,
                                     .limits = call->scan.limits,
                                     .workers = call->jobs,
                                     .name_part = client->name_part,
                                     .render_fact = client->render_fact};
    struct batch batch = {.call = call,
                          .client = client,
                          .summary = summary,
                          .pool = pool_new(&settings),
                          .progress = progress_start(call),
                          .most_descriptors = spare_descriptors(call->jobs),
                          .window = client->part || client->fact ? 1 : WINDOW};
    if (!batch.pool) {
        complain("cannot start workers: %s", strerror(errno));
        return false;
    }
    /* Or the heap would shrink and grow again with each wave of inputs. */
    mallopt(M_TRIM_THRESHOLD, WINDOW_BYTES);
    bool only_judges = call->scan.mode == MODE_SCAN && !client->part && !client->fact;
    inputs_start(&batch.inputs, call, only_judges, (struct idler){drain, &batch});
    run(&batch);
    pool_free(batch.pool);
    while (batch.delivered < batch.started)
        free_slot(batch.slots[batch.delivered++ % WINDOW]);
    inputs_stop(&batch.inputs);
    summary_finish(summary);

    if (batch.out_of_memory)
        complain("out of memory: the batch was cut short");
    else if (!batch.started && !client->wanted)
        complain("there was nothing to read: no file was found");
    return batch.started && !batch.out_of_memory;
}
