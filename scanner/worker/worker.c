/* Reads jobs, scans and answers. Answers are held back for a moment while more jobs are waiting,
 * so that small inputs share their system calls and wake-ups. */
#include "scanner/worker/worker.h"

#include "scanner/worker/descriptors.h"
#include "scanner/worker/heap.h"
#include "scanner/worker/sandbox.h"
#include "scanner/worker/write_fully.h"

#include <errno.h>
#include <openssl/crypto.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    READ_SIZE = 128 << 10,
    SMALL_INPUT = 128 << 10, /* copying this much is cheaper than mapping it */
    KEPT_BUFFER = 4 << 20,
    STACK_PER_LEVEL = 64 << 10,
    LIBRARY_MEMORY = 256 << 20, /* for what is not charged to the scan's budget */
    NS_PER_BYTE = 8,            /* more than a usual job takes */
    HOLD_BATCH_NS = 3000000,
    HOLD_LOW_LATENCY_NS = 100000,
};

static_assert(+WIRE_MAX_DEPTH <= +DESCRIPTORS_MAX, "each waiting job may bring a file");

struct worker {
    const struct pool_settings *settings;
    int socket;
    struct sandbox sandbox;
    struct scanner *scanner;
    struct descriptors descriptors;
    struct buf in, out, file, lists, scratch;
    size_t consumed; /* of `in` */
    uint64_t flushed_ns;
};

struct mapping {
    void *start;
    size_t size;
};

size_t worker_memory(struct limits limits, size_t size) {
    return size_add(size_add(size, budget_memory(limits, size)), LIBRARY_MEMORY);
}

static void write_all(const struct worker *worker, span bytes) {
    if (!write_fully(worker->socket, bytes))
        _exit(EXIT_FAILURE);
}

static void flush(struct worker *worker) {
    if (worker->out.failed)
        _exit(EXIT_FAILURE);
    write_all(worker, buf_span(&worker->out));
    worker->out.len = 0;
    if (worker->out.capacity > KEPT_BUFFER)
        buf_free(&worker->out);
    worker->flushed_ns = clock_ns();
}

/* The next `size` bytes from the pool. They stay where they are until the next call. */
static span receive(struct worker *worker, size_t size) {
    struct buf *in = &worker->in;
    if (in->len - worker->consumed < size) {
        flush(worker);
        span kept = span_from(buf_span(in), worker->consumed);
        if (kept.len)
            memmove(in->ptr, kept.ptr, kept.len);
        else if (in->capacity > KEPT_BUFFER)
            buf_free(in);
        in->len = kept.len;
        worker->consumed = 0;
        if (!buf_reserve(in, size_max(size - in->len, READ_SIZE)))
            _exit(EXIT_FAILURE);
        while (in->len < size) {
            /* Asleep in recvmsg, we would also be woken each time the pool read an answer. */
            poll(&(struct pollfd){.fd = worker->socket, .events = POLLIN}, 1, -1);
            ssize_t got = descriptors_receive(&worker->descriptors, WIRE_MAX_DEPTH, worker->socket,
                                              in->ptr + in->len, in->capacity - in->len);
            if (got == 0 || (got < 0 && errno != EINTR))
                _exit(got ? EXIT_FAILURE : EXIT_SUCCESS);
            in->len += got < 0 ? 0 : (size_t)got;
        }
        worker->flushed_ns = clock_ns();
    }
    worker->consumed += size;
    return span_sub(buf_span(in), worker->consumed - size, size);
}

static void stream(struct worker *worker, enum frame_type type, span second) {
    struct wire_frame frame = {type, worker->scratch.len, second.len};
    worker->out.failed |= worker->scratch.failed;
    buf_add(&worker->out, span_of(&frame, sizeof frame));
    buf_add(&worker->out, buf_span(&worker->scratch));
    worker->scratch.len = 0;
    if (second.len || worker->out.len > READ_SIZE)
        flush(worker);
    write_all(worker, second);
}

static void stream_part(void *context, const struct part *part, span bytes) {
    struct worker *worker = context;
    worker->settings->name_part(&worker->scratch, part);
    stream(worker, FRAME_PART, bytes);
}

static void stream_fact(void *context, const struct document *document, const struct fact *fact) {
    struct worker *worker = context;
    worker->settings->render_fact(&worker->scratch, document, fact);
    stream(worker, FRAME_FACT, NO_SPAN);
}

/* Each loader gives NULL, or the cause of its failure. */
static const char *read_file(struct buf *file, int fd, const struct wire_job *job, span *bytes) {
    if (file->failed || file->capacity > KEPT_BUFFER)
        buf_free(file);
    file->len = 0;
    if (!buf_reserve(file, job->length + 1))
        return strerror(ENOMEM);
    while (file->len < job->length) {
        ssize_t got = pread(fd, file->ptr + file->len, job->length - file->len,
                            (off_t)(job->offset + file->len));
        if (got <= 0)
            return got ? strerror(errno) : "it shrank while it was being read";
        file->len += (size_t)got;
    }
    *bytes = buf_span(file);
    return NULL;
}

static const char *load_file(struct worker *worker, int fd, const struct wire_job *job,
                             struct mapping *mapping, span *bytes) {
    if (job->length > SMALL_INPUT) {
        size_t skipped = job->offset % (size_t)getpagesize();
        void *start = mmap(NULL, job->length + skipped, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fd,
                           (off_t)(job->offset - skipped));
        if (start != MAP_FAILED) {
            *mapping = (struct mapping){start, job->length + skipped};
            *bytes = span_from(span_of(start, mapping->size), skipped);
            return NULL;
        }
    }
    return read_file(&worker->file, fd, job, bytes);
}

static const struct render_options *render_of(const struct wire_job *job) {
    return job->renders ? &job->render : NULL;
}

static void fail(struct worker *worker, const struct wire_job *job, const struct scan_input *input,
                 struct scan_failure failure) {
    wire_add_failure(&worker->out,
                     &(struct job){.input = *input,
                                   .options = &job->options,
                                   .render = render_of(job),
                                   .rules = worker->settings->rules},
                     failure);
}

static void scan(struct worker *worker, const struct wire_job *job,
                 const struct scan_input *input) {
    const struct pool_settings *settings = worker->settings;
    struct buf *out = &worker->out;
    const struct report *report;
    size_t start;
    if (settings->work) {
        start = wire_begin_answer(out);
        report = settings->work(settings->context, worker->scanner, input, out);
    } else {
        struct scan_observer observer = {worker, job->wants_parts ? stream_part : NULL,
                                         job->wants_facts ? stream_fact : NULL};
        bool observes = job->wants_parts || job->wants_facts;
        report = scanner_run(worker->scanner, input, &job->options, observes ? &observer : NULL);
        start = wire_begin_answer(out);
        if (job->renders)
            render_report(out, report, &job->render);
    }
    wire_end_answer(out, start, report, render_of(job), false);
    if (out->failed) {
        out->failed = false;
        out->len = start;
        fail(worker, job, input,
             (struct scan_failure){GAP_LIMIT, "memory",
                                   "There was not enough memory to write the report."});
    }
}

static void scan_file(struct worker *worker, const struct wire_job *job, struct scan_input *input) {
    int fd = descriptors_take(&worker->descriptors);
    struct mapping mapping = {0};
    const char *cause = load_file(worker, fd, job, &mapping, &input->bytes);
    close(fd);
    if (cause) {
        char message[200];
        snprintf(message, sizeof message, "The file could not be read: %s.", cause);
        fail(worker, job, input, (struct scan_failure){GAP_UNREADABLE, "read", message});
    } else {
        scan(worker, job, input);
    }
    if (mapping.start)
        munmap(mapping.start, mapping.size);
}

static void serve_job(struct worker *worker, struct wire_progress *progress, size_t number) {
    struct wire_job job;
    memcpy(&job, receive(worker, sizeof job).ptr, sizeof job);
    uint64_t hold = worker->settings->low_latency ? HOLD_LOW_LATENCY_NS : HOLD_BATCH_NS;
    uint64_t expected = job.length * NS_PER_BYTE;
    if (worker->out.len && clock_ns() + expected - worker->flushed_ns > hold)
        flush(worker);
    sandbox_allow_memory(&worker->sandbox, worker_memory(job.options.limits, job.length));
    span rest = receive(worker, job.strings_size + (job.has_descriptor ? 0 : job.length));

    progress->running = number;
    struct scan_input input = {.bytes = span_from(rest, job.strings_size),
                               .message_index = job.message_index,
                               .message_offset = job.message_offset,
                               .message_line = job.message_line,
                               .rebuilt = job.rebuilt};
    if (!wire_read_strings(&job, span_sub(rest, 0, job.strings_size), &worker->lists, &input))
        _exit(EXIT_FAILURE);
    if (job.has_descriptor)
        scan_file(worker, &job, &input);
    else
        scan(worker, &job, &input);
    progress->running = 0;
}

void worker_run(const struct pool_settings *settings, int socket, struct wire_progress *progress) {
    sandbox_detach(socket);
    heap_prepare();
    struct budget budget;
    budget_start_unlimited(&budget);
    struct arena arena = arena_on(&budget);
    struct worker worker = {.settings = settings, .socket = socket};
    worker.in = worker.out = worker.file = worker.lists = worker.scratch = buf_on(&arena);
    /* In the sandbox it could not read its configuration, and no report should depend on that. */
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL);
    worker.scanner = scanner_new(settings->rules);
    size_t memory = worker_memory(settings->limits, settings->limits.input);
    if (!worker.scanner ||
        !sandbox_enter(&worker.sandbox, socket, memory, settings->limits.depth * STACK_PER_LEVEL)) {
        progress->start_error = worker.scanner ? errno : ENOMEM;
        _exit(EXIT_FAILURE);
    }
    for (size_t number = 1;; number++)
        serve_job(&worker, progress, number);
}
