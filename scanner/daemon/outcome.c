/* The table of actions. */
#include "scanner/daemon/outcome.h"

static bool has_gap(const struct job_result *result, enum gap_reason reason) {
    return result->gap_reasons & 1U << reason;
}

static bool applies(const struct job_result *result, enum outcome outcome) {
    switch (outcome) {
    case OUTCOME_DANGEROUS:
        return result->verdict == VERDICT_DANGEROUS;
    case OUTCOME_FAILURE:
        return has_gap(result, GAP_INTERNAL) || has_gap(result, GAP_UNREADABLE) ||
               (result->verdict == VERDICT_INCOMPLETE && !result->gap_reasons);
    case OUTCOME_LIMIT:
        return has_gap(result, GAP_LIMIT);
    case OUTCOME_DAMAGED:
        return has_gap(result, GAP_DAMAGED);
    case OUTCOME_ENCRYPTED:
        return has_gap(result, GAP_ENCRYPTED);
    case OUTCOME_SUSPICIOUS:
        return result->verdict == VERDICT_SUSPICIOUS;
    default:
        return true;
    }
}

enum outcome outcome_of(const struct job_result *result) {
    enum outcome outcome = OUTCOME_DANGEROUS;
    while (!applies(result, outcome))
        outcome++;
    return outcome;
}

static span cause_of(const struct job_result *result, enum outcome outcome) {
    switch (outcome) {
    case OUTCOME_FAILURE:
        return result->gap_kinds[has_gap(result, GAP_INTERNAL) ? GAP_INTERNAL : GAP_UNREADABLE];
    case OUTCOME_LIMIT:
        return result->gap_kinds[GAP_LIMIT];
    case OUTCOME_DAMAGED:
        return result->gap_kinds[GAP_DAMAGED];
    case OUTCOME_ENCRYPTED:
        return result->gap_kinds[GAP_ENCRYPTED];
    default:
        return result->finding_count ? result->findings[0].id : NO_SPAN;
    }
}

static bool lets_through(enum action action) {
    return action == ACTION_DELIVER || action == ACTION_OK;
}

/* A row that lets mail through yields to a later one that does not, or a sender could get a
 * suspicious message past by damaging some part of it. `encrypted` comes last, because clamd's
 * clients are set up to let that name through. */
static enum outcome deciding_row(const struct job_result *result, const enum action *actions) {
    static const enum outcome order[] = {OUTCOME_DANGEROUS, OUTCOME_FAILURE,    OUTCOME_LIMIT,
                                         OUTCOME_DAMAGED,   OUTCOME_SUSPICIOUS, OUTCOME_ENCRYPTED};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (applies(result, order[i]) && !lets_through(actions[order[i]]))
            return order[i];
    return outcome_of(result);
}

struct decision outcome_decide(const struct job_result *result, const enum action *actions,
                               bool mark_only) {
    enum outcome outcome = deciding_row(result, actions);
    enum action action = actions[outcome];
    enum action passing = action < ACTION_OK ? ACTION_DELIVER : ACTION_OK;
    span cause = cause_of(result, outcome);
    return (struct decision){outcome, mark_only ? passing : action, action,
                             cause.len ? cause : outcome_name(outcome)};
}

static span word_at(span words, size_t index) {
    for (; index; index--)
        span_cut(&words, ' ');
    return span_cut(&words, ' ');
}

span outcome_name(enum outcome outcome) {
    return word_at(SPAN(OUTCOME_WORDS), outcome);
}

span action_name(enum action action) {
    return word_at(SPAN(MILTER_ACTION_WORDS " " CLAMD_ACTION_WORDS), action);
}
