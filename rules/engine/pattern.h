/* Regular expressions, through PCRE2. A ruleset holds only their text. Each judge compiles a
 * pattern when it first needs it, so that start-up does not pay for those that never run. */
#ifndef MHTSCAN_RULES_PATTERN_H
#define MHTSCAN_RULES_PATTERN_H

#include "rules/engine/yaml_tree.h"

/* Every match holds one of these texts, letter case aside. There may be none. */
struct pattern_literals {
    const span *texts;
    size_t count;
    size_t lead; /* the most bytes of a match before the text, white space aside; or SIZE_MAX */
    const struct pattern_literals *spare; /* other texts of which the same is true, or NULL */
};

struct pattern {
    span source;
    struct pattern_literals literals;
    size_t index; /* among the patterns of its ruleset */
};

enum pattern_failure { PATTERN_SOUND, PATTERN_LIMIT, PATTERN_BROKEN };

struct matcher;

/* Reports a pattern that does not compile. */
void pattern_check(struct tree_file *file, size_t line, span source);
/* Whether it is matched against characters rather than bytes. */
bool pattern_is_unicode(span source);
struct pattern_literals pattern_literals(struct arena *arena, span source);
/* The earliest start of a match whose literal is at `offset`. */
size_t pattern_earliest_start(span text, size_t offset, size_t lead);

struct matcher *matcher_new(size_t pattern_count);
void matcher_free(struct matcher *matcher);
/* The first match that starts from `from` to `last`, or an absent span. A search also ends when
 * the budget's time does. `*failure` is left alone unless the search could not be finished. */
span matcher_find(struct matcher *matcher, const struct pattern *pattern, span text, size_t from,
                  size_t last, struct budget *budget, enum pattern_failure *failure);

#endif
