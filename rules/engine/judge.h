/* What a judge keeps between the facts of a scan and its end. */
#ifndef MHTSCAN_RULES_JUDGE_H
#define MHTSCAN_RULES_JUDGE_H

#include "rules/engine/index.h"

/* Entries that a report has for one rule at one severity. Further parts add to the last one's
 * count, so no flood can push out a worse finding. */
enum { MAX_ENTRIES = 100 };

/* A count that does not grow when the same text is read again in another pass. */
struct repeats {
    size_t most, in_pass;
    unsigned pass;
};

/* The copies that a finding shows. */
struct detail {
    span evidence, before, after, view, steps, subject;
    span messages[]; /* the trigger's, then one for each adjustment */
};

/* A trigger that a fact matched. */
struct hit {
    const struct trigger *trigger;
    uint32_t adjustments; /* a bit for each whose `when` held */
    enum reading reading;
    bool ie_only;
    struct place place;
    const struct detail *detail; /* NULL in a flood */
};

/* The facts of one part that matched the same triggers of a rule in the same way, and so share one
 * fate. The hits are those of the first. */
struct group {
    struct group *next;
    struct part *part;
    const struct allowance *allowance;
    struct repeats repeats;
    enum severity severity; /* once settled; none if it came to nothing or is allowed */
    size_t hit_count;
    struct hit hits[];
};

struct docket {
    struct group *first, *last;
    size_t certain[SEVERITY_CRITICAL + 1]; /* groups whose severity nothing later can change */
};

/* How often a requirement's fact or finding occurs in and below one part. */
struct mark {
    struct mark *next;
    size_t key[2];
    const struct part *part;
    struct repeats own;
    size_t children, inside;
};

struct census {
    uint64_t scan; /* the rest is stale unless this is the current one */
    struct mark *marks, *newest;
    const struct mark *filed; /* it and the older marks are in the judge's table */
    size_t parts_seen;        /* no part from this index on has a mark */
    size_t total;
    bool complete;
};

struct judge {
    struct fact_sink sink;
    const struct ruleset *rules;
    struct report *report;
    struct evaluation evaluation;
    struct candidates candidates;
    struct budget budget; /* for what outlasts a scan */
    struct arena arena;

    struct docket *dockets;        /* by rule */
    const struct rule **suspected; /* the rules that have groups */
    size_t suspected_count;
    struct census *censuses; /* by requirement */
    struct table groups, marks;
    struct buf key;
    uint64_t scans;
    size_t detail_bytes, group_count;
    bool flooded;
};

static inline void repeats_add(struct repeats *repeats, unsigned pass, size_t count) {
    repeats->in_pass = count + (repeats->pass == pass ? repeats->in_pass : 0);
    repeats->pass = pass;
    repeats->most = size_max(repeats->most, repeats->in_pass);
}

/* judge.c. Records a gap if a pattern of the rule could not be finished. */
void judge_check_patterns(struct judge *judge, const struct rule *rule, struct site site);

/* census.c */
void census_count(struct judge *judge, const struct requirement *requirement,
                  const struct part *part, unsigned pass, size_t count);
/* Only at the end of a scan. */
bool requirement_met(struct judge *judge, const struct requirement *requirement,
                     const struct part *part);

/* detail.c. These read the fact that is being judged. */
size_t count_occurrences(struct judge *judge, const struct trigger *trigger);
void describe_hit(struct judge *judge, struct hit *hit, bool in_detail);

/* settle.c */
enum severity outcome_severity(const struct trigger *trigger, const struct outcome *outcome);

/* allow.c. The first allowance for a finding in `part`, or NULL. `fact` may be NULL. */
const struct allowance *find_allowance(const struct judge *judge, const struct rule *rule,
                                       const struct part *part, const struct fact *fact);

#endif
