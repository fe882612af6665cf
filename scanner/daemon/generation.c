/* Loads, starts and frees a generation. */
#include "scanner/daemon/generation.h"

#include <errno.h>
#include <stdlib.h>

struct generation *generation_load(const struct arguments *arguments, struct buf *errors) {
    struct generation *generation = calloc(1, sizeof *generation);
    if (!generation) {
        buf_printf(errors, "%s\n", strerror(ENOMEM));
        return NULL;
    }
    budget_start_unlimited(&generation->budget);
    generation->arena = arena_on(&generation->budget);
    generation->loaded = time(NULL);
    if (config_load(&generation->config, arguments, &generation->arena, errors))
        generation->rules = ruleset_load(&arguments->sources, errors);
    if (generation->rules)
        return generation;
    generation_free(generation);
    return NULL;
}

static void on_pool(evutil_socket_t, short, void *pool) {
    pool_work(pool, false);
}

bool generation_start(struct generation *generation, struct event_base *events,
                      struct buf *errors) {
    generation->pool = pool_new(&(struct pool_settings){.rules = generation->rules,
                                                        .limits = generation->config.limits,
                                                        .workers = generation->config.workers,
                                                        .low_latency = true});
    if (generation->pool)
        generation->pool_event = event_new(events, pool_descriptor(generation->pool),
                                           EV_READ | EV_PERSIST, on_pool, generation->pool);
    if (generation->pool_event && event_add(generation->pool_event, NULL) == 0)
        return true;
    buf_printf(errors, "cannot start the workers: %s\n", strerror(errno));
    return false;
}

static void on_probe(struct job *job, const struct job_result *result) {
    if (result->abandoned)
        buf_printf(job->context, "the workers cannot scan: %.*s", (int)result->output.len,
                   result->output.ptr);
}

bool generation_probe(struct generation *generation, struct buf *errors) {
    size_t before = errors->len;
    struct job job = {
        .input = {.bytes = SPAN("Subject: probe\r\n\r\n"), .path = SPAN("-")},
        .options = &(struct scan_options){.limits = generation->config.limits},
        .render = &(struct render_options){.format = FORMAT_JSON},
        .done = on_probe,
        .context = errors,
    };
    pool_submit(generation->pool, &job);
    while (pool_pending(generation->pool))
        pool_work(generation->pool, true);
    return errors->len == before;
}

void generation_free(struct generation *generation) {
    if (!generation)
        return;
    if (generation->pool_event)
        event_free(generation->pool_event);
    pool_free(generation->pool);
    if (generation->rules)
        ruleset_free(generation->rules);
    arena_free(&generation->arena);
    free(generation);
}
