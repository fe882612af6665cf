/* A compiled `match`: a tree of tests on fields. */
#ifndef MHTSCAN_RULES_CONDITION_H
#define MHTSCAN_RULES_CONDITION_H

#include "rules/engine/field.h"
#include "rules/engine/literal_search.h"
#include "rules/engine/pattern.h"
#include "rules/engine/text_set.h"

/* The leaves are in order of cost. */
enum test {
    TEST_ALL,
    TEST_ANY,
    TEST_NOT,
    TEST_RANGE,
    TEST_EQUALS,
    TEST_SAME,
    TEST_PREFIX,
    TEST_SUFFIX,
    TEST_DOMAIN,
    TEST_WORD,
    TEST_CONTAINS,
    TEST_REGEX,
};

struct condition {
    enum test test;
    enum test cost;  /* its costliest leaf */
    bool needs_fact; /* it reads a fact or its document */
    bool late;       /* it reads a field that is known only at the end */
    const struct field *field;
    union {
        struct {
            const struct condition **children; /* the cheapest first */
            size_t count;
        };
        struct {
            uint64_t least, most;
        };
        struct {
            const struct text_set *set;
            const struct literal_search *search; /* for TEST_CONTAINS with many texts */
        };
        const struct field *other;
        struct pattern pattern;
    };
};

struct evaluation {
    struct observation seen;
    struct matcher *matcher;
    struct budget *budget;
    enum pattern_failure failure;
};

/* A NULL condition holds. */
bool condition_holds(const struct condition *condition, struct evaluation *evaluation);
/* The `regex` or `contains` test on `field` that helps a true condition to hold, or NULL. */
const struct condition *condition_locator(const struct condition *condition,
                                          const struct field *field, struct evaluation *evaluation);
/* The first match of such a test, or an absent span. `count` may be NULL. */
span condition_locate(const struct condition *locator, struct evaluation *evaluation,
                      size_t *count);
/* Whether `host` is in the set, or below a domain that is. */
bool domain_in(const struct text_set *set, span host);

#endif
