/* A compiled ruleset, as the loader builds it and the judge reads it. */
#ifndef MHTSCAN_RULES_RULE_H
#define MHTSCAN_RULES_RULE_H

#include "rules/engine/catalogue.h"
#include "rules/engine/condition.h"

/* Where another fact or finding may lie, seen from a part. */
#define SCOPE_WORDS "part parent children ancestors inside siblings message"
enum scope {
    SCOPE_PART = 1 << 0,
    SCOPE_PARENT = 1 << 1,
    SCOPE_CHILDREN = 1 << 2,
    SCOPE_ANCESTORS = 1 << 3,
    SCOPE_INSIDE = 1 << 4,
    SCOPE_SIBLINGS = 1 << 5,
    SCOPE_MESSAGE = 1 << 6,
};

/* Rules named by ids and prefixes. */
struct selection {
    struct rule **rules;
    size_t count;
    size_t exact_count; /* the first ones, which were named by their whole id */
};

enum need { NEED_ALL, NEED_ANY, NEED_NONE, NEED_FACT, NEED_FINDING, NEED_CONTEXT };

/* Something that is settled at the end of a scan. NULL is always met. */
struct requirement {
    enum need need;
    const struct requirement **children;
    size_t child_count;
    size_t index; /* among the ruleset's NEED_FACT and NEED_FINDING requirements */
    unsigned scopes;
    size_t count;
    const struct condition *match; /* on the finding's part, or on the part that asks */
    struct selection findings;
    enum severity at_least;
};

/* A message: each piece is text, and then the value of a field unless it is the last. */
struct phrase {
    span text;
    const struct field *field;
};

enum change { CHANGE_SET, CHANGE_RAISE, CHANGE_LOWER, CHANGE_DROP };

struct outcome {
    enum change change;
    enum severity severity;
    bool raised_in_mail;
    const struct phrase *message; /* may be NULL */
};

enum { MAX_ADJUSTMENTS = 32 };

struct adjustment {
    const struct condition *when;
    const struct requirement *requirement;
    struct outcome outcome;
};

/* A test on one kind of fact. It makes a finding, or, as a probe, counts for a requirement. */
struct trigger {
    size_t index; /* those of one rule are consecutive */
    struct rule *rule;
    enum fact_kind kind;
    const struct condition *match;
    const struct requirement *probe_for;

    const struct requirement *requirement;
    struct outcome outcome;
    const struct adjustment *adjustments;
    size_t adjustment_count;
    const struct field *evidence;
};

/* Another rule's `raises`, from the side of the rule that it raises. */
struct boost {
    const struct requirement *requirement;
    enum severity at_least;
    const struct boost *next;
};

struct rule {
    struct rule_info info;
    size_t index; /* in the order of ids */
    size_t rank;  /* from 1, above the rules whose findings it depends on */
    const struct boost *boosts;
    struct dependency {
        const struct selection *on;
        const struct dependency *next;
    } const *dependencies;
    bool fixed_severity; /* by the policy */
    bool needed;         /* it is enabled, or one that is depends on it */
};

/* An entry of the policy's `allow`. Each condition that is there must hold. */
struct allowance {
    const bool *rules; /* by their index */
    const struct text_set *hashes, *domains;
    span reason;
};

struct ruleset {
    struct budget budget;
    struct arena arena;
    struct rule *rules;
    size_t rule_count;
    struct buf triggers; /* struct trigger * */
    size_t pattern_count, requirement_count;
    struct table lists; /* by name: struct data_list */
    struct buf list_names;
    const struct allowance *allowances;
    size_t allowance_count;
    const struct fact_index *indexes[FACT_KINDS]; /* NULL for a kind that no rule reads */
    span sha256;
};

struct data_list {
    span summary;
    struct buf items;    /* span */
    struct text_set set; /* built when a rule first uses it */
};

static inline const struct trigger *ruleset_trigger(const struct ruleset *rules, size_t index) {
    return BUF_ITEMS(&rules->triggers, struct trigger *)[index];
}

static inline size_t ruleset_trigger_count(const struct ruleset *rules) {
    return BUF_COUNT(&rules->triggers, struct trigger *);
}

#endif
