/* Turns the result of a scan into what a gateway is told to do. */
#ifndef MHTSCAN_DAEMON_OUTCOME_H
#define MHTSCAN_DAEMON_OUTCOME_H

#include "scanner/worker/pool.h"

/* The rows of the table of actions. */
enum outcome {
    OUTCOME_DANGEROUS,
    OUTCOME_FAILURE, /* our own, or overload */
    OUTCOME_LIMIT,
    OUTCOME_DAMAGED,
    OUTCOME_ENCRYPTED,
    OUTCOME_SUSPICIOUS,
    OUTCOME_CLEAN,
    OUTCOMES
};
#define OUTCOME_WORDS "dangerous failure limit damaged encrypted suspicious clean"

enum action {
    ACTION_DELIVER,
    ACTION_QUARANTINE,
    ACTION_TEMPFAIL,
    ACTION_REJECT,
    ACTION_DISCARD,
    ACTION_OK,
    ACTION_ERROR,
    ACTION_FOUND,
    ACTIONS
};
#define MILTER_ACTION_WORDS "deliver quarantine tempfail reject discard"
#define CLAMD_ACTION_WORDS "ok error found"

struct decision {
    enum outcome outcome;
    enum action action;
    enum action withheld; /* what mark-only mode kept from happening; otherwise `action` */
    span cause;           /* the worst finding's id, or the kind of gap */
};

/* The first row that applies. */
enum outcome outcome_of(const struct job_result *result);
struct decision outcome_decide(const struct job_result *result, const enum action *actions,
                               bool mark_only);
span outcome_name(enum outcome outcome);
span action_name(enum action action);

#endif
