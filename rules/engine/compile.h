/* The steps from YAML trees to a ruleset. Each reports what is wrong and carries on, so that one
 * run shows every error; a failed allocation is found in the budget afterwards. A ruleset with
 * either is thrown away unused. */
#ifndef MHTSCAN_RULES_COMPILE_H
#define MHTSCAN_RULES_COMPILE_H

#include "rules/engine/rule.h"

/* In place of a kind, where only part.*, parent.* and input.* can be read. */
#define NO_FACT FACT_KINDS
#define SEVERITY_WORDS "info low medium high critical"

struct compiler {
    struct ruleset *rules;
    struct arena *arena; /* the ruleset's */
    struct tree_file *file;
    struct rule *rule;
    bool trusted; /* built in and checked by the project's tests, so patterns are not tried */
};

/* lists.c */
void compile_list(struct compiler *compiler, span name, span summary, const struct tree *items);
/* NULL after an error. */
struct data_list *find_list(struct compiler *compiler, span name, size_t line);
/* A text, {list: NAME}, or a list of these. */
const struct text_set *compile_set(struct compiler *compiler, const struct tree *node);

/* compile_match.c */
const struct field *find_field(struct compiler *compiler, enum fact_kind kind, span name,
                               size_t line);
const struct condition *compile_match(struct compiler *compiler, enum fact_kind kind,
                                      const struct tree *node);
/* TEST_ALL or TEST_ANY over those of `parts` that are not NULL. */
const struct condition *combine_conditions(struct compiler *compiler, enum test test,
                                           const struct condition *const *parts, size_t count);

/* compile_requirement.c */
/* NO_FACT after an error. */
enum fact_kind compile_kind(struct compiler *compiler, const struct tree *node);
enum severity compile_severity(struct compiler *compiler, const struct tree *node);
struct selection compile_selection(struct compiler *compiler, const struct tree *names,
                                   const struct tree *except);
struct trigger *add_trigger(struct compiler *compiler, enum fact_kind kind);
/* Adds the conditions under `key` of `node` to `*match`, and its `requires` and `unless` to
 * `*requirement`. */
void compile_conditions(struct compiler *compiler, enum fact_kind kind, const struct tree *node,
                        const char *key, const struct condition **match,
                        const struct requirement **requirement);
void compile_raises(struct compiler *compiler, const struct tree *node);

/* compile_rule.c */
void compile_rule(struct compiler *compiler, const struct tree *node);
/* compile_case.c */
void compile_cases(struct compiler *compiler, const struct tree *tests);

/* policy.c */
void policy_extend_lists(struct compiler *compiler, const struct tree *config);
void policy_apply(struct compiler *compiler, const struct tree *config);

/* order.c: ranks the rules and marks those that are needed. Gives a rule on a cycle, or NULL. */
const struct rule *order_rules(struct ruleset *rules);

#endif
