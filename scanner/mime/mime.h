/* The RFC reading: an entity tree over borrowed bytes. Parsing never stops at a fault; it records
 * the deviation and recovers. Offsets count from the start of the entity's region. */
#ifndef MHTSCAN_MIME_MIME_H
#define MHTSCAN_MIME_MIME_H

#include "reports/report.h"
#include "scanner/mime/field_kind.h"

struct mime_field {
    enum mime_field_kind kind;
    span name;
    span value; /* raw: from after the colon to before the last line break, folds included */
    size_t offset, value_offset;
};

enum mime_param_form { PARAM_PLAIN, PARAM_STARRED, PARAM_SECTIONS };

/* Each form and each repeat of a parameter is listed; mime_param gives the one in force. */
struct mime_param {
    span name;    /* in lower case, without any star or section number */
    span value;   /* unquoted, joined and percent-decoded */
    span charset; /* of a starred form */
    enum mime_param_form form;
    bool quoted;
    size_t offset, value_offset; /* the value's is that of its opening quote, if it has one */
};

struct mime_params {
    const struct mime_param *items;
    size_t count;
};

enum mime_encoding {
    ENCODING_7BIT,
    ENCODING_8BIT,
    ENCODING_BINARY,
    ENCODING_QUOTED_PRINTABLE,
    ENCODING_BASE64,
    ENCODING_UNKNOWN,
};

/* What an entity holds on which readers may split, whether or not it is legal. */
enum mime_trait {
    /* Of the raw body of a leaf, whatever its encoding. */
    TRAIT_CRLF = 1 << 0,
    TRAIT_BARE_LF = 1 << 1,
    TRAIT_BARE_CR = 1 << 2,
    TRAIT_NUL = 1 << 3,
    TRAIT_8BIT = 1 << 4,
    TRAIT_CANDIDATE = 1 << 5, /* a line starts with "--" and an open boundary */
    /* The delimiter line that ends this entity, or opens or closes this multipart, ends in WSP. */
    TRAIT_PADDED_DELIMITER = 1 << 6,
    /* Set by mime_decode, when decoders may give different bytes. Base64: anything but the
     * alphabet, line breaks and right padding at the end. Quoted-printable: a bad or cut escape,
     * or WSP between a soft break's "=" and its line break. */
    TRAIT_LOOSE_ENCODING = 1 << 7,
    TRAIT_TRAILING_WSP = 1 << 8,    /* set by mime_decode: it deleted WSP at the end of a line */
    TRAIT_DOUBTFUL_LABELS = 1 << 9, /* a comment or "?" stands among its type and parameters */
};

struct mime_entity {
    struct mime_entity *parent, *first_child, *next_sibling;
    struct mime_entity *next; /* in file order, over the whole tree */
    size_t index;             /* in that order, from 0 */
    struct part *part;
    const struct region *region; /* differs from the parent's inside an encoded composite */
    /* Where the children, preamble and epilogue lie: `region`, or else the decoded body. */
    const struct region *inner_region;

    size_t header_offset, body_offset;
    span body; /* raw */
    const struct mime_field *fields;
    size_t field_count;
    uint64_t field_kinds; /* the set of those among them */
    bool is_message;      /* the top entity, or the content of message/rfc822 or message/global */
    bool is_leaf;

    span type; /* "text/html": in lower case, with defaults applied */
    bool type_declared;
    struct mime_params type_params;
    span disposition; /* in lower case; absent without the field */
    struct mime_params disposition_params;
    enum mime_encoding encoding;

    span boundary; /* of a multipart that was split */
    span preamble, epilogue;
    bool closed;
    unsigned traits;
    /* Set by mime_decode: each "=0D" or "=0A" without the other, and the first one's place in
     * `body`. */
    size_t half_breaks, first_half_break;
};

struct mime_tree {
    struct mime_entity *top;
    size_t entity_count;
    bool lf_only;
};

/* Parses `region`, which must outlive the tree, as a message. `part` becomes the top entity's, and
 * each other entity gets a new one. The tree lives in the report's arena. `rebuilt` leaves out the
 * line-end faults of the top header. False if there is no tree at all. */
bool mime_parse(struct report *report, struct part *part, const struct region *region, bool rebuilt,
                struct mime_tree *tree);

/* Undoes a leaf's transfer encoding and records the deviations of the encoded text, and of
 * Content-MD5. The bytes live in `scratch` or the input; the region and its way back to the input
 * live as long as the report. NULL without memory. */
const struct region *mime_decode(struct report *report, const struct mime_tree *tree,
                                 struct mime_entity *leaf, struct arena *scratch);
/* The same bytes again, with nothing recorded. */
span mime_decoded_bytes(const struct mime_entity *leaf, struct arena *scratch);

/* The first field of a kind, or NULL. */
static inline const struct mime_field *mime_field(const struct mime_entity *entity,
                                                  enum mime_field_kind kind) {
    const struct mime_field *field = field_is_in(kind, entity->field_kinds) ? entity->fields : NULL;
    while (field && field->kind != kind)
        field++;
    return field;
}

/* The parameter in force with this name, which is in lower case; or NULL. */
const struct mime_param *mime_param(struct mime_params params, span name);
/* A field's value as a reader shows it: unfolded, trimmed, encoded words decoded, in UTF-8. */
span mime_field_text(struct arena *arena, span value);
/* A parameter's value in UTF-8, with its charset applied and any encoded words decoded. */
span mime_param_text(struct arena *arena, const struct mime_param *param);

static inline struct site mime_site(const struct mime_entity *entity, size_t offset) {
    return (struct site){entity->part, entity->region, offset};
}

#endif
