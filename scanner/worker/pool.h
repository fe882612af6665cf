/* A pool of sandboxed worker processes. A worker scans an input and renders its report, so the
 * process that owns the pool never parses hostile data. A worker that crashes or hangs costs the
 * one job that it was running, which gets an `incomplete` report, and is replaced.
 *
 *     while (more inputs || pool_pending(pool)) {
 *         while (more inputs && pool_has_room(pool))
 *             pool_submit(pool, next job);
 *         pool_work(pool, true);
 *     }
 */
#ifndef MHTSCAN_WORKER_POOL_H
#define MHTSCAN_WORKER_POOL_H

#include "reports/render.h"
#include "scanner/scanner.h"

/* One for each id, worst first. */
struct job_finding {
    span id;
    enum severity severity;
};

/* What came of a job. It lasts only for the call that passes it. Ids and gap kinds hold nothing
 * but letters, digits and ".-_"; `evidence` is hostile. */
struct job_result {
    span output; /* from render_report */
    enum verdict verdict;
    enum severity severity;
    unsigned gap_reasons;        /* 1 << reason; complete if 0 */
    span gap_kinds[GAP_REASONS]; /* of the first gap with each reason */
    bool conforming;
    bool fails;                         /* at the levels in the render options */
    bool abandoned;                     /* there was no scan, or it never ended */
    const struct job_finding *findings; /* when validating: deviations, with level_weight */
    size_t finding_count;
    span evidence; /* of the worst finding */
    span sha256;   /* of the input: 32 bytes, or none */
};

/* The caller owns a job. It, its descriptor and all that it points to must stay as they are until
 * `done` is called, which happens exactly once, and for several jobs in any order. */
struct job {
    /* Where `input.bytes` is absent, the input is `length` bytes at `offset` of a regular file. */
    struct scan_input input;
    int descriptor;
    size_t offset, length;

    const struct scan_options *options;
    const struct render_options *render; /* NULL if only the summary is wanted */
    const struct ruleset *rules;         /* for job_fail; pool_submit sets the pool's */

    void (*done)(struct job *job, const struct job_result *result);
    /* Optional, and called before `done`. `name` is from the pool's `name_part`; it was made in
     * the sandbox, so check it before use. `text` is from its `render_fact`. */
    void (*part)(struct job *job, span name, span bytes);
    void (*fact)(struct job *job, span text);
    void *context;

    /* The pool's own. */
    struct job *next;
    unsigned attempts;
    bool streamed;
};

struct pool_settings {
    const struct ruleset *rules; /* must outlive the pool; NULL if it only validates */
    struct limits limits;        /* no job's are higher; they size the sandbox's own */
    size_t workers;
    /* For a server: keeps every worker started, and few jobs waiting behind a running one.
     * Otherwise all but the first start when needed, and take jobs in batches. */
    bool low_latency;
    /* Optional. It runs in the worker in place of scanner_run and render_report, and must call the
     * first. What it adds to `out` is the result's `output`. */
    const struct report *(*work)(void *context, struct scanner *scanner,
                                 const struct scan_input *input, struct buf *out);
    void *context;
    /* These run in the worker, for jobs that ask for parts or facts. */
    void (*name_part)(struct buf *out, const struct part *part);
    void (*render_fact)(struct buf *out, const struct document *document, const struct fact *fact);
};

struct pool;

/* NULL, with errno set, on failure. */
struct pool *pool_new(const struct pool_settings *settings);
/* Kills the workers. Jobs that are still pending are forgotten. */
void pool_free(struct pool *pool);

/* Only queues the job: pool_work sends it. It may be called from a job's callbacks. */
void pool_submit(struct pool *pool, struct job *job);
/* Whether another job would help to keep the workers busy. At most 512 are asked for, or two for
 * each worker if that is more. */
bool pool_has_room(const struct pool *pool);
/* Jobs that are not yet done. */
size_t pool_pending(const struct pool *pool);

/* Sends jobs, takes answers and makes the callbacks. With `wait` and a pending job, it first
 * sleeps until something happens, a signal arrives or a quarter of a second has passed. */
void pool_work(struct pool *pool, bool wait);
/* Only sends the jobs that the workers have room for. */
void pool_send(struct pool *pool);
/* Kills the workers and fails every pending job. */
void pool_cancel(struct pool *pool);
/* For an event loop: readable when pool_work has something to do, besides new jobs. */
int pool_descriptor(const struct pool *pool);
/* How many workers have crashed, hung or been killed. */
size_t pool_losses(const struct pool *pool);

/* One for each processor that this process may use. */
size_t pool_default_workers(void);

/* Calls `done` at once with an `incomplete` report: for an input that never gets as far as a pool,
 * such as a file that cannot be opened. */
void job_fail(struct job *job, enum gap_reason reason, const char *kind, const char *message);

#endif
