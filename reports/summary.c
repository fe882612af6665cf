#include "reports/summary.h"

#include <stdlib.h>

void summary_start(struct summary *summary, struct arena *arena, enum scan_mode mode) {
    *summary = (struct summary){
        .arena = arena, .mode = mode, .ids = buf_on(arena), .id_index = table_on(arena)};
}

static struct summary_id *find_id(struct summary *summary, span id) {
    struct summary_id *known = table_get(&summary->id_index, id);
    if (known)
        return known;
    struct summary_id *added = ARENA_NEW(summary->arena, struct summary_id);
    span copy = arena_copy(summary->arena, id);
    struct table_entry *entry = added && copy.ptr ? table_put(&summary->id_index, copy) : NULL;
    if (!entry)
        return NULL;
    added->id = copy;
    entry->value = added;
    buf_add(&summary->ids, span_of(&added, sizeof added));
    return added;
}

void summary_count_id(struct summary *summary, struct summary_input *input, span id,
                      enum severity severity) {
    struct summary_id *counted = find_id(summary, id);
    if (!counted)
        return;
    counted->inputs++;
    if (severity > counted->severity)
        counted->severity = severity;
    if (input->id_count < SUMMARY_IDS_PER_INPUT)
        input->ids[input->id_count] = counted;
    input->id_count++;
}

enum severity level_weight(enum level level) {
    static const enum severity weights[] = {[LEVEL_NOTE] = SEVERITY_LOW,
                                            [LEVEL_WARNING] = SEVERITY_MEDIUM,
                                            [LEVEL_ERROR] = SEVERITY_HIGH};
    return weights[level];
}

const char *summary_id_grade(const struct summary *summary, const struct summary_id *id) {
    if (summary->mode == MODE_SCAN)
        return severity_name(id->severity);
    enum level level = LEVEL_NOTE;
    while (level < LEVEL_ERROR && level_weight(level) < id->severity)
        level++;
    return level_name(level);
}

enum standing input_standing(enum scan_mode mode, const struct summary_input *input) {
    if (mode == MODE_SCAN)
        return (enum standing)input->verdict;
    if (input->gap_reasons & (1U << GAP_UNREADABLE | 1U << GAP_INTERNAL) ||
        (input->gap_reasons && !input->id_count))
        return STANDING_INCOMPLETE;
    if (!input->conforming)
        return STANDING_NOT_CONFORMING;
    return input->gap_reasons ? STANDING_INCOMPLETE : STANDING_CONFORMING;
}

const char *standing_name(enum scan_mode mode, enum standing standing) {
    static const char *const names[STANDINGS] = {[STANDING_CONFORMING] = "conforming",
                                                 [STANDING_INCOMPLETE] = "incomplete",
                                                 [STANDING_NOT_CONFORMING] = "not conforming"};
    return mode == MODE_SCAN ? verdict_name((enum verdict)standing) : names[standing];
}

static bool is_worse(const struct summary *summary, const struct summary_input *a,
                     const struct summary_input *b) {
    if (input_standing(summary->mode, a) != input_standing(summary->mode, b))
        return input_standing(summary->mode, a) > input_standing(summary->mode, b);
    if (a->severity != b->severity)
        return a->severity > b->severity;
    return a->id_count != b->id_count ? a->id_count > b->id_count : a->number < b->number;
}

void summary_add(struct summary *summary, const struct summary_input *input) {
    enum standing standing = input_standing(summary->mode, input);
    summary->inputs++;
    summary->failing += input->fails;
    summary->incomplete += input->gap_reasons != 0;
    summary->standings[standing]++;
    if (standing == STANDING_CONFORMING)
        return;

    size_t rank = summary->worst_count;
    while (rank && is_worse(summary, input, &summary->worst[rank - 1].input))
        rank--;
    if (rank == SUMMARY_WORST)
        return;
    if (summary->worst_count < SUMMARY_WORST)
        summary->worst[summary->worst_count++].path = buf_on(summary->arena);
    /* The entry that drops out hands on its buffer. */
    struct summary_entry entry = {*input, summary->worst[summary->worst_count - 1].path};
    entry.path.len = 0;
    buf_add(&entry.path, input->path);
    entry.input.path = buf_span(&entry.path);
    memmove(&summary->worst[rank + 1], &summary->worst[rank],
            (summary->worst_count - 1 - rank) * sizeof entry);
    summary->worst[rank] = entry;
}

static int by_weight(const void *left, const void *right) {
    const struct summary_id *a = *(struct summary_id *const *)left;
    const struct summary_id *b = *(struct summary_id *const *)right;
    if (a->severity != b->severity)
        return a->severity > b->severity ? -1 : 1;
    if (a->inputs != b->inputs)
        return a->inputs > b->inputs ? -1 : 1;
    return span_compare(a->id, b->id);
}

void summary_finish(struct summary *summary) {
    if (summary->ids.len)
        qsort(summary->ids.ptr, BUF_COUNT(&summary->ids, struct summary_id *),
              sizeof(struct summary_id *), by_weight);
}
