/* What a batch came to: counts by verdict and by id, and its worst inputs. Its size does not depend
 * on the number of inputs. */
#ifndef MHTSCAN_REPORTS_SUMMARY_H
#define MHTSCAN_REPORTS_SUMMARY_H

#include "reports/report.h"

enum { SUMMARY_WORST = 200, SUMMARY_IDS_PER_INPUT = 3 };

/* The rows of the count: the verdicts, or for `validate` these, in the same order. */
enum standing {
    STANDING_CONFORMING = VERDICT_CLEAN,
    STANDING_INCOMPLETE = VERDICT_INCOMPLETE,
    STANDING_NOT_CONFORMING = VERDICT_DANGEROUS,
    STANDINGS
};

struct summary_id {
    span id;
    enum severity severity; /* the highest; for a deviation, its level_weight */
    size_t inputs;
};

struct summary_input {
    size_t number; /* in the batch, from 1 */
    span path;
    size_t message_index;
    enum verdict verdict;
    enum severity severity;
    unsigned gap_reasons;
    char gap_kind[24]; /* of the last of those reasons */
    bool conforming, fails;
    const struct summary_id *ids[SUMMARY_IDS_PER_INPUT]; /* the worst */
    size_t id_count;                                     /* of all */
};

struct summary {
    struct arena *arena;
    enum scan_mode mode;
    size_t inputs;
    size_t failing;
    size_t incomplete; /* whatever their verdict */
    size_t standings[STANDINGS];
    struct buf ids; /* struct summary_id *; after summary_finish, worst first */
    struct table id_index;
    /* Those that did not pass, worst first. */
    struct summary_entry {
        struct summary_input input;
        struct buf path;
    } worst[SUMMARY_WORST];
    size_t worst_count;
};

void summary_start(struct summary *summary, struct arena *arena, enum scan_mode mode);
/* Call this for each of an input's ids, worst first, and then summary_add. */
void summary_count_id(struct summary *summary, struct summary_input *input, span id,
                      enum severity severity);
void summary_add(struct summary *summary, const struct summary_input *input);
void summary_finish(struct summary *summary);

/* The name of an id's severity or level. */
const char *summary_id_grade(const struct summary *summary, const struct summary_id *id);

enum standing input_standing(enum scan_mode mode, const struct summary_input *input);
/* NULL for a row that the mode does not have. */
const char *standing_name(enum scan_mode mode, enum standing standing);

#endif
