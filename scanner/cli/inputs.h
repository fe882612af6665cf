/* Turns paths into inputs for workers: it opens files, drains pipes and splits mailboxes. */
#ifndef MHTSCAN_CLI_INPUTS_H
#define MHTSCAN_CLI_INPUTS_H

#include "scanner/cli/paths.h"

#include <sys/stat.h>

/* A small input is in `bytes`; a large one is `size` bytes at the start of `descriptor`. */
struct input {
    struct buf path, bytes;
    int descriptor; /* or -1 */
    size_t size;
    size_t message_index, message_offset, message_line;
    bool only_message;
    bool whole_mailbox;   /* read as one document, after its messages */
    bool across_messages; /* and only for what spans them */
    /* If `fault_kind` is set, the input cannot be scanned. */
    enum gap_reason fault_reason;
    const char *fault_kind;
    char fault[160];
    bool from_file; /* `descriptor` is the file itself, which `opened` describes */
    struct stat opened;
};

struct inputs {
    const struct invocation *call;
    struct paths paths;
    size_t path_count;  /* so far */
    struct stat output; /* a report that is written into a scanned folder is no input */
    struct path path;
    struct reader stream;
    bool reads_across; /* any mailbox may be one message, whatever its name */
    bool in_mailbox, whole_is_due;
    int copy, copy_error;   /* of a mailbox that cannot be read again: a file in memory, or -1 */
    size_t messages, lines; /* of the mailbox so far */
};

void inputs_start(struct inputs *inputs, const struct invocation *call, bool reads_across,
                  struct idler idler);
/* False when there are no more. Else `input` must be released. */
bool inputs_next(struct inputs *inputs, struct input *input);
void inputs_stop(struct inputs *inputs);

/* Marks the input as faulty, and gives true, if its file is no longer as it was when opened. */
bool input_changed(struct input *input);
/* Lets go of all but the path. */
void input_close(struct input *input);
void input_release(struct input *input);

#endif
