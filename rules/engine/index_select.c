/* Leads a fact through the gates of its kind. */
#include "rules/engine/index.h"

/* What it costs to start a pattern and to walk back a byte, as bytes that it could have searched
 * instead. */
enum { START_COST = 200, WALK_COST = 2 };

struct literal_visit {
    const struct gate *gate;
    span text;
    struct evaluation *evaluation;
    struct candidates *candidates;
};

static struct standing *standing_of(struct candidates *candidates, uint32_t trigger) {
    struct standing *standing = &candidates->standings[trigger];
    if (standing->round != candidates->round)
        *standing = (struct standing){.round = candidates->round};
    return standing;
}

static void admit(struct candidates *candidates, uint32_t trigger) {
    struct standing *standing = standing_of(candidates, trigger);
    if (standing->effort != SIZE_MAX) {
        standing->effort = SIZE_MAX;
        candidates->triggers[candidates->count++] = trigger;
    }
}

/* A pattern whose literal is common would search most texts from end to end. So it is tried just
 * where it could start, for as long as that is the cheaper way. */
static bool could_match_near(const struct literal_visit *visit, const struct gate_entry *entry,
                             size_t offset) {
    struct standing *standing = standing_of(visit->candidates, entry->trigger);
    if (entry->lead == SIZE_MAX || size_add(standing->effort, START_COST) > visit->text.len)
        return true;
    size_t start = pattern_earliest_start(visit->text, offset, entry->lead);
    standing->effort += START_COST + WALK_COST * (offset - start);
    enum pattern_failure failure = PATTERN_SOUND;
    span match = matcher_find(visit->evaluation->matcher, entry->pattern, visit->text, start,
                              offset, visit->evaluation->budget, &failure);
    return match.ptr || failure != PATTERN_SOUND;
}

static bool visit_literal(void *context, size_t item, size_t offset) {
    const struct literal_visit *visit = context;
    const struct gate_entry *entry = &BUF_ITEMS(&visit->gate->entries, struct gate_entry)[item];
    if (!entry->pattern || could_match_near(visit, entry, offset))
        admit(visit->candidates, entry->trigger);
    return true;
}

bool index_could_select(const struct fact_index *index, size_t offset, span value) {
    FOR_EACH(const struct gate, gate, &index->gates)
        if (gate->kind != GATE_EQUALS || gate->field->owner != OWNER_FACT ||
            gate->field->offset != offset || text_set_find(&gate->set, value) != NO_OFFSET)
            return true;
    return false;
}

void index_select(const struct fact_index *index, struct evaluation *evaluation,
                  struct candidates *candidates) {
    const struct observation *seen = &evaluation->seen;
    candidates->count = 0;
    candidates->round++;
    FOR_EACH(const struct gate, gate, &index->gates) {
        const struct gate_entry *entries = BUF_ITEMS(&gate->entries, struct gate_entry);
        if (gate->kind == GATE_EQUALS) {
            size_t at = text_set_find(&gate->set, field_text(gate->field, seen));
            for (; at != NO_OFFSET; at = entries[at].next ? entries[at].next : NO_OFFSET)
                admit(candidates, entries[at].trigger);
        } else if (gate->kind == GATE_CONTAINS) {
            struct literal_visit visit = {gate, field_text(gate->field, seen), evaluation,
                                          candidates};
            if (visit.text.len)
                literal_search_run(gate->search, visit.text, visit_literal, &visit);
        } else if (gate->kind == GATE_OPEN || field_number(gate->field, seen)) {
            for (size_t at = 0; at < BUF_COUNT(&gate->entries, struct gate_entry); at++)
                admit(candidates, entries[at].trigger);
        }
    }
}
