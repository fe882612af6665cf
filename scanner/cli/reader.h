/* A window on a file or pipe that is read from front to back. */
#ifndef MHTSCAN_CLI_READER_H
#define MHTSCAN_CLI_READER_H

#include "scanner/base/buf.h"

/* Called before a wait for a slow writer, so that finished work need not wait too. */
struct idler {
    void (*run)(void *context);
    void *context;
};

struct reader {
    int descriptor;
    bool may_block;
    struct idler idler;
    struct buf window;
    size_t taken;  /* of the window */
    size_t offset; /* in the file, of the first byte that is not yet taken */
    bool ended;
    int error;
};

/* Keeps the memory of the window. */
void reader_start(struct reader *reader, int descriptor, bool may_block);
/* Adds to what is pending, which may move. False at the end, and after an error. */
bool reader_fill(struct reader *reader);

static inline span reader_pending(const struct reader *reader) {
    return span_from(buf_span(&reader->window), reader->taken);
}

static inline void reader_take(struct reader *reader, size_t size) {
    reader->taken += size;
    reader->offset += size;
}

#endif
