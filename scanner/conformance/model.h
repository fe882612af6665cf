/* What the files of this folder share: a node for each entity, with its labels, and the scopes in
 * which references look for them (RFC 2557 §7, §8.2). All of it lives in the report's arena. */
#ifndef MHTSCAN_CONFORMANCE_MODEL_H
#define MHTSCAN_CONFORMANCE_MODEL_H

#include "scanner/conformance/conformance.h"
#include "scanner/conformance/uri.h"
#include "scanner/conformance/writer.h"

/* Ways of choosing a base URI. The later two show where other readers would differ. */
enum basis {
    BASIS_RFC,
    BASIS_CONTENT_BASE, /* RFC 2110's field is honoured */
    BASIS_RELATIVE,     /* a relative Content-Location is a base, once it is resolved */
    BASES
};

enum label_kind {
    LABEL_ID,
    LABEL_LOCATION, /* add a basis for the location as that one resolves it */
    LABEL_CID_LOCATION = LABEL_LOCATION + BASES,
    LABEL_NEAR_ID,
    LABEL_NEAR_LOCATION,
    LABEL_FILE_NAME, /* the last segment of that */
    LABEL_KINDS
};

/* The entities that bear one label. A reference leads to `chosen`: the first, or the last among
 * alternatives. */
struct bearers {
    struct node *first, *chosen, *last;
};

struct index {
    struct table labels[LABEL_KINDS]; /* of struct bearers */
};

/* A multipart/related. */
struct scope {
    struct scope *outer, *outermost; /* within one message */
    struct node *start, *root;
    struct index members;
};

struct message {
    struct node *node;
    span id;
    struct index entities;
};

enum use {
    USE_EMBEDDED = 1 << 0,
    USE_DOCUMENT = 1 << 1,
    USE_SCRIPT = 1 << 2,
    USE_IMAGE = 1 << 3,
    USE_STYLE = 1 << 4,
    USE_LINKED = 1 << 5,
    USE_LISTED = 1 << 6,
};

/* How surely one entity leads to another. */
enum reach { REACH_NONE, REACH_LENIENT, REACH_SURE };

struct arc {
    struct node *to;
    enum reach reach;
    struct arc *next;
};

struct node {
    const struct mime_entity *entity;
    struct node *parent;
    struct message *message;
    struct scope *scope;     /* of which it is a member, or NULL */
    struct scope *own_scope; /* if it is a multipart/related */
    const struct mime_field *location_field, *id_field;
    span location; /* as written, less CFWS and encoding */
    span keys[LABEL_KINDS];
    span bases[BASES];
    bool has_base; /* other than thismessage:/ */
    bool in_start; /* the start part of its scope, or inside it */
    bool is_start_info;

    const struct region *decoded;
    span base_element; /* as written, less any fragment */
    struct site base_site;
    bool has_digest;
    uint64_t digest;

    /* The earlier entity that a reader could take for this one. */
    struct node *shadowed;
    enum label_kind shadowed_by;

    struct arc *arcs;
    struct arc *newest_arc_in;
    const struct node *newest_source;
    unsigned uses;
    enum reach reach;
    struct node *next_to_visit;
};

/* References wait here, because a base element may come after them. */
struct waiting {
    struct node *source;
    struct buf items, text;
    struct table edges[2]; /* of `source`, by URI: navigating, then embedding */
    size_t unlisted[2][3]; /* by the same, and by status */
};

struct conformance {
    struct report *report;
    struct arena *arena;
    struct node *nodes; /* by the entity's index */
    size_t node_count;
    struct node *page; /* the leaf that a reader shows first, or NULL */
    struct index file;
    bool uses_basis[BASES];
    bool has_inline_labels; /* data:, about: or javascript: locations */
    size_t long_base_bytes;
    size_t unmatched_edges[2];
    struct waiting waiting;
    struct buf resolved, spelling; /* scratch */
    bool has_authorship;
    struct authorship authorship;
    span sender;
};

static inline struct node *node_of(const struct conformance *conformance,
                                   const struct mime_entity *entity) {
    return entity ? &conformance->nodes[entity->index] : NULL;
}

static inline bool node_has_type(const struct node *node, span type) {
    return span_eq(node->entity->type, type);
}

/* A C string. */
static inline const char *node_path(const struct node *node) {
    return node->entity->part->path.ptr ? (const char *)node->entity->part->path.ptr : "";
}

static inline struct site node_site(const struct node *node, const struct mime_field *field) {
    return mime_site(node->entity, field ? field->offset : node->entity->header_offset);
}

/* The field that gives the node a label of this kind. */
static inline struct site label_site(const struct node *node, enum label_kind kind) {
    return node_site(node, kind == LABEL_ID ? node->id_field : node->location_field);
}

#endif
