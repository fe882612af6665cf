/* The Prometheus text format, version 0.0.4. */
#include "scanner/daemon/metrics.h"

#include "scanner/daemon/server.h"

static const double bucket_seconds[DURATION_BUCKETS] = {0.0003, 0.001, 0.003, 0.01, 0.03,
                                                        0.1,    0.3,   1,     3,    10};

static double seconds_of(uint64_t nanoseconds) {
    return (double)nanoseconds / SECOND_NS;
}

void metrics_count(struct metrics *metrics, enum service service, bool scanned,
                   enum outcome outcome, size_t size, uint64_t elapsed_ns) {
    struct service_metrics *counts = &metrics->services[service];
    counts->outcomes[outcome] += scanned;
    counts->validations += !scanned;
    counts->bytes += size;
    size_t bucket = 0;
    while (bucket < DURATION_BUCKETS && seconds_of(elapsed_ns) > bucket_seconds[bucket])
        bucket++;
    counts->durations[bucket]++;
    counts->total_ns += elapsed_ns;
}

static void describe(struct buf *out, const char *name, const char *help) {
    const char *type = span_ends(span_cstr(name), SPAN("_total"))     ? "counter"
                       : span_ends(span_cstr(name), SPAN("_seconds")) ? "histogram"
                                                                      : "gauge";
    buf_printf(out, "# HELP mhtscan_%s %s\n# TYPE mhtscan_%s %s\n", name, help, name, type);
}

static void single(struct buf *out, const char *name, const char *help, size_t value) {
    describe(out, name, help);
    buf_printf(out, "mhtscan_%s %zu\n", name, value);
}

static void by_listener(struct buf *out, const char *name, const char *help, const size_t *values) {
    describe(out, name, help);
    for (enum service service = 0; service < SERVICES; service++)
        buf_printf(out, "mhtscan_%s{listener=\"%s\"} %zu\n", name, service_name(service),
                   values[service]);
}

static void render_outcomes(struct buf *out, const struct metrics *metrics) {
    describe(out, "messages_total", "Messages answered, by the first result that applies.");
    for (enum service service = 0; service < SERVICES; service++) {
        for (enum outcome outcome = 0; outcome < OUTCOMES; outcome++) {
            span name = outcome_name(outcome);
            buf_printf(out, "mhtscan_messages_total{listener=\"%s\",result=\"%.*s\"} %zu\n",
                       service_name(service), (int)name.len, name.ptr,
                       metrics->services[service].outcomes[outcome]);
        }
    }
}

static void render_durations(struct buf *out, const char *listener,
                             const struct service_metrics *counts) {
    const char *name = "mhtscan_scan_duration_seconds";
    size_t total = 0;
    for (size_t i = 0; i < DURATION_BUCKETS; i++) {
        total += counts->durations[i];
        buf_printf(out, "%s_bucket{listener=\"%s\",le=\"%g\"} %zu\n", name, listener,
                   bucket_seconds[i], total);
    }
    total += counts->durations[DURATION_BUCKETS];
    buf_printf(out, "%s_bucket{listener=\"%s\",le=\"+Inf\"} %zu\n", name, listener, total);
    buf_printf(out, "%s_sum{listener=\"%s\"} %.6f\n", name, listener, seconds_of(counts->total_ns));
    buf_printf(out, "%s_count{listener=\"%s\"} %zu\n", name, listener, total);
}

static void render_listeners(struct buf *out, const struct server *server) {
    size_t bytes[SERVICES], open[SERVICES], dropped[SERVICES];
    describe(out, "scan_duration_seconds", "From a message's last byte to its answer.");
    for (enum service service = 0; service < SERVICES; service++) {
        render_durations(out, service_name(service), &server->metrics.services[service]);
        bytes[service] = server->metrics.services[service].bytes;
        open[service] = server->listeners[service].count;
        dropped[service] = server->listeners[service].dropped;
    }
    by_listener(out, "received_bytes_total", "Bytes in the messages answered.", bytes);
    by_listener(out, "connections", "Open connections.", open);
    by_listener(out, "dropped_connections_total",
                "Connections cut off in a request, or to make room.", dropped);
}

void metrics_render(struct buf *out, const struct server *server) {
    const struct metrics *metrics = &server->metrics;
    span rules = ruleset_sha256(server_generation(server)->rules);
    describe(out, "info", "The version and the rules in use.");
    buf_printf(out, "mhtscan_info{version=\"%s\",rules_sha256=\"%.*s\"} 1\n", MHTSCAN_VERSION,
               (int)rules.len, rules.ptr);
    render_outcomes(out, metrics);
    single(out, "validations_total", "Answers to /v1/validate.",
           metrics->services[SERVICE_HTTP].validations);
    render_listeners(out, server);
    single(out, "queued_messages", "Messages waiting for a worker.", server->requests.queued);
    single(out, "running_messages", "Messages with the workers.", server->requests.running);
    single(out, "buffered_bytes", "Bytes of messages held in memory.", server->requests.buffered);
    single(out, "workers", "Worker processes.", server_config(server)->workers);
    size_t losses = metrics->retired_losses;
    const struct generation *generation;
    LIST_FOREACH(generation, &server->generations, link) {
        losses += pool_losses(generation->pool);
    }
    single(out, "lost_workers_total", "Workers that crashed, hung or were killed.", losses);
    single(out, "lost_log_lines_total", "Lines that standard error did not take in time.",
           server->log.lost);
    single(out, "reloads_total", "Reloads that took effect.", metrics->reloads);
    single(out, "failed_reloads_total", "Reloads that left the old rules in use.",
           metrics->failed_reloads);
}
