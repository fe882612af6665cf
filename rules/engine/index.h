/* Finds the few triggers that a fact could match, without trying the others. */
#ifndef MHTSCAN_RULES_INDEX_H
#define MHTSCAN_RULES_INDEX_H

#include "rules/engine/rule.h"

struct fact_index;

/* Both arrays have an entry for each trigger of the ruleset. */
struct candidates {
    uint32_t *triggers;
    size_t count;
    uint64_t *last_round; /* in which each trigger was a candidate */
    uint64_t round;
};

/* NULL if no needed rule reads the kind. */
const struct fact_index *index_build(struct ruleset *rules, enum fact_kind kind,
                                     struct arena *scratch);
void index_select(const struct fact_index *index, const struct observation *seen,
                  struct candidates *candidates);

#endif
