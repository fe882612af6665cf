/* Starts and ends a worker, sends it jobs, and checks and delivers its frames. */
#include "scanner/worker/channel.h"

#include "scanner/worker/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    READ_SIZE = 256 << 10,
    COPIED_INPUT = 32 << 10,
    KEPT_BUFFER = 1 << 20,
    SOCKET_BUFFER = 1 << 20,
};

void job_queue_add(struct job_queue *queue, struct job *job) {
    job->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = job;
    queue->last = job;
    queue->count++;
    queue->bytes += wire_job_length(job);
}

struct job *job_queue_take(struct job_queue *queue) {
    struct job *job = queue->first;
    if (job) {
        queue->first = job->next;
        queue->count--;
        queue->bytes -= wire_job_length(job);
    }
    return job;
}

/* Signals wait until the child has shed the parent's handlers. */
static pid_t start_worker(const struct pool_settings *settings, int socket,
                          struct wire_progress *progress) {
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    pid_t pid = fork();
    if (pid == 0)
        worker_run(settings, socket, progress);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return pid;
}

bool channel_open(struct channel *channel, const struct pool_settings *settings,
                  struct arena *arena) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        setsockopt(ends[i], SOL_SOCKET, SO_SNDBUF, &(int){SOCKET_BUFFER}, sizeof(int));
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    struct wire_progress *progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t pid = progress == MAP_FAILED ? -1 : start_worker(settings, ends[1], progress);
    int error = errno;
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        if (progress != MAP_FAILED)
            munmap(progress, sizeof *progress);
        errno = error;
        return false;
    }
    madvise(progress, sizeof *progress, MADV_DONTFORK); /* later workers must not see it */
    *channel = (struct channel){
        .pid = pid,
        .socket = ends[0],
        .progress = progress,
        .max_frame = worker_memory(settings->limits, settings->limits.input),
        .in = buf_on(arena),
        .out = buf_on(arena),
    };
    return true;
}

struct channel_end channel_close(struct channel *channel) {
    struct channel_end end = {.unanswered = channel->jobs};
    kill(channel->pid, SIGKILL);
    while (waitpid(channel->pid, &end.status, 0) < 0 && errno == EINTR)
        continue;
    end.start_error = channel->progress->start_error;
    size_t running = channel->progress->running;
    if (running > channel->answered) {
        end.running = channel->jobs.first;
        for (size_t number = channel->answered + 1; end.running && number < running; number++)
            end.running = end.running->next;
    }
    close(channel->socket);
    munmap(channel->progress, sizeof *channel->progress);
    buf_free(&channel->in);
    buf_free(&channel->out);
    *channel = (struct channel){0};
    return end;
}

static void restart_clock(struct channel *channel) {
    channel->quiet_ticks = 0;
    channel->quiet_since_ns = clock_ns();
}

void channel_add(struct channel *channel, struct job *job) {
    if (!channel->jobs.count)
        restart_clock(channel);
    job_queue_add(&channel->jobs, job);
    wire_add_job(&channel->out, job);
    span bytes = job->input.bytes;
    if (!bytes.ptr)
        channel->descriptors.items[channel->descriptors.count++] = job->descriptor;
    else if (bytes.len <= COPIED_INPUT)
        buf_add(&channel->out, bytes);
    else
        channel->tail = bytes;
}

bool channel_send(struct channel *channel) {
    if (channel->out.failed)
        return false;
    span staged = span_from(buf_span(&channel->out), channel->sent);
    ssize_t sent = descriptors_send(&channel->descriptors, channel->socket, staged, channel->tail);
    /* Descriptors in transit are limited for each user, so other programs' can fill the quota. */
    if (sent < 0)
        return errno == EAGAIN || errno == EINTR || errno == ETOOMANYREFS;
    if ((size_t)sent < staged.len) {
        channel->sent += (size_t)sent;
    } else {
        channel->out.len = channel->sent = 0;
        channel->tail = span_from(channel->tail, (size_t)sent - staged.len);
    }
    return true;
}

static bool deliver_answer(struct channel *channel, span output, span summary) {
    /* An answer to a job that is still being sent would free memory that is still in use. */
    if (channel->jobs.count == 1 && channel_is_sending(channel))
        return false;
    struct job_queue before = channel->jobs;
    if (!wire_deliver_answer(job_queue_take(&channel->jobs), output, summary)) {
        channel->jobs = before;
        return false;
    }
    channel->answered++;
    restart_clock(channel);
    return true;
}

static bool deliver(struct channel *channel, size_t type, span first, span second) {
    struct job *job = channel->jobs.first;
    if (!job)
        return false;
    if (type == FRAME_ANSWER)
        return deliver_answer(channel, first, second);
    if (type == FRAME_PART && job->part)
        job->part(job, first, second);
    else if (type == FRAME_FACT && job->fact)
        job->fact(job, first);
    else
        return false;
    job->streamed = true;
    return true;
}

static bool deliver_frames(struct channel *channel) {
    struct buf *in = &channel->in;
    span rest = buf_span(in);
    struct wire_frame frame;
    while (rest.len >= sizeof frame) {
        memcpy(&frame, rest.ptr, sizeof frame);
        span body = span_from(rest, sizeof frame);
        size_t size = size_add(frame.first_size, frame.second_size);
        if (size > channel->max_frame)
            return false;
        if (size > body.len)
            break;
        if (!deliver(channel, frame.type, span_sub(body, 0, frame.first_size),
                     span_sub(body, frame.first_size, frame.second_size)))
            return false;
        rest = span_from(body, size);
    }
    if (rest.len < in->len)
        memmove(in->ptr, rest.ptr, rest.len);
    in->len = rest.len;
    if (!in->len && in->capacity > KEPT_BUFFER)
        buf_free(in);
    return true;
}

bool channel_receive(struct channel *channel) {
    struct buf *in = &channel->in;
    unsigned char *room = buf_reserve(in, READ_SIZE);
    if (!room)
        return false;
    ssize_t got = read(channel->socket, room, in->capacity - in->len);
    if (got <= 0)
        return got < 0 && (errno == EAGAIN || errno == EINTR);
    in->len += (size_t)got;
    return deliver_frames(channel);
}
