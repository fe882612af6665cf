#include "scanner/cli/inputs.h"

#include "scanner/base/simd.h"
#include "scanner/content/sniff.h"
#include "scanner/mime/mbox.h"
#include "scanner/worker/write_fully.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SMALL_FILE = 32 << 10,      /* up to here, to send the bytes costs less than the descriptor */
    SMALL_STREAM = 256 << 10,   /* beyond it, bytes go to a file in memory that a worker can map */
    SEPARATOR_WINDOW = 4 << 10, /* all that mbox.h looks at from the start of a line */
    SEPARATOR_LEAD = 2,         /* and before the line break that precedes it */
};

void inputs_start(struct inputs *inputs, const struct invocation *call, bool reads_across,
                  struct idler idler) {
    *inputs = (struct inputs){.call = call,
                              .reads_across = reads_across,
                              .copy = -1,
                              .stream = {.idler = idler, .window = buf_on(call->arena)}};
    paths_start(&inputs->paths, call, idler);
    fstat(STDOUT_FILENO, &inputs->output);
}

static void close_file(int descriptor) {
    if (descriptor > STDIN_FILENO)
        close(descriptor);
}

void inputs_stop(struct inputs *inputs) {
    if (inputs->in_mailbox || inputs->whole_is_due)
        close_file(inputs->stream.descriptor);
    close_file(inputs->copy);
    buf_free(&inputs->stream.window);
    paths_stop(&inputs->paths);
}

void input_close(struct input *input) {
    close_file(input->descriptor);
    input->descriptor = -1;
    buf_free(&input->bytes);
}

void input_release(struct input *input) {
    input_close(input);
    buf_free(&input->path);
}

static void fail(struct input *input, const char *kind, const char *cause) {
    input->fault_reason = GAP_UNREADABLE;
    input->fault_kind = kind;
    snprintf(input->fault, sizeof input->fault, "The input could not be read: %s.", cause);
}

static bool exceeds_limit(const struct inputs *inputs, struct input *input) {
    size_t limit = inputs->call->scan.limits.input;
    if (input->size <= limit)
        return false;
    input->fault_reason = GAP_LIMIT;
    input->fault_kind = "size";
    snprintf(input->fault, sizeof input->fault,
             "The input was not read: it is over the limit of %zu bytes (--max-input).", limit);
    return true;
}

static void fail_as_changed(struct input *input) {
    fail(input, "changed", "it changed while it was being read");
}

bool input_changed(struct input *input) {
    struct stat now;
    if (!input->from_file || fstat(input->descriptor, &now) != 0 ||
        (now.st_size == input->opened.st_size &&
         now.st_mtim.tv_sec == input->opened.st_mtim.tv_sec &&
         now.st_mtim.tv_nsec == input->opened.st_mtim.tv_nsec))
        return false;
    fail_as_changed(input);
    return true;
}

static bool move_to_memory_file(struct input *input) {
    input->descriptor = memfd_create("input", MFD_CLOEXEC);
    bool moved = input->descriptor >= 0 && write_fully(input->descriptor, buf_span(&input->bytes));
    if (moved)
        buf_free(&input->bytes);
    return moved;
}

static void add_to_copy(struct inputs *inputs, span bytes) {
    size_t limit = inputs->call->scan.limits.input;
    bytes = span_sub(bytes, 0, limit - size_min(limit, inputs->stream.offset));
    if (inputs->copy >= 0 && !inputs->copy_error && !write_fully(inputs->copy, bytes))
        inputs->copy_error = errno;
}

static void take_from_stream(struct inputs *inputs, struct input *input, size_t size) {
    span bytes = span_sub(reader_pending(&inputs->stream), 0, size);
    add_to_copy(inputs, bytes);
    reader_take(&inputs->stream, size);
    inputs->lines += inputs->in_mailbox ? span_count_byte(bytes, '\n') : 0;
    input->size += size;
    if (input->fault_kind || exceeds_limit(inputs, input))
        return;
    if (input->size <= SMALL_STREAM)
        buf_add(&input->bytes, bytes);
    else if (!(input->descriptor >= 0 || move_to_memory_file(input)) ||
             !write_fully(input->descriptor, bytes))
        fail(input, "read", strerror(errno));
}

/* As in cur/1700000000.M1P2.host:2,S. */
static bool is_in_maildir(span path) {
    size_t slash = span_rfind_byte(path, '/');
    if (slash == NO_OFFSET || !ascii_is_digit(span_at(path, slash + 1)))
        return false;
    span folder = span_sub(path, 0, slash);
    size_t above = span_rfind_byte(folder, '/');
    folder = span_from(folder, above == NO_OFFSET ? 0 : above + 1);
    return span_eq(folder, SPAN("cur")) || span_eq(folder, SPAN("new"));
}

/* A program that opens the file by such a name reads one document, in which a "From " line is only
 * content. If that reading were not scanned too, such a line could cut an encoded body in two. */
static bool is_named_as_document(const struct path *path) {
    span name = span_cstr(path->name);
    enum content_class promised = sniff_name(name).class;
    bool typed =
        promised != CLASS_UNKNOWN && promised != CLASS_TEXT && !span_iends(name, SPAN(".mbox"));
    return path->kind == PATH_FILE && (typed || is_in_maildir(name));
}

/* Under any other name, only the content could say that it is a mailbox, and it cannot. No one
 * message is as large as the limit. */
static bool is_read_across(const struct inputs *inputs) {
    return inputs->reads_across && inputs->stream.offset <= inputs->call->scan.limits.input &&
           !span_iends(span_cstr(inputs->path.name), SPAN(".mbox"));
}

static bool is_to_be_split(const struct inputs *inputs, span start) {
    return !inputs->call->no_split && mbox_starts(start);
}

static void end_stream(struct inputs *inputs, struct input *input) {
    if (inputs->stream.error)
        fail(input, "read", strerror(inputs->stream.error));
    inputs->whole_is_due =
        input->message_index > 1 && (is_named_as_document(&inputs->path) || is_read_across(inputs));
    inputs->in_mailbox = false;
    if (inputs->whole_is_due)
        return;
    close_file(inputs->stream.descriptor);
    close_file(inputs->copy);
    inputs->copy = -1;
}

/* The mailbox passes through a window, so its size does not matter. */
static void read_message(struct inputs *inputs, struct input *input) {
    struct reader *stream = &inputs->stream;
    input->message_index = ++inputs->messages;
    input->message_offset = stream->offset;
    input->message_line = inputs->lines;
    for (size_t from = 0;; reader_fill(stream)) {
        span pending = reader_pending(stream);
        size_t end = mbox_next(pending, from);
        if (stream->ended || end + SEPARATOR_WINDOW <= pending.len) {
            take_from_stream(inputs, input, end);
            break;
        }
        if (pending.len > 2 * SEPARATOR_WINDOW) {
            take_from_stream(inputs, input, pending.len - SEPARATOR_WINDOW - SEPARATOR_LEAD);
            from = SEPARATOR_LEAD;
        }
    }
    if (stream->ended && !reader_pending(stream).len) {
        input->only_message = inputs->messages == 1;
        end_stream(inputs, input);
    }
}

static void read_stream(struct inputs *inputs, struct input *input, int descriptor,
                        bool may_block) {
    struct reader *stream = &inputs->stream;
    reader_start(stream, descriptor, may_block);
    while (reader_pending(stream).len < SEPARATOR_WINDOW && reader_fill(stream))
        continue;
    if (is_to_be_split(inputs, reader_pending(stream))) {
        inputs->in_mailbox = true;
        inputs->messages = inputs->lines = 0;
        bool copies = may_block && is_read_across(inputs);
        inputs->copy = copies ? memfd_create("mailbox", MFD_CLOEXEC) : -1;
        inputs->copy_error = copies && inputs->copy < 0 ? errno : 0;
        read_message(inputs, input);
        return;
    }
    do
        take_from_stream(inputs, input, reader_pending(stream).len);
    while (!input->fault_kind && reader_fill(stream));
    end_stream(inputs, input);
}

static void read_mailbox_whole(struct inputs *inputs, struct input *input) {
    inputs->whole_is_due = false;
    input->descriptor = inputs->stream.descriptor;
    input->size = inputs->stream.offset;
    input->whole_mailbox = true;
    if (inputs->copy >= 0) {
        close_file(input->descriptor);
        input->descriptor = inputs->copy;
        inputs->copy = -1;
    }
    input->across_messages = !is_named_as_document(&inputs->path);
    if (inputs->copy_error)
        fail(input, "read", strerror(inputs->copy_error));
    else
        exceeds_limit(inputs, input);
}

static void read_file(struct inputs *inputs, struct input *input, int descriptor) {
    size_t size = (size_t)input->opened.st_size;
    /* One byte more than the size shows whether the file has grown. */
    size_t asked = size <= SMALL_FILE ? size + 1 : SEPARATOR_WINDOW;
    unsigned char *room = buf_reserve(&input->bytes, asked);
    ssize_t got = room ? pread(descriptor, room, asked, 0) : -1;
    if (got < 0) {
        fail(input, "read", strerror(room ? errno : ENOMEM));
        close_file(descriptor);
        return;
    }
    /* Some file systems give every file the size 0. */
    if (is_to_be_split(inputs, span_of(room, (size_t)got)) || (got && !size)) {
        read_stream(inputs, input, descriptor, false);
        return;
    }
    input->size = size;
    if (!exceeds_limit(inputs, input) && size > SMALL_FILE) {
        buf_free(&input->bytes);
        input->descriptor = descriptor;
        input->from_file = true;
        return;
    }
    if (!input->fault_kind && (size_t)got != size)
        fail_as_changed(input);
    input->bytes.len = (size_t)got;
    close_file(descriptor);
}

static int open_path(const struct path *path) {
    if (path->kind == PATH_STANDARD_INPUT)
        return STDIN_FILENO;
    /* The open of a FIFO waits for a writer, and one may have been put in place of a file. */
    int flags = O_RDONLY | O_CLOEXEC | O_NOCTTY | (path->kind == PATH_PIPE ? 0 : O_NONBLOCK);
    return path->from_folder ? openat(path->folder, path->from_folder, flags)
                             : open(path->name, flags);
}

/* False for a file that is no input. */
static bool read_path(struct inputs *inputs, struct input *input) {
    const struct path *path = &inputs->path;
    if (path->kind == PATH_PIPE)
        inputs->stream.idler.run(inputs->stream.idler.context);
    int descriptor = path->kind == PATH_REFUSED ? -1 : open_path(path);
    const struct stat *status = &input->opened;
    if (descriptor < 0 || fstat(descriptor, &input->opened) != 0) {
        fail(input, "open",
             path->kind == PATH_REFUSED           ? path->cause
             : errno == ENOENT && path->in_folder ? "it vanished after its folder was listed"
                                                  : strerror(errno));
        close_file(descriptor);
    } else if (path->in_folder && status->st_ino == inputs->output.st_ino &&
               status->st_dev == inputs->output.st_dev) {
        close_file(descriptor);
        return false;
    } else if (S_ISREG(status->st_mode) &&
               (path->kind == PATH_FILE || lseek(descriptor, 0, SEEK_CUR) == 0)) {
        read_file(inputs, input, descriptor);
    } else if (path->kind == PATH_FILE) {
        fail_as_changed(input);
        close_file(descriptor);
    } else {
        read_stream(inputs, input, descriptor, true);
    }
    return true;
}

bool inputs_next(struct inputs *inputs, struct input *input) {
    struct buf empty = buf_on(inputs->call->arena);
    *input = (struct input){.path = empty, .bytes = empty, .descriptor = -1};
    if (inputs->in_mailbox) {
        read_message(inputs, input);
    } else if (inputs->whole_is_due) {
        read_mailbox_whole(inputs, input);
    } else {
        do {
            if (!paths_next(&inputs->paths, &inputs->path))
                return false;
            inputs->path_count++;
        } while (!read_path(inputs, input));
    }
    buf_add(&input->path, span_cstr(inputs->path.name));
    if (input->bytes.failed || input->path.failed)
        fail(input, "read", strerror(ENOMEM));
    return true;
}
