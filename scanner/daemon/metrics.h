/* Counters, and their text for Prometheus. */
#ifndef MHTSCAN_DAEMON_METRICS_H
#define MHTSCAN_DAEMON_METRICS_H

#include "scanner/daemon/config.h"

enum { DURATION_BUCKETS = 10 };

struct server;

struct metrics {
    struct service_metrics {
        size_t outcomes[OUTCOMES];
        size_t validations;
        size_t bytes;
        size_t durations[DURATION_BUCKETS + 1]; /* the last has no bound */
        uint64_t total_ns;
    } services[SERVICES];
    size_t reloads, failed_reloads;
    size_t retired_losses; /* of workers, in generations that are gone */
};

void metrics_count(struct metrics *metrics, enum service service, bool scanned,
                   enum outcome outcome, size_t size, uint64_t elapsed_ns);
void metrics_render(struct buf *out, const struct server *server);

#endif
