/* Passes open files over a Unix socket. */
#ifndef MHTSCAN_WORKER_DESCRIPTORS_H
#define MHTSCAN_WORKER_DESCRIPTORS_H

#include "scanner/base/span.h"

#include <sys/types.h>

enum { DESCRIPTORS_MAX = 128 };

struct descriptors {
    int items[DESCRIPTORS_MAX]; /* oldest first */
    size_t count;
};

/* Like read(). What arrives with the bytes joins `queue`, up to `most` in all. If more arrives, or
 * the process can open no more, this fails with EMFILE. */
ssize_t descriptors_receive(struct descriptors *queue, size_t most, int socket, void *room,
                            size_t size);
/* The oldest, or -1. */
int descriptors_take(struct descriptors *queue);
/* Like writev() on two runs of bytes. Once any byte has gone, so has all of `queue`. */
ssize_t descriptors_send(struct descriptors *queue, int socket, span first, span second);

#endif
