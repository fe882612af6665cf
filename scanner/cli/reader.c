#include "scanner/cli/reader.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum { READ_SIZE = 128 << 10, PATIENCE_MS = 50 };

void reader_start(struct reader *reader, int descriptor, bool may_block) {
    if (reader->window.failed)
        buf_free(&reader->window);
    reader->window.len = 0;
    *reader = (struct reader){.descriptor = descriptor,
                              .may_block = may_block,
                              .idler = reader->idler,
                              .window = reader->window};
}

static void wait_for_bytes(const struct reader *reader) {
    struct pollfd readable = {reader->descriptor, POLLIN, 0};
    if (poll(&readable, 1, PATIENCE_MS) > 0)
        return;
    if (reader->idler.run)
        reader->idler.run(reader->idler.context);
    poll(&readable, 1, -1);
}

bool reader_fill(struct reader *reader) {
    struct buf *window = &reader->window;
    if (reader->ended)
        return false;
    if (reader->taken) {
        memmove(window->ptr, window->ptr + reader->taken, window->len - reader->taken);
        window->len -= reader->taken;
        reader->taken = 0;
    }
    unsigned char *room = buf_reserve(window, READ_SIZE);
    ssize_t got = -1;
    errno = ENOMEM;
    while (room) {
        if (reader->may_block)
            wait_for_bytes(reader);
        got = read(reader->descriptor, room, READ_SIZE);
        if (got >= 0 || !(errno == EINTR || (errno == EAGAIN && reader->may_block)))
            break;
    }
    reader->error = got < 0 ? errno : 0;
    reader->ended = got <= 0;
    window->len += got > 0 ? (size_t)got : 0;
    return got > 0;
}
