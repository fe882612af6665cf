/* Counts, part by part, the facts and findings that rules require, and answers for any scope in
 * time that depends only on the depth of the part. */
#include "rules/engine/judge.h"

static struct census *census_of(struct judge *judge, const struct requirement *requirement) {
    struct census *census = &judge->censuses[requirement->index];
    if (census->scan != judge->scans)
        *census = (struct census){.scan = judge->scans};
    return census;
}

/* Most parts come in order and most censuses are never read, so marks are filed only on demand. */
static struct mark *find_mark(struct judge *judge, const struct requirement *requirement,
                              const struct part *part) {
    struct census *census = census_of(judge, requirement);
    if (part->index >= census->parts_seen)
        return NULL;
    for (struct mark *mark = census->marks; mark != census->filed; mark = mark->next) {
        struct table_entry *entry = table_put(&judge->marks, span_of(mark->key, sizeof mark->key));
        if (entry)
            entry->value = mark;
    }
    census->filed = census->marks;
    size_t key[] = {requirement->index, part->index};
    return table_get(&judge->marks, span_of(key, sizeof key));
}

static struct mark *make_mark(struct judge *judge, const struct requirement *requirement,
                              const struct part *part) {
    struct census *census = census_of(judge, requirement);
    struct mark *mark = census->newest && census->newest->part == part
                            ? census->newest
                            : find_mark(judge, requirement, part);
    if (mark)
        return census->newest = mark;
    mark = ARENA_NEW(judge->report->arena, struct mark);
    if (!mark)
        return NULL;
    *mark = (struct mark){
        .next = census->marks, .key = {requirement->index, part->index}, .part = part};
    census->parts_seen = size_max(census->parts_seen, part->index + 1);
    return census->marks = census->newest = mark;
}

void census_count(struct judge *judge, const struct requirement *requirement,
                  const struct part *part, unsigned pass, size_t count) {
    struct mark *mark = make_mark(judge, requirement, part);
    if (mark)
        repeats_add(&mark->own, pass, count);
}

static bool holds_for(struct judge *judge, const struct condition *match, const struct part *part) {
    judge->evaluation.seen = (struct observation){.part = part, .report = judge->report};
    return condition_holds(match, &judge->evaluation);
}

static void count_findings(struct judge *judge, const struct requirement *requirement) {
    for (size_t i = 0; i < requirement->findings.count; i++) {
        const struct group *group = judge->dockets[requirement->findings.rules[i]->index].first;
        for (; group; group = group->next)
            if (group->severity >= requirement->at_least &&
                holds_for(judge, requirement->match, group->part))
                census_count(judge, requirement, group->part, 0, group->repeats.most);
    }
}

static void complete(struct judge *judge, const struct requirement *requirement) {
    struct census *census = census_of(judge, requirement);
    census->complete = true;
    if (requirement->need == NEED_FINDING)
        count_findings(judge, requirement);
    bool upward = requirement->scopes & (SCOPE_CHILDREN | SCOPE_INSIDE | SCOPE_SIBLINGS);
    /* New marks go to the front of the list, so this loop does not meet them. */
    for (const struct mark *mark = census->marks; mark; mark = mark->next) {
        census->total += mark->own.most;
        for (const struct part *part = mark->part->parent; upward && part; part = part->parent) {
            struct mark *above = make_mark(judge, requirement, part);
            if (!above)
                return;
            above->inside += mark->own.most;
            above->children += part == mark->part->parent ? mark->own.most : 0;
        }
    }
}

static struct mark mark_of(struct judge *judge, const struct requirement *requirement,
                           const struct part *part) {
    const struct mark *mark = part ? find_mark(judge, requirement, part) : NULL;
    return mark ? *mark : (struct mark){0};
}

static size_t count_in_scope(struct judge *judge, const struct requirement *requirement,
                             const struct part *part) {
    const struct census *census = census_of(judge, requirement);
    unsigned scopes = requirement->scopes;
    if (!census->complete)
        complete(judge, requirement);
    if (scopes & SCOPE_MESSAGE || census->total == 0)
        return census->total;
    struct mark here = mark_of(judge, requirement, part);
    size_t count = scopes & SCOPE_PART ? here.own.most : 0;
    count += scopes & SCOPE_INSIDE ? here.inside : scopes & SCOPE_CHILDREN ? here.children : 0;
    if (scopes & SCOPE_SIBLINGS) {
        size_t family = mark_of(judge, requirement, part->parent).children;
        count += family - size_min(family, here.own.most);
    }
    for (part = part->parent; part && scopes & (SCOPE_PARENT | SCOPE_ANCESTORS);
         part = scopes & SCOPE_ANCESTORS ? part->parent : NULL)
        count += mark_of(judge, requirement, part).own.most;
    return count;
}

bool requirement_met(struct judge *judge, const struct requirement *requirement,
                     const struct part *part) {
    if (!requirement)
        return true;
    if (requirement->need == NEED_CONTEXT)
        return holds_for(judge, requirement->match, part);
    if (requirement->need == NEED_FACT || requirement->need == NEED_FINDING)
        return count_in_scope(judge, requirement, part) >= requirement->count;
    bool decisive = requirement->need != NEED_ALL;
    for (size_t i = 0; i < requirement->child_count; i++)
        if (requirement_met(judge, requirement->children[i], part) == decisive)
            return requirement->need == NEED_ANY;
    return requirement->need != NEED_ANY;
}
