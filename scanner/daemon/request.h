/* Messages on their way to the workers: the memory that they hold and the queue that they wait in.
 * Both are bounded. When either is full, it is the request that takes most of it that is refused,
 * and not whichever came last. */
#ifndef MHTSCAN_DAEMON_REQUEST_H
#define MHTSCAN_DAEMON_REQUEST_H

#include "scanner/daemon/config.h"

#include <sys/queue.h>

enum request_state {
    REQUEST_IDLE,
    REQUEST_RECEIVING,
    REQUEST_TOO_LARGE, /* these two count what else arrives and throw it away */
    REQUEST_SHED,
    REQUEST_QUEUED,
    REQUEST_RUNNING,
};

enum { PEER_SLOTS = 1024 };

struct requests {
    const struct config *config;
    const struct ruleset *rules;
    struct arena *arena;
    TAILQ_HEAD(request_list, request) holding; /* receiving or queued */
    struct request_list queue;                 /* by turn */
    size_t queued, running;
    size_t buffered;
    uint64_t turn; /* of the request last handed over */
    uint64_t last_turns[PEER_SLOTS];
};

struct request {
    struct requests *all;
    enum request_state state;
    size_t peer; /* a hash of who sent it */
    size_t size;
    uint64_t begun_ns, submitted_ns, turn;
    struct buf bytes;
    /* Their owner may change these between request_begin and request_submit. */
    struct scan_options options;
    struct job job;
    /* Called once for each submission, perhaps before request_submit returns. */
    void (*answer)(struct request *request, const struct job_result *result);
    TAILQ_ENTRY(request) holding_link, queue_link;
};

void requests_start(struct requests *all, const struct config *config, struct arena *arena);
/* Hands over as many as the pool has room for. */
void requests_dispatch(struct requests *all, struct pool *pool);
/* Refuses those that were queued before `cutoff_ns`. */
void requests_expire(struct requests *all, uint64_t cutoff_ns);

/* Starts a message in the mail profile, in place of one that was never submitted. */
void request_begin(struct request *request);
/* Says that `size` more bytes are to come, so that too many can be refused at once. */
void request_expect(struct request *request, size_t size);
void request_add(struct request *request, span bytes);
void request_submit(struct request *request);
/* Scans a regular file instead of added bytes, and closes it. */
void request_submit_file(struct request *request, int descriptor, size_t size);
/* Forgets a request that is not running. */
void request_abandon(struct request *request);

static inline bool request_is_refused(const struct request *request) {
    return request->state == REQUEST_TOO_LARGE || request->state == REQUEST_SHED;
}

static inline bool request_is_submitted(const struct request *request) {
    return request->state == REQUEST_QUEUED || request->state == REQUEST_RUNNING;
}

#endif
