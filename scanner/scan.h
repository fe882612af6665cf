/* One run of the pipeline, as its stages share it:
 *
 *   scanner.c   the input, and the report's opening and close
 *   mailbox.c   an input that may be one message or several
 *   message.c   a MIME tree: its checks, leaves and filler
 *   readings.c  what other readers find in that tree
 *   layer.c     which of that is new, and where in the tree it belongs
 *   body.c      any decoded bytes: hash, type, containers, MIME inside
 *   text.c      text in each charset view, through each analyser
 *   structure.c facts about how the MIME was read
 *
 * The stages call each other for what is nested, and the limit on depth bounds that. */
#ifndef MHTSCAN_SCAN_H
#define MHTSCAN_SCAN_H

#include "scanner/conformance/conformance.h"
#include "scanner/content/sniff.h"
#include "scanner/digest.h"
#include "scanner/mime/claims.h"
#include "scanner/mime/locate.h"

struct scan {
    struct report *report;
    struct budget *budget;
    const struct scan_options *options;
    const struct scan_observer *observer;
    const struct ruleset *rules;
    struct sha256 input_hash;
    locale_t utf8_locale;
    struct fact_sink *facts; /* NULL when validating */
    struct analysis_memo memo;
    struct buf recipients; /* spans, in storage that does not move */
    size_t recipients_replaced;
    struct scan_counts {
        size_t messages, office_pages;
    } counts;
    struct table known; /* content that other readings need not scan, by each way of reading it */
    size_t salvage_work_left;
    unsigned pass;
    /* Set while a mailbox's first message is read on through these. They have scans of their own,
     * so neither their MIME nor the faults that they are to the first message count. */
    span later_messages;
};

/* A part's decoded bytes, with all that is said of them. */
struct body {
    struct part *part;
    const struct region *region;
    const struct claims *claims;
    span base_url;
    bool joins_lines; /* Chromium reads it with every CRLF removed */
    bool searched;    /* a MIME reading has already been over these very bytes */
    /* Where its references go, if it is a leaf of the RFC reading. */
    struct conformance *conformance;
    const struct mime_entity *leaf;
};

/* The analysers' way back into the pipeline. */
struct body_host {
    struct analysis_host host;
    struct scan *scan;
    const struct body *body;
    const char *charset; /* of the view whose references count, or NULL in any other */
};

struct scanned {
    bool searched;    /* for MIME, so that no outer reading need go over the bytes */
    unsigned classes; /* 1 << class, for each kind of text that they were read as */
};

struct scanned scan_body(struct scan *scan, const struct body *body);
/* Scans bytes as a new child of `parent`. NULL past a limit. */
struct part *scan_child(struct scan *scan, struct part *parent, const struct region *outer,
                        const struct child *child, span base_url);
struct analysis scan_analysis(struct body_host *host, struct scan *scan, const struct body *body,
                              struct arena *arena);
/* Reads the body as each of `types`, which is indexed by class, or only for `content` facts. Gives
 * the classes that it was read as. */
unsigned scan_text(struct body_host *host, const struct analysis *analysis, const span *types);
/* Scans the message that starts at `head.offset`, with `part` as its top entity. */
void scan_message(struct scan *scan, struct part *part, const struct region *region,
                  struct mime_head head);

/* Scans a file that is itself a MIME message as a file: its type against its names, and as the
 * page, script or archive that they call it. */
void scan_message_file(struct scan *scan, const struct body *body, struct mime_head head);

/* Gives the report the hashes of the input, unless it has them. */
static inline void scan_hash_input(struct scan *scan) {
    digest_input(&scan->input_hash, scan->options, &scan->report->digests);
}

static inline bool scan_wants(const struct scan *scan, enum fact_kind kind) {
    return scan->facts && scan->facts->wanted[kind];
}

static inline void scan_emit(const struct scan *scan, struct part *part,
                             const struct region *region, const struct fact *fact) {
    if (scan_wants(scan, fact->kind))
        scan->facts->take(scan->facts, &(struct document){.part = part, .region = region}, fact);
}

#endif
