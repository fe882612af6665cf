/* Settings, rules and the workers that were forked with them. A reload makes a new generation; the
 * old one stays until its last job is done. */
#ifndef MHTSCAN_DAEMON_GENERATION_H
#define MHTSCAN_DAEMON_GENERATION_H

#include "scanner/daemon/config.h"

#include <event2/event.h>
#include <sys/queue.h>
#include <time.h>

struct generation {
    struct budget budget;
    struct arena arena;
    struct config config;
    struct ruleset *rules;
    time_t loaded;
    struct pool *pool;
    struct event *pool_event;
    LIST_ENTRY(generation) link;
};

/* Both fail with a line in `errors` for each fault. */
struct generation *generation_load(const struct arguments *arguments, struct buf *errors);
bool generation_start(struct generation *generation, struct event_base *events, struct buf *errors);
/* Waits for a first scan, which shows that the sandbox can be entered on this system. */
bool generation_probe(struct generation *generation, struct buf *errors);
void generation_free(struct generation *generation);

#endif
