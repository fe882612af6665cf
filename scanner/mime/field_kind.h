/* Header fields by number, so that each name is looked up once. */
#ifndef MHTSCAN_MIME_FIELD_KIND_H
#define MHTSCAN_MIME_FIELD_KIND_H

#include "scanner/base/span.h"

enum mime_field_kind {
#define KIND(id, name) FIELD_##id,
#include "scanner/mime/field_kinds.def"
#undef KIND
    FIELD_OTHER,
    MIME_FIELD_KINDS = FIELD_CONTENT_ENCODING + 1,
};

/* A set of kinds has a bit for each. */
static_assert(FIELD_OTHER < 64, "a set of kinds is one word");
#define FIELD_BIT(id) (UINT64_C(1) << FIELD_##id)
#define FIELD_RANGE(first, last) (2 * FIELD_BIT(last) - FIELD_BIT(first))

static inline bool field_is_in(enum mime_field_kind kind, uint64_t set) {
    return set >> kind & 1;
}

enum mime_field_kind field_kind(span name);
/* As the RFCs spell it. */
const char *field_kind_name(enum mime_field_kind kind);

/* Whether parentheses and quotes have their structured meaning throughout such a field. */
static inline bool field_has_comments(enum mime_field_kind kind) {
    return field_is_in(kind, FIELD_RANGE(CONTENT_TYPE, MIME_VERSION) |
                                 (FIELD_RANGE(DATE, RESENT_MESSAGE_ID) & ~FIELD_BIT(SUBJECT)));
}

/* Addresses, keywords, and ids after optional phrases. */
static inline bool field_has_phrases(enum mime_field_kind kind) {
    return field_is_in(kind, FIELD_RANGE(FROM, BCC) | FIELD_RANGE(RESENT_FROM, RESENT_BCC) |
                                 FIELD_RANGE(IN_REPLY_TO, REFERENCES) | FIELD_BIT(KEYWORDS));
}

#endif
