/* What a ruleset says about its rules, for listings, `explain`, SARIF and the rules' own tests. */
#ifndef MHTSCAN_RULES_CATALOGUE_H
#define MHTSCAN_RULES_CATALOGUE_H

#include "rules/engine/engine.h"

/* One input of a rule's `hit` or `miss` tests. */
struct rule_case {
    bool hit;
    size_t line;
    span input, input_name;
    enum profile profile;
    struct limits limits;
    enum severity severity; /* a hit's worst finding, or the most that a miss may have */
};

/* Every span but the id and the summary may be absent. Those that are there end in a NUL. */
struct rule_info {
    span id, summary, advice;
    enum severity severity; /* before adjustments, or as the policy sets it */
    const span *refs;
    size_t ref_count;
    bool raised_in_mail, disabled, built_in;
    const char *file;
    size_t line;
    /* A built-in rule has these only if it was loaded with `rule_sources.documented`. */
    span description, benign;
    span example; /* its first `hit` that is short text */
    const struct rule_case *cases;
    size_t case_count;
};

/* Rules are in the order of their ids. */
size_t ruleset_count(const struct ruleset *rules);
const struct rule_info *ruleset_rule(const struct ruleset *rules, size_t index);
/* NULL if there is none. */
const struct rule_info *ruleset_find(const struct ruleset *rules, span id);

struct list_info {
    span name, summary;
    struct rule_list items;
};

/* Data lists are in the order of their first mention. */
size_t ruleset_list_count(const struct ruleset *rules);
struct list_info ruleset_list_info(const struct ruleset *rules, size_t index);

#endif
