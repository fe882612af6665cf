/* Finds the few triggers that a fact could match, without trying the others. A trigger stands
 * behind gates, at least one of which is opened by every fact that it matches. */
#ifndef MHTSCAN_RULES_INDEX_H
#define MHTSCAN_RULES_INDEX_H

#include "rules/engine/rule.h"

enum gate_kind {
    GATE_OPEN,
    GATE_PRESENT,  /* the field is not empty, zero or false */
    GATE_EQUALS,   /* it equals a key */
    GATE_CONTAINS, /* it holds a key */
};

struct gate_entry {
    uint32_t trigger;
    uint32_t next;                 /* the next entry with an equal key, or 0 */
    const struct pattern *pattern; /* whose literal the key is */
    size_t lead;                   /* of that literal */
};

struct gate {
    enum gate_kind kind;
    const struct field *field;
    struct buf keys;    /* span */
    struct buf entries; /* struct gate_entry, one for each key */
    struct text_set set;
    const struct literal_search *search;
};

struct fact_index {
    struct buf gates;
};

/* Both arrays have room for each trigger of the ruleset. */
struct candidates {
    uint32_t *triggers;
    size_t count;
    struct standing {
        uint64_t round; /* the rest is stale unless this is the current one */
        size_t effort;  /* spent on trying its pattern near literals; SIZE_MAX once admitted */
    } *standings;
    uint64_t round;
};

/* NULL if no needed rule reads the kind. */
const struct fact_index *index_build(struct ruleset *rules, enum fact_kind kind,
                                     struct arena *scratch);
/* Whether a fact whose own text field at `offset` has this value could pass any gate. */
bool index_could_select(const struct fact_index *index, size_t offset, span value);
void index_select(const struct fact_index *index, struct evaluation *evaluation,
                  struct candidates *candidates);

#endif
