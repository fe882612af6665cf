/* What an analyser is given, and its ways of passing on what it finds: facts for the rules,
 * references for the conformance checks, and children for the pipeline. Offsets count from the
 * start of `document.region->bytes`. To read a piece in another setting, copy the struct and change
 * its document. */
#ifndef MHTSCAN_CONTENT_ANALYSIS_H
#define MHTSCAN_CONTENT_ANALYSIS_H

#include "rules/engine/fact.h"

#include <locale.h>

struct analysis;

/* Content found inside a part. It becomes a part, and is scanned before the call returns. */
struct child {
    const char *origin; /* a literal: "archive-member", "data-url", "vba-source", ... */
    span bytes;
    size_t offset;      /* of its source */
    span declared_type; /* any of these may be absent */
    span charset, filename, location, content_id;
    span other_filename; /* what another reader would call it */
    span steps;          /* how it was unwrapped */
    bool hidden;
    bool searched; /* for MIME, as part of something larger */
};

enum reference_kind { REFERENCE_EMBEDS, REFERENCE_NAVIGATES, REFERENCE_BASE, REFERENCE_LISTS };

/* REFERENCE_LISTS names a part without being a reference by RFC 2557, as Office's file lists and
 * VML do: it only makes the part reachable. */
struct content_reference {
    enum reference_kind kind;
    span uri;     /* in UTF-8, with the markup's escapes undone, and trimmed */
    span element; /* in lower case; "css" for a style sheet */
    size_t offset;
};

/* What analysers work out once for each scan. It starts zeroed and points into the report's arena.
 */
struct analysis_memo {
    struct url_memo *url;
    struct vocabulary *vocabulary;
};

struct analysis_host {
    struct analysis_memo *memo;
    struct part *(*child)(const struct analysis *analysis, const struct child *child);
    void (*reference)(const struct analysis *analysis, const struct content_reference *reference);
    /* Whether a part answers to `uri`, given the `base` element. NULL outside a MIME tree. */
    bool (*resolves)(const struct analysis *analysis, span uri, span base);
    /* The items of a data list in rules/packs, for analysers that need one to see a fact. */
    const span *(*list)(const struct analysis *analysis, span name, size_t *count);
    const span *passwords;
    size_t password_count;
    locale_t utf8_locale;   /* for libarchive, which gives names in the locale; may be null */
    const span *recipients; /* the addresses that the input was sent to */
    size_t recipient_count;
};

struct analysis {
    struct document document;
    struct report *report;
    struct arena *arena;     /* freed when the part is done */
    struct fact_sink *facts; /* NULL when validating, which needs references only */
    const struct analysis_host *host;
    span base_url; /* the part's own absolute location or its nearest ancestor's; may be absent */
    span name;     /* of the part as a file, which the input has too; may be absent */
};

static inline bool analysis_wants(const struct analysis *analysis, enum fact_kind kind) {
    return analysis->facts && analysis->facts->wanted[kind];
}

static inline void analysis_emit(const struct analysis *analysis, const struct fact *fact) {
    if (analysis_wants(analysis, fact->kind))
        analysis->facts->take(analysis->facts, &analysis->document, fact);
}

/* The new part, or NULL when validating or past a limit, which is recorded. */
static inline struct part *analysis_child(const struct analysis *analysis,
                                          const struct child *child) {
    return analysis->facts ? analysis->host->child(analysis, child) : NULL;
}

static inline struct site analysis_site(const struct analysis *analysis, size_t offset) {
    return (struct site){analysis->document.part, analysis->document.region, offset};
}

static inline span analysis_bytes(const struct analysis *analysis) {
    return analysis->document.region->bytes;
}

#endif
