/* Confines a worker: it can compute, read the descriptors that it is handed and talk on one
 * socket. Any other system call fails with EPERM, so a library that probes for a file goes on. */
#ifndef MHTSCAN_WORKER_SANDBOX_H
#define MHTSCAN_WORKER_SANDBOX_H

#include <stddef.h>

struct sandbox {
    size_t base;    /* address space in use on entry */
    size_t ceiling; /* of the address space, for good */
    size_t limit;   /* in force */
};

/* For a new child: closes every other descriptor, and leaves signals to the parent. */
void sandbox_detach(int socket);
/* The process may then grow by at most `memory` bytes, and its stack to `stack` bytes if the hard
 * limit allows. False, with errno set, on failure. */
bool sandbox_enter(struct sandbox *sandbox, int socket, size_t memory, size_t stack);
/* Allows only `memory` of that, until the next call. */
void sandbox_allow_memory(struct sandbox *sandbox, size_t memory);

#endif
