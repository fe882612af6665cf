/* The end of a scan: gives each group its severity, rule by rule, and writes the findings. */
#include "rules/engine/judge.h"

#include <stdlib.h>

struct ruling {
    enum severity severity;
    const struct hit *hit;
    size_t message; /* its place in the hit's detail */
};

/* The entries that one rule has in the report so far, at one severity. */
struct entries {
    size_t count;
    size_t places[MAX_ENTRIES]; /* in the report's findings */
};

static enum severity raised(enum severity severity) {
    return severity == SEVERITY_CRITICAL ? severity : severity + 1;
}

enum severity outcome_severity(const struct trigger *trigger, const struct outcome *outcome) {
    enum severity usual = trigger->outcome.severity;
    switch (outcome->change) {
    case CHANGE_SET:
        return outcome->severity;
    case CHANGE_RAISE:
        return raised(usual);
    case CHANGE_LOWER:
        return usual == SEVERITY_INFO ? usual : usual - 1;
    default:
        return SEVERITY_NONE;
    }
}

static struct ruling rule_on_hit(struct judge *judge, const struct hit *hit,
                                 const struct part *part) {
    const struct trigger *trigger = hit->trigger;
    struct ruling ruling = {.hit = hit};
    if (!requirement_met(judge, trigger->requirement, part))
        return ruling;
    const struct outcome *outcome = &trigger->outcome;
    for (size_t i = 0; i < trigger->adjustment_count; i++)
        if (hit->adjustments >> i & 1 &&
            requirement_met(judge, trigger->adjustments[i].requirement, part)) {
            outcome = &trigger->adjustments[i].outcome;
            ruling.message = outcome->message ? i + 1 : 0;
            break;
        }
    ruling.severity = outcome_severity(trigger, outcome);
    if (ruling.severity && outcome->raised_in_mail && judge->report->profile == PROFILE_MAIL)
        ruling.severity = raised(ruling.severity);
    return ruling;
}

static struct ruling rule_on_group(struct judge *judge, const struct rule *rule,
                                   const struct group *group) {
    struct ruling worst = {0};
    for (size_t i = 0; i < group->hit_count; i++) {
        struct ruling ruling = rule_on_hit(judge, &group->hits[i], group->part);
        worst = ruling.severity > worst.severity ? ruling : worst;
    }
    if (worst.severity && rule->fixed_severity)
        worst.severity = rule->info.severity;
    if (!worst.severity || rule->fixed_severity)
        return worst;
    for (const struct boost *boost = rule->boosts; boost; boost = boost->next)
        if (worst.severity >= boost->at_least &&
            requirement_met(judge, boost->requirement, group->part)) {
            worst.severity = raised(worst.severity);
            break;
        }
    return worst;
}

static struct finding make_finding(const struct rule *rule, const struct group *group,
                                   struct ruling ruling) {
    const struct detail *detail = ruling.hit->detail;
    struct finding finding = {.id = rule->info.id,
                              .severity = ruling.severity,
                              .part = group->part,
                              .place = ruling.hit->place,
                              .count = group->repeats.most,
                              .message = rule->info.summary,
                              .advice = rule->info.advice,
                              .reading = ruling.hit->reading,
                              .ie_only = ruling.hit->ie_only,
                              .refs = rule->info.refs,
                              .ref_count = rule->info.ref_count};
    if (!detail)
        return finding;
    if (detail->messages[ruling.message].ptr)
        finding.message = detail->messages[ruling.message];
    finding.evidence = detail->evidence;
    finding.before = detail->before;
    finding.after = detail->after;
    finding.view = detail->view;
    finding.steps = detail->steps;
    finding.subject = detail->subject;
    return finding;
}

static void add_finding(struct report *report, struct entries *entries,
                        const struct finding *finding) {
    struct finding *findings = BUF_ITEMS(&report->findings, struct finding);
    for (size_t i = 0; i < entries->count; i++) {
        struct finding *earlier = &findings[entries->places[i]];
        if (earlier->part == finding->part || i == MAX_ENTRIES - 1) {
            earlier->count += finding->count;
            return;
        }
    }
    size_t place = BUF_COUNT(&report->findings, struct finding);
    report_add_finding(report, finding);
    if (BUF_COUNT(&report->findings, struct finding) > place)
        entries->places[entries->count++] = place;
}

static void settle_rule(struct judge *judge, const struct rule *rule) {
    struct entries entries[SEVERITY_CRITICAL + 1];
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        entries[i].count = 0;
    for (struct group *group = judge->dockets[rule->index].first; group; group = group->next) {
        struct ruling ruling = rule_on_group(judge, rule, group);
        judge_check_patterns(judge, rule, (struct site){group->part, NULL, group->part->offset});
        if (!ruling.severity)
            continue;
        /* Asked again, because a part's hash may not have been known when the fact came. */
        const struct allowance *allowance =
            group->allowance ? group->allowance : find_allowance(judge, rule, group->part, NULL);
        group->severity = allowance ? SEVERITY_NONE : ruling.severity;
        if (rule->info.disabled)
            continue;
        if (allowance) {
            report_omit(judge->report, rule->info.id, allowance->reason, group->repeats.most);
        } else {
            struct finding finding = make_finding(rule, group, ruling);
            add_finding(judge->report, &entries[ruling.severity], &finding);
        }
    }
}

static int by_rank(const void *left, const void *right) {
    size_t a = (*(const struct rule *const *)left)->rank;
    size_t b = (*(const struct rule *const *)right)->rank;
    return size_compare(a, b);
}

void judge_finish(struct judge *judge) {
    sort_items(judge->suspected, judge->suspected_count, sizeof(const struct rule *), by_rank);
    for (size_t i = 0; i < judge->suspected_count; i++)
        settle_rule(judge, judge->suspected[i]);
}
