/* Takes facts as they stream by, and files those that match. */
#include "rules/engine/judge.h"

#include <stdlib.h>

/* Past this, a finding whose severity is still open is kept without its evidence. */
enum { DETAIL_BUDGET = 16 << 20 };
/* Past this many groups, and one for each KiB of input, the parts of a flood share a group. */
enum { MAX_GROUPS = 100000 };
#define ANY_PART SIZE_MAX

struct group_key {
    size_t part;
    const struct allowance *allowance;
    struct key_hit {
        uint32_t trigger, adjustments;
    } hits[];
};

void judge_check_patterns(struct judge *judge, const struct rule *rule, struct site site) {
    enum pattern_failure failure = judge->evaluation.failure;
    judge->evaluation.failure = PATTERN_SOUND;
    if (failure == PATTERN_LIMIT)
        report_gap(judge->report, GAP_LIMIT, "pattern", site,
                   "A pattern of the rule %s reached its match limit.", rule->info.id.ptr);
    else if (failure == PATTERN_BROKEN)
        report_gap(judge->report, GAP_INTERNAL, "pattern", site,
                   "A pattern of the rule %s could not be run.", rule->info.id.ptr);
}

/* The adjustments whose `when` holds, up to the first that nothing later can undo. */
static uint32_t open_adjustments(struct judge *judge, const struct trigger *trigger) {
    uint32_t open = 0;
    for (size_t i = 0; i < trigger->adjustment_count; i++) {
        if (!condition_holds(trigger->adjustments[i].when, &judge->evaluation))
            continue;
        open |= 1U << i;
        if (!trigger->adjustments[i].requirement)
            break;
    }
    return open;
}

/* NULL if an adjustment still waits for a requirement. */
static const struct outcome *known_outcome(const struct trigger *trigger, uint32_t open) {
    if (!open)
        return &trigger->outcome;
    const struct adjustment *first = &trigger->adjustments[__builtin_ctz(open)];
    return first->requirement ? NULL : &first->outcome;
}

/* Whether the report could still have room for the group's evidence. */
static bool deserves_detail(struct judge *judge, struct docket *docket, const struct group *group) {
    if (group->allowance)
        return false;
    if (judge->detail_bytes < DETAIL_BUDGET / 2)
        return true;
    const struct hit *hit = &group->hits[0];
    const struct outcome *outcome = known_outcome(hit->trigger, hit->adjustments);
    if (group->hit_count > 1 || hit->trigger->requirement || !outcome)
        return judge->detail_bytes < DETAIL_BUDGET || !docket->first;
    return docket->certain[outcome_severity(hit->trigger, outcome)]++ < MAX_ENTRIES;
}

static struct group *add_group(struct judge *judge, const struct rule *rule,
                               const struct group_key *key, size_t hit_count) {
    struct arena *arena = judge->report->arena;
    struct group *group = arena_alloc(arena, sizeof *group + hit_count * sizeof(struct hit));
    span kept_key = arena_copy(arena, buf_span(&judge->key));
    struct table_entry *entry = group && kept_key.ptr ? table_put(&judge->groups, kept_key) : NULL;
    if (!entry)
        return NULL;
    entry->value = group;
    group->part = judge->evaluation.seen.document->part;
    /* A file fact is about a part's labels as much as its content. */
    if (judge->evaluation.seen.fact->kind != FACT_FILE)
        judge->evaluation.seen.document->part->rule_marks |= (uint64_t)1 << rule->index % 64;
    group->allowance = key->allowance;
    group->hit_count = hit_count;
    for (size_t i = 0; i < hit_count; i++)
        group->hits[i] =
            (struct hit){.trigger = ruleset_trigger(judge->rules, key->hits[i].trigger),
                         .adjustments = key->hits[i].adjustments};
    struct docket *docket = &judge->dockets[rule->index];
    judge->group_count++;
    bool in_detail = key->part == ANY_PART || deserves_detail(judge, docket, group);
    for (size_t i = 0; i < hit_count; i++)
        describe_hit(judge, &group->hits[i], in_detail);
    if (!docket->first)
        judge->suspected[judge->suspected_count++] = rule;
    *(docket->first ? &docket->last->next : &docket->first) = group;
    docket->last = group;
    return group;
}

static struct site fact_site(const struct judge *judge) {
    const struct observation *seen = &judge->evaluation.seen;
    return (struct site){seen->document->part, seen->document->region, seen->fact->offset};
}

/* A fact that matches in a new way still gets a group of its own, so the worst is never lost. */
static struct group *find_group(struct judge *judge, const struct rule *rule, struct group_key *key,
                                size_t hit_count) {
    judge->key.len = sizeof *key + hit_count * sizeof(struct key_hit);
    struct group *group = table_get(&judge->groups, buf_span(&judge->key));
    if (!group && judge->group_count >= MAX_GROUPS + judge->report->size / 1024) {
        key->part = ANY_PART;
        group = table_get(&judge->groups, buf_span(&judge->key));
        if (group && !judge->flooded)
            report_gap(judge->report, GAP_LIMIT, "findings", fact_site(judge),
                       "There are too many findings to judge each part on its own.");
        judge->flooded |= group != NULL;
    }
    return group ? group : add_group(judge, rule, key, hit_count);
}

/* Files the fact under the triggers of one rule that it matched. */
static void file_fact(struct judge *judge, const uint32_t *matched, size_t count) {
    const struct observation *seen = &judge->evaluation.seen;
    const struct rule *rule = ruleset_trigger(judge->rules, matched[0])->rule;
    struct group_key *key = (struct group_key *)(void *)judge->key.ptr;
    size_t hit_count = 0;
    size_t occurrences = 0;
    for (size_t i = 0; i < count; i++) {
        const struct trigger *trigger = ruleset_trigger(judge->rules, matched[i]);
        if (trigger->probe_for) {
            census_count(judge, trigger->probe_for, seen->part, seen->document->pass,
                         trigger->probe_for->count > 1 ? count_occurrences(judge, trigger) : 1);
            continue;
        }
        uint32_t open = open_adjustments(judge, trigger);
        const struct outcome *outcome = known_outcome(trigger, open);
        if (outcome && outcome->change == CHANGE_DROP)
            continue;
        key->hits[hit_count++] = (struct key_hit){matched[i], open};
        occurrences = size_max(occurrences, count_occurrences(judge, trigger));
    }
    if (hit_count == 0)
        return;
    key->part = seen->part->index;
    key->allowance = find_allowance(judge, rule, seen->part, seen->fact);
    struct group *group = find_group(judge, rule, key, hit_count);
    if (group)
        repeats_add(&group->repeats, key->part == ANY_PART ? 0 : seen->document->pass, occurrences);
}

static int by_number(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return size_compare(a, b);
}

static void check_fact_patterns(struct judge *judge, const struct rule *rule) {
    if (judge->evaluation.failure != PATTERN_SOUND)
        judge_check_patterns(judge, rule, fact_site(judge));
}

static void take_fact(struct fact_sink *sink, const struct document *document,
                      const struct fact *fact) {
    struct judge *judge = (struct judge *)sink;
    const struct ruleset *rules = judge->rules;
    if (!rules->indexes[fact->kind] || !document->part)
        return;
    struct evaluation *evaluation = &judge->evaluation;
    evaluation->seen = (struct observation){fact, document, document->part, judge->report};
    index_select(rules->indexes[fact->kind], evaluation, &judge->candidates);

    uint32_t *matched = judge->candidates.triggers;
    size_t count = 0;
    for (size_t i = 0; i < judge->candidates.count; i++) {
        const struct trigger *trigger = ruleset_trigger(rules, matched[i]);
        if (condition_holds(trigger->match, evaluation))
            matched[count++] = matched[i];
        check_fact_patterns(judge, trigger->rule);
    }
    if (count > 1)
        sort_items(matched, count, sizeof *matched, by_number);
    for (size_t start = 0, end = 0; start < count; start = end) {
        const struct rule *rule = ruleset_trigger(rules, matched[start])->rule;
        while (end < count && ruleset_trigger(rules, matched[end])->rule == rule)
            end++;
        file_fact(judge, matched + start, end - start);
        check_fact_patterns(judge, rule);
    }
}

static void note_wanted(struct fact_sink *sink, const struct ruleset *rules) {
    for (enum fact_kind kind = 0; kind < FACT_KINDS; kind++)
        sink->wanted[kind] = rules->indexes[kind] != NULL;
    for (enum check check = 0; check < CHECK_COUNT && sink->wanted[FACT_DEVIATION]; check++)
        if (index_could_select(rules->indexes[FACT_DEVIATION], offsetof(struct fact_deviation, id),
                               span_cstr(check_info(check)->id)))
            sink->wanted_checks[check / 64] |= UINT64_C(1) << check % 64;
}

struct judge *judge_new(const struct ruleset *rules) {
    struct judge *judge = calloc(1, sizeof *judge);
    if (!judge)
        return NULL;
    judge->rules = rules;
    judge->sink.take = take_fact;
    note_wanted(&judge->sink, rules);
    budget_start_unlimited(&judge->budget);
    judge->arena = arena_on(&judge->budget);
    struct arena *arena = &judge->arena;
    size_t triggers = ruleset_trigger_count(rules);
    judge->candidates.triggers = ARENA_ARRAY(arena, uint32_t, triggers);
    judge->candidates.standings = ARENA_ARRAY(arena, struct standing, triggers);
    judge->dockets = ARENA_ARRAY(arena, struct docket, rules->rule_count);
    judge->suspected = ARENA_ARRAY(arena, const struct rule *, rules->rule_count);
    judge->censuses = ARENA_ARRAY(arena, struct census, rules->requirement_count);
    judge->key = buf_on(arena);
    buf_reserve(&judge->key, sizeof(struct group_key) + triggers * sizeof(struct key_hit));
    judge->evaluation.matcher = matcher_new(rules->pattern_count);
    if (judge->evaluation.matcher && !judge->budget.allocation_failed)
        return judge;
    judge_free(judge);
    return NULL;
}

void judge_free(struct judge *judge) {
    if (!judge)
        return;
    matcher_free(judge->evaluation.matcher);
    arena_free(&judge->arena);
    free(judge);
}

struct fact_sink *judge_start(struct judge *judge, struct report *report) {
    for (size_t i = 0; i < judge->suspected_count; i++)
        judge->dockets[judge->suspected[i]->index] = (struct docket){0};
    judge->scans++;
    judge->suspected_count = judge->detail_bytes = judge->group_count = 0;
    judge->flooded = false;
    judge->report = report;
    judge->groups = judge->marks = table_on(report->arena);
    judge->evaluation.budget = report->arena->budget;
    return &judge->sink;
}
