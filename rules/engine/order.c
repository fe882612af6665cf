/* Puts the rules in the order in which their findings are settled. */
#include "rules/engine/compile.h"

/* A rule that `rule` depends on and that has no rank yet, or NULL. */
static const struct rule *awaited(const struct rule *rule, bool exact_only) {
    for (const struct dependency *link = rule->dependencies; link; link = link->next)
        for (size_t i = 0; i < (exact_only ? link->on->exact_count : link->on->count); i++)
            if (!link->on->rules[i]->rank)
                return link->on->rules[i];
    return NULL;
}

/* Prefixes can close a cycle that no author meant. Such a cycle is opened at one rule, a built-in
 * one if possible, which then does not see the findings of those after it. */
static struct rule *cycle_opening(struct ruleset *rules) {
    struct rule *best = NULL;
    for (size_t i = 0; i < rules->rule_count; i++) {
        struct rule *rule = &rules->rules[i];
        if (rule->rank || awaited(rule, true))
            continue;
        const struct rule *ahead = awaited(rule, false);
        for (size_t steps = 0; ahead != rule && steps < rules->rule_count; steps++)
            ahead = awaited(ahead, false);
        if (ahead == rule && rule->info.built_in)
            return rule;
        if (!best || ahead == rule)
            best = rule;
    }
    return best;
}

static void mark_needed(struct rule *rule) {
    if (rule->needed)
        return;
    rule->needed = true;
    for (const struct dependency *link = rule->dependencies; link; link = link->next)
        for (size_t i = 0; i < link->on->count; i++)
            if (link->on->rules[i]->info.disabled)
                mark_needed(link->on->rules[i]);
}

const struct rule *order_rules(struct ruleset *rules) {
    for (size_t ranked = 0; ranked < rules->rule_count;) {
        size_t before = ranked;
        const struct rule *stuck = NULL;
        for (size_t i = 0; i < rules->rule_count; i++) {
            struct rule *rule = &rules->rules[i];
            if (!rule->rank && !awaited(rule, false))
                rule->rank = ++ranked;
            stuck = rule->rank ? stuck : rule;
        }
        if (ranked > before)
            continue;
        struct rule *opening = cycle_opening(rules);
        if (!opening) {
            for (size_t steps = 0; stuck && steps < rules->rule_count; steps++)
                stuck = awaited(stuck, true);
            return stuck;
        }
        opening->rank = ++ranked;
    }
    for (size_t i = 0; i < rules->rule_count; i++)
        if (!rules->rules[i].info.disabled)
            mark_needed(&rules->rules[i]);
    return NULL;
}
