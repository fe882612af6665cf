/* Shares jobs out among the workers, watches their time and replaces those that are lost. */
#include "scanner/worker/pool.h"

#include "scanner/worker/channel.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    TICKS_PER_SECOND = 4,
    MAX_PENDING = 512, /* each may hold a descriptor */
    LOW_LATENCY_DEPTH = 4,
    SLOW_JOB_NS = 5000000, /* a server puts nothing behind such a job */
    /* A worker gets no further job while it has this many bytes to scan. */
    BATCH_BACKLOG = 8 << 20,
    LOW_LATENCY_BACKLOG = 64 << 10,
    /* How often a job may be first in line at a worker that dies between jobs. */
    MAX_ATTEMPTS = 4,
};

struct pool {
    struct pool_settings settings;
    struct budget budget;
    struct arena arena;
    int epoll, timer;
    size_t depth, backlog;
    size_t losses;
    struct job_queue waiting;
    struct channel channels[];
};

static bool watch(const struct pool *pool, int operation, struct channel *channel) {
    struct epoll_event event = {EPOLLIN | (channel->watched_for_room ? EPOLLOUT : 0), {channel}};
    return epoll_ctl(pool->epoll, operation, channel->socket, &event) == 0;
}

static bool start(struct pool *pool, struct channel *channel) {
    if (!channel_open(channel, &pool->settings, &pool->arena))
        return false;
    if (watch(pool, EPOLL_CTL_ADD, channel))
        return true;
    int error = errno;
    channel_close(channel);
    errno = error;
    return false;
}

static struct channel_end stop(struct pool *pool, struct channel *channel) {
    watch(pool, EPOLL_CTL_DEL, channel);
    return channel_close(channel);
}

static bool start_missing(struct pool *pool) {
    for (size_t i = 0; i < pool->settings.workers; i++)
        if (!pool->channels[i].pid && !start(pool, &pool->channels[i]))
            return false;
    return true;
}

static void fail_to_start(struct job *job, int error) {
    char message[200];
    snprintf(message, sizeof message, "No sandboxed worker could be started: %s.", strerror(error));
    job_fail(job, GAP_INTERNAL, "worker", message);
}

static void blame(struct job *job, const struct channel_end *end, bool hung) {
    int signal_number = WIFSIGNALED(end->status) ? WTERMSIG(end->status) : 0;
    char message[200];
    if (end->start_error) {
        fail_to_start(job, end->start_error);
    } else if (hung) {
        snprintf(message, sizeof message, "The scan was stopped at its limit of %zu s.",
                 job->options->limits.seconds);
        job_fail(job, GAP_LIMIT, "time", message);
    } else if (signal_number == SIGBUS && !job->input.bytes.ptr) {
        job_fail(job, GAP_UNREADABLE, "read",
                 "The file could not be read: it shrank or its device failed during the scan.");
    } else {
        snprintf(message, sizeof message, "The worker ended during the scan: %s.",
                 signal_number ? strsignal(signal_number) : "it gave up");
        job_fail(job, GAP_INTERNAL, "worker", message);
    }
}

/* The jobs that are not to blame go back to the front of the queue. */
static void lose(struct pool *pool, struct channel *channel, bool hung) {
    struct channel_end end = stop(pool, channel);
    pool->losses++;
    struct job *first = end.unanswered.first;
    if (first && !end.running && ++first->attempts >= MAX_ATTEMPTS) {
        end.running = first;
        hung = false;
    }
    struct job_queue again = {0}, failed = {0};
    for (struct job *job; (job = job_queue_take(&end.unanswered));)
        job_queue_add(job == end.running || job->streamed || end.start_error ? &failed : &again,
                      job);
    for (struct job *job; (job = job_queue_take(&pool->waiting));)
        job_queue_add(&again, job);
    pool->waiting = again;
    for (struct job *job; (job = job_queue_take(&failed));)
        blame(job, &end, hung);
}

static bool takes_jobs(const struct pool *pool, const struct channel *channel) {
    if (pool->settings.low_latency && channel->jobs.count &&
        clock_ns() - channel->quiet_since_ns > SLOW_JOB_NS)
        return false;
    return channel->jobs.count < pool->depth && channel->jobs.bytes < pool->backlog &&
           !channel->tail.len && !channel->watched_for_room;
}

/* The worker with least to do, which is started if need be. NULL if all have enough. */
static struct channel *choose(struct pool *pool, int *start_error) {
    struct channel *best = NULL, *unstarted = NULL;
    for (size_t i = 0; i < pool->settings.workers; i++) {
        struct channel *channel = &pool->channels[i];
        if (!channel->pid)
            unstarted = channel;
        else if (!channel->jobs.count)
            return channel;
        else if (takes_jobs(pool, channel) && (!best || channel->jobs.bytes < best->jobs.bytes))
            best = channel;
    }
    if (!unstarted || *start_error)
        return best;
    if (start(pool, unstarted))
        return unstarted;
    *start_error = errno;
    return best;
}

static void send_jobs(struct pool *pool, struct channel *channel) {
    if (!channel_send(channel)) {
        lose(pool, channel, false);
    } else if (channel->watched_for_room != channel_is_sending(channel)) {
        channel->watched_for_room = !channel->watched_for_room;
        watch(pool, EPOLL_CTL_MOD, channel);
    }
}

void pool_send(struct pool *pool) {
    while (pool->waiting.count) {
        int start_error = 0;
        size_t losses = pool->losses;
        for (struct channel *next; pool->waiting.count && (next = choose(pool, &start_error));)
            channel_add(next, job_queue_take(&pool->waiting));
        if (start_error && pool_pending(pool) == pool->waiting.count) {
            fail_to_start(job_queue_take(&pool->waiting), start_error);
            continue;
        }
        for (size_t i = 0; i < pool->settings.workers; i++)
            if (channel_is_sending(&pool->channels[i]) && !pool->channels[i].watched_for_room)
                send_jobs(pool, &pool->channels[i]);
        if (losses == pool->losses)
            return;
    }
}

/* Time is counted in the ticks that this process was awake for, so a worker is not blamed for a
 * parent that was stopped or blocked. The grace lets the scan's own deadline come first. */
static void tick(struct pool *pool) {
    uint64_t expirations;
    if (read(pool->timer, &expirations, sizeof expirations) < 0)
        return;
    for (size_t i = 0; i < pool->settings.workers; i++) {
        struct channel *channel = &pool->channels[i];
        if (!channel->jobs.count)
            continue;
        size_t allowed = size_mul(channel->jobs.first->options->limits.seconds, TICKS_PER_SECOND);
        if (++channel->quiet_ticks > size_add(allowed, allowed / 8 + TICKS_PER_SECOND))
            lose(pool, channel, true);
    }
    if (pool->settings.low_latency)
        start_missing(pool);
}

void pool_work(struct pool *pool, bool wait) {
    pool_send(pool);
    struct epoll_event events[64];
    int count =
        epoll_wait(pool->epoll, events, COUNT_OF(events), wait && pool_pending(pool) ? -1 : 0);
    bool ticked = false;
    for (int i = 0; i < count; i++) {
        struct channel *channel = events[i].data.ptr;
        if (!channel)
            ticked = true;
        else if (events[i].events == EPOLLOUT)
            send_jobs(pool, channel);
        else if (!channel_receive(channel))
            lose(pool, channel, false);
    }
    if (ticked)
        tick(pool);
    pool_send(pool);
}

static bool start_timer(struct pool *pool) {
    struct timespec period = {.tv_nsec = 1000000000 / TICKS_PER_SECOND};
    pool->timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    return pool->timer >= 0 &&
           timerfd_settime(pool->timer, 0, &(struct itimerspec){period, period}, NULL) == 0 &&
           epoll_ctl(pool->epoll, EPOLL_CTL_ADD, pool->timer,
                     &(struct epoll_event){.events = EPOLLIN}) == 0;
}

struct pool *pool_new(const struct pool_settings *settings) {
    size_t workers = size_max(settings->workers, 1);
    struct pool *pool =
        calloc(1, size_add(sizeof *pool, size_mul(workers, sizeof(struct channel))));
    if (!pool)
        return NULL;
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): calloc refuses a saturated size
    pool->settings = *settings;
    pool->settings.workers = workers;
    size_t depth = settings->low_latency ? LOW_LATENCY_DEPTH : WIRE_MAX_DEPTH;
    pool->depth = size_max(size_min(depth, MAX_PENDING / workers), 2);
    pool->backlog = settings->low_latency ? LOW_LATENCY_BACKLOG : BATCH_BACKLOG;
    budget_start_unlimited(&pool->budget);
    pool->arena = arena_on(&pool->budget);
    /* If it were ignored, a worker's id could be given to another process before it is killed. */
    signal(SIGCHLD, SIG_DFL);
    pool->timer = -1;
    pool->epoll = epoll_create1(EPOLL_CLOEXEC);
    if (pool->epoll >= 0 && start_timer(pool) && (!settings->low_latency || start_missing(pool))) {
        /* It gets ready while the caller finds the inputs. A failure shows again with the first
         * job. */
        if (!pool->channels[0].pid)
            start(pool, &pool->channels[0]);
        return pool;
    }
    int error = errno;
    pool_free(pool);
    errno = error;
    return NULL;
}

void pool_free(struct pool *pool) {
    if (!pool)
        return;
    for (size_t i = 0; i < pool->settings.workers; i++) {
        pool->channels[i].jobs = (struct job_queue){0};
        if (pool->channels[i].pid)
            channel_close(&pool->channels[i]);
    }
    close(pool->timer);
    close(pool->epoll);
    arena_free(&pool->arena);
    free(pool);
}

void pool_cancel(struct pool *pool) {
    struct job_queue cancelled = pool->waiting;
    pool->waiting = (struct job_queue){0};
    for (size_t i = 0; i < pool->settings.workers; i++) {
        if (!pool->channels[i].pid)
            continue;
        struct channel_end end = stop(pool, &pool->channels[i]);
        for (struct job *job; (job = job_queue_take(&end.unanswered));)
            job_queue_add(&cancelled, job);
    }
    for (struct job *job; (job = job_queue_take(&cancelled));)
        job_fail(job, GAP_INTERNAL, "stopped", "The scanner was stopped before the scan ended.");
}

void pool_submit(struct pool *pool, struct job *job) {
    job->rules = pool->settings.rules;
    job->attempts = 0;
    job->streamed = false;
    job_queue_add(&pool->waiting, job);
}

bool pool_has_room(const struct pool *pool) {
    size_t jobs = 0, bytes = 0;
    for (size_t i = 0; i < pool->settings.workers; i++) {
        const struct channel *channel = &pool->channels[i];
        if (takes_jobs(pool, channel)) {
            jobs += pool->depth - channel->jobs.count;
            bytes += pool->backlog - channel->jobs.bytes;
        }
    }
    return pool->waiting.count < jobs && pool->waiting.bytes < bytes;
}

size_t pool_pending(const struct pool *pool) {
    size_t count = pool->waiting.count;
    for (size_t i = 0; i < pool->settings.workers; i++)
        count += pool->channels[i].jobs.count;
    return count;
}

int pool_descriptor(const struct pool *pool) {
    return pool->epoll;
}

size_t pool_losses(const struct pool *pool) {
    return pool->losses;
}

size_t pool_default_workers(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}
