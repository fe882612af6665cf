/* The rule engine. A ruleset is compiled once and only read after that; each scanner has a judge
 * of its own, which takes facts as they stream by and adds findings to the report. */
#ifndef MHTSCAN_RULES_ENGINE_H
#define MHTSCAN_RULES_ENGINE_H

#include "rules/engine/fact.h"

struct ruleset;
struct judge;

struct rule_sources {
    const char *const *paths; /* packs, or folders of them, beside the built-in ones */
    size_t path_count;
    const char *config; /* the site policy, or NULL */
    bool documented;    /* also read the prose and tests of the built-in rules, which is slower */
    bool for_tests;     /* take only packs and lists from the policy, so that no finding changes */
};

/* NULL, with lines of the form "file:line: cause" in `errors`, unless everything loads. A
 * warning may be there even then. */
struct ruleset *ruleset_load(const struct rule_sources *sources, struct buf *errors);
void ruleset_free(struct ruleset *rules);
/* In hex. It covers the packs, the lists and the policy. */
span ruleset_sha256(const struct ruleset *rules);
/* If so, the judge needs the input's hash before the first fact. */
bool ruleset_allows_by_hash(const struct ruleset *rules);

/* A data list, with what packs and the policy added to it. */
struct rule_list {
    const span *items;
    size_t count;
};
struct rule_list ruleset_list(const struct ruleset *rules, span name);

struct judge *judge_new(const struct ruleset *rules);
void judge_free(struct judge *judge);
/* Begins a scan, whose facts go to the sink that this returns. */
struct fact_sink *judge_start(struct judge *judge, struct report *report);
/* Settles the rules that depend on other facts or findings, applies the policy and adds the
 * findings to the report. */
void judge_finish(struct judge *judge);

#endif
