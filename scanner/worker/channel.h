/* The pool's end of one worker: its process, its socket and the jobs that it has been given. */
#ifndef MHTSCAN_WORKER_CHANNEL_H
#define MHTSCAN_WORKER_CHANNEL_H

#include "scanner/worker/descriptors.h"
#include "scanner/worker/wire.h"

struct job_queue {
    struct job *first, *last;
    size_t count;
    size_t bytes;
};

void job_queue_add(struct job_queue *queue, struct job *job);
/* NULL if it is empty. */
struct job *job_queue_take(struct job_queue *queue);

struct channel {
    pid_t pid; /* 0 while there is no worker */
    int socket;
    struct wire_progress *progress;
    struct job_queue jobs;
    size_t answered;
    size_t max_frame;
    size_t quiet_ticks; /* since it last answered, while it has had a job */
    uint64_t quiet_since_ns;
    bool watched_for_room;

    struct buf in, out;
    size_t sent; /* of `out` */
    span tail;   /* a large input, which follows `out` without being copied */
    struct descriptors descriptors;
};

/* What became of a worker. */
struct channel_end {
    int status;          /* as from waitpid */
    int start_error;     /* errno, if it never got as far as a job */
    struct job *running; /* may be NULL */
    struct job_queue unanswered;
};

/* False, with errno set, on failure. */
bool channel_open(struct channel *channel, const struct pool_settings *settings,
                  struct arena *arena);
/* Kills the worker and waits for it. */
struct channel_end channel_close(struct channel *channel);

static inline bool channel_is_sending(const struct channel *channel) {
    return channel->out.len || channel->tail.len;
}

/* Not while there is a tail. */
void channel_add(struct channel *channel, struct job *job);
/* Neither blocks. They return false if the worker is gone or makes no sense. */
bool channel_send(struct channel *channel);
bool channel_receive(struct channel *channel);

#endif
