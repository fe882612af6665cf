/* What passes between the pool and a worker. Both ends are the same program, so structs go as they
 * are. The worker trusts the pool; the pool checks all that a worker sends. */
#ifndef MHTSCAN_WORKER_WIRE_H
#define MHTSCAN_WORKER_WIRE_H

#include "scanner/worker/pool.h"

enum {
    WIRE_MAX_DEPTH = 128, /* jobs that a worker has been sent and has not answered */
    WIRE_MAX_FINDINGS = 512,
};

/* It is followed by `strings_size` bytes of strings (path, base URL, passwords, ignored ids), and
 * then by the input, unless that comes as a descriptor. */
struct wire_job {
    struct scan_options options;
    struct render_options render;
    bool renders, wants_parts, wants_facts, has_descriptor, rebuilt;
    size_t message_index, message_offset, message_line;
    size_t offset, length;
    size_t strings_size;
};

enum frame_type {
    FRAME_ANSWER, /* output and summary; it ends a job */
    FRAME_PART,   /* name and bytes */
    FRAME_FACT,   /* text and nothing */
};

/* It is followed by two runs of bytes. */
struct wire_frame {
    size_t type;
    size_t first_size, second_size;
};

/* Shared memory, which tells the pool what a worker was doing when it died. */
struct wire_progress {
    volatile size_t running;  /* the job's number, from 1; 0 between jobs */
    volatile int start_error; /* errno */
};

/* Adds a job's header and strings, but not its input. */
void wire_add_job(struct buf *out, const struct job *job);
size_t wire_job_length(const struct job *job);
/* Points `header->options` and `input` at the strings. False without memory. */
bool wire_read_strings(struct wire_job *header, span strings, struct buf *lists,
                       struct scan_input *input);

/* An answer is begun, given its output, and ended. `render` may be NULL. */
size_t wire_begin_answer(struct buf *out);
void wire_end_answer(struct buf *out, size_t start, const struct report *report,
                     const struct render_options *render, bool abandoned);
void wire_add_failure(struct buf *out, const struct job *job, struct scan_failure failure);
/* Calls the job's `done`, or returns false if the summary is malformed. */
bool wire_deliver_answer(struct job *job, span output, span summary);

#endif
