/* Buffers messages within a common allowance, and queues them fairly. */
#include "scanner/daemon/request.h"

#include <stdio.h>
#include <unistd.h>

enum {
    FIXED_COST = 16 << 10, /* of a request, in bytes that would take as long to scan */
    LARGE_MESSAGE = 1 << 20,
};

void requests_start(struct requests *all, const struct config *config, struct arena *arena) {
    *all = (struct requests){.config = config, .arena = arena};
    TAILQ_INIT(&all->holding);
    TAILQ_INIT(&all->queue);
}

static void move_to(struct request *request, enum request_state state) {
    struct requests *all = request->all;
    if (request->state == REQUEST_RECEIVING || request->state == REQUEST_QUEUED)
        TAILQ_REMOVE(&all->holding, request, holding_link);
    if (request->state == REQUEST_QUEUED) {
        TAILQ_REMOVE(&all->queue, request, queue_link);
        all->queued--;
    }
    all->running -= request->state == REQUEST_RUNNING;
    all->running += state == REQUEST_RUNNING;
    if (state == REQUEST_RECEIVING || state == REQUEST_QUEUED) {
        TAILQ_INSERT_TAIL(&all->holding, request, holding_link);
    } else if (state != REQUEST_RUNNING && request->bytes.arena) {
        all->buffered -= request->bytes.len;
        buf_free(&request->bytes);
    }
    request->state = state;
}

void request_abandon(struct request *request) {
    if (request->state != REQUEST_IDLE && !request->job.input.bytes.ptr)
        close(request->job.descriptor);
    move_to(request, REQUEST_IDLE);
}

static void on_done(struct job *job, const struct job_result *result) {
    struct request *request = job->context;
    request_abandon(request);
    request->answer(request, result);
}

void request_begin(struct request *request) {
    request_abandon(request);
    request->size = 0;
    request->bytes = buf_on(request->all->arena);
    request->options =
        (struct scan_options){.profile = PROFILE_MAIL, .limits = request->all->config->limits};
    request->job = (struct job){.input = {.bytes = SPAN(""), .path = SPAN("-")},
                                .options = &request->options,
                                .done = on_done,
                                .context = request};
    move_to(request, REQUEST_RECEIVING);
}

static void refuse(struct request *request, enum gap_reason reason, const char *kind,
                   const char *message) {
    request->job.rules = request->all->rules;
    job_fail(&request->job, reason, kind, message);
}

static void fail_as_overload(struct request *request) {
    refuse(request, GAP_INTERNAL, "overload", "The scanner is overloaded. Try again later.");
}

static void shed(struct request *request) {
    if (request->state == REQUEST_QUEUED)
        fail_as_overload(request);
    else
        move_to(request, REQUEST_SHED);
}

/* Bytes times age, so that both the greedy and the stalled give way to ordinary mail. */
static struct request *heaviest(struct request *asking, size_t more) {
    uint64_t now = clock_ns();
    struct request *found = asking, *request;
    size_t most = size_mul(asking->bytes.len + more, (now - asking->begun_ns) / 1000000 + 1);
    TAILQ_FOREACH(request, &asking->all->holding, holding_link) {
        size_t weight = size_mul(request->bytes.len, (now - request->begun_ns) / 1000000 + 1);
        if (weight > most) {
            most = weight;
            found = request;
        }
    }
    return found;
}

void request_expect(struct request *request, size_t size) {
    if (size_add(request->size, size) > request->options.limits.input)
        move_to(request, REQUEST_TOO_LARGE);
}

void request_add(struct request *request, span bytes) {
    struct requests *all = request->all;
    request_expect(request, bytes.len);
    if (!request->size)
        request->begun_ns = clock_ns();
    request->size += bytes.len;
    while (request->state == REQUEST_RECEIVING &&
           all->buffered + bytes.len > all->config->buffered_bytes)
        shed(heaviest(request, bytes.len));
    if (request->state != REQUEST_RECEIVING)
        return;
    buf_add(&request->bytes, bytes);
    if (request->bytes.failed)
        shed(request);
    else
        all->buffered += bytes.len;
}

/* Self-clocked fair queueing: each peer's requests are spaced out by their cost, starting from the
 * turn now being served, so a peer with many cannot keep another waiting. Large messages count as
 * another peer's. */
static void enqueue(struct request *request) {
    struct requests *all = request->all;
    size_t peer = request->peer + (request->size > LARGE_MESSAGE);
    uint64_t *last = &all->last_turns[peer % PEER_SLOTS];
    uint64_t start = all->queued && *last > all->turn ? *last : all->turn;
    request->turn = *last = start + FIXED_COST + request->size;

    move_to(request, REQUEST_QUEUED);
    struct request *before = TAILQ_LAST(&all->queue, request_list);
    while (before && before->turn > request->turn)
        before = TAILQ_PREV(before, request_list, queue_link);
    if (before)
        TAILQ_INSERT_AFTER(&all->queue, before, request, queue_link);
    else
        TAILQ_INSERT_HEAD(&all->queue, request, queue_link);
    all->queued++;
}

void request_submit(struct request *request) {
    request->submitted_ns = clock_ns();
    if (request->state == REQUEST_TOO_LARGE) {
        char message[100];
        snprintf(message, sizeof message, "The input is over the limit of %zu bytes.",
                 request->options.limits.input);
        refuse(request, GAP_LIMIT, "size", message);
    } else if (request->state == REQUEST_SHED) {
        fail_as_overload(request);
    } else {
        if (request->bytes.len)
            request->job.input.bytes = buf_span(&request->bytes);
        enqueue(request);
    }
}

void request_submit_file(struct request *request, int descriptor, size_t size) {
    request_expect(request, size);
    request->size = request->job.length = size;
    request->job.input.bytes = NO_SPAN;
    request->job.descriptor = descriptor;
    request_submit(request);
}

void requests_dispatch(struct requests *all, struct pool *pool) {
    bool submitted = false;
    while (all->queued && pool_has_room(pool)) {
        struct request *request = TAILQ_FIRST(&all->queue);
        all->turn = request->turn;
        move_to(request, REQUEST_RUNNING);
        pool_submit(pool, &request->job);
        submitted = true;
    }
    if (submitted)
        pool_send(pool);
    while (all->queued > all->config->queue)
        shed(TAILQ_LAST(&all->queue, request_list));
}

void requests_expire(struct requests *all, uint64_t cutoff_ns) {
    for (struct request *request = TAILQ_FIRST(&all->queue), *next; request; request = next) {
        next = TAILQ_NEXT(request, queue_link);
        if (request->submitted_ns < cutoff_ns)
            shed(request);
    }
}
