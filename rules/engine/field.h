/* The names of facts and their fields, and the way from a name to its value. */
#ifndef MHTSCAN_RULES_FIELD_H
#define MHTSCAN_RULES_FIELD_H

#include "rules/engine/fact.h"

enum field_type { FIELD_TEXT, FIELD_NUMBER, FIELD_FLAG };
enum field_owner { OWNER_FACT, OWNER_DOCUMENT, OWNER_PART, OWNER_PARENT, OWNER_INPUT };

/* What a condition is asked about. At the end of a scan there is only a part. */
struct observation {
    const struct fact *fact;
    const struct document *document;
    const struct part *part;
    const struct report *report;
};

struct field {
    const char *name;
    const char *summary;
    span (*compute)(const void *owner); /* else the value lies at `offset` in its owner */
    size_t offset;
    enum field_type type;
    enum field_owner owner;
    bool late; /* known only at the end of the scan */
};

/* `fields` ends with one that has no name. */
struct fact_info {
    const char *name;
    const char *summary;
    const struct field *fields;
};

const struct fact_info *fact_info(enum fact_kind kind);
/* The part.*, parent.*, document.* and input.* fields, which go with any fact. */
const struct field *context_fields(void);
const char *field_type_name(enum field_type type);

span context_text(const struct field *field, const struct observation *seen);

static inline span field_text(const struct field *field, const struct observation *seen) {
    if (field->owner != OWNER_FACT)
        return context_text(field, seen);
    return *(const span *)(const void *)((const char *)seen->fact + field->offset);
}

uint64_t context_number(const struct field *field, const struct observation *seen);

/* A flag is 0 or 1, and text gives its length. */
static inline uint64_t field_number(const struct field *field, const struct observation *seen) {
    if (field->type == FIELD_TEXT)
        return field_text(field, seen).len;
    if (field->owner != OWNER_FACT)
        return context_number(field, seen);
    const void *value = (const char *)seen->fact + field->offset;
    return field->type == FIELD_FLAG ? *(const bool *)value : *(const fact_NUMBER *)value;
}

#endif
