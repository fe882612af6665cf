/* The daemon's event loop: listeners, signals, reloading and draining. */
#ifndef MHTSCAN_DAEMON_SERVER_H
#define MHTSCAN_DAEMON_SERVER_H

#include "scanner/daemon/generation.h"
#include "scanner/daemon/listener.h"
#include "scanner/daemon/log.h"
#include "scanner/daemon/metrics.h"

struct server {
    const struct arguments *arguments;
    struct budget budget;
    struct arena arena;
    struct event_base *events;
    LIST_HEAD(, generation) generations; /* the current one first */
    struct listener listeners[SERVICES];
    size_t most_connections; /* for each listener, by the limit on open files */
    struct requests requests;
    struct metrics metrics;
    struct log log;

    bool reload_wanted;
    uint64_t next_reload_ns;
    bool draining;
    uint64_t drain_began_ns;

    unsigned char read_room[64 << 10];
};

/* Serves until it is told to stop, and frees `first`. False, with lines in `errors`, if it could
 * not start. */
bool server_run(const struct arguments *arguments, struct generation *first, struct buf *errors);

static inline const struct generation *server_generation(const struct server *server) {
    return LIST_FIRST(&server->generations);
}

static inline const struct config *server_config(const struct server *server) {
    return &server_generation(server)->config;
}

#endif
