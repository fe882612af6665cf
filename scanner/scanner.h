/* The pipeline, as the workers and the public library call it. Once a scanner exists, a run opens
 * no file and keeps no state beyond the scanner. */
#ifndef MHTSCAN_SCANNER_H
#define MHTSCAN_SCANNER_H

#include "rules/engine/engine.h"

struct scan_options {
    enum scan_mode mode;
    enum profile profile;
    struct limits limits;
    span base_url;
    const span *passwords;
    size_t password_count;
    const span *ignore;
    size_t ignore_count;
    bool md5, sha1;
    bool timings;
    bool every_reading;   /* also where nothing suggests that readers split */
    bool across_messages; /* of a mailbox, only what none of its messages would show */
};

struct scan_input {
    span bytes;
    span path;             /* its last component is the name that rules see */
    size_t message_index;  /* from 1 for a message of an mbox */
    size_t message_offset; /* in that mbox */
    size_t message_line;   /* the number of lines before it */
    bool rebuilt;          /* from milter events */
};

/* For `extract` and `facts`. Either function may be NULL. */
struct scan_observer {
    void *context;
    /* Each part that is not a composite, with its decoded bytes. */
    void (*part)(void *context, const struct part *part, span bytes);
    void (*fact)(void *context, const struct document *document, const struct fact *fact);
};

struct scanner;

/* `rules` must outlive the scanner, and may be NULL if it only validates. This also starts every
 * library that would otherwise open a file on first use. NULL without memory. */
struct scanner *scanner_new(const struct ruleset *rules);
void scanner_free(struct scanner *scanner);
/* Always gives a report. It borrows from `input` and `options`, and is valid until the next run.
 * `observer` may be NULL. */
const struct report *scanner_run(struct scanner *scanner, const struct scan_input *input,
                                 const struct scan_options *options,
                                 const struct scan_observer *observer);

struct scan_failure {
    enum gap_reason reason;
    const char *kind, *message;
};

/* Makes a finished report on an input that could not be scanned at all. It reads none of the
 * input's bytes. With `rules`, which may be NULL, a limit also gives its finding. */
void scanner_report_failure(struct report *report, struct arena *arena, const struct ruleset *rules,
                            const struct scan_input *input, const struct scan_options *options,
                            struct scan_failure failure);

#endif
