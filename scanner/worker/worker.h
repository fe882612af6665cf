/* The life of a worker process. */
#ifndef MHTSCAN_WORKER_WORKER_H
#define MHTSCAN_WORKER_WORKER_H

#include "scanner/worker/wire.h"

/* For a new child. Enters the sandbox, then answers jobs until the socket closes. */
[[noreturn]] void worker_run(const struct pool_settings *settings, int socket,
                             struct wire_progress *progress);
/* The most that a worker may grow by for an input of `size` bytes. */
size_t worker_memory(struct limits limits, size_t size);

#endif
