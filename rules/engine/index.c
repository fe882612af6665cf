/* A trigger stands behind gates, at least one of which every fact that it matches opens. */
#include "rules/engine/index.h"

enum gate_kind { GATE_OPEN, GATE_PRESENT, GATE_EQUALS };

struct gate {
    enum gate_kind kind;
    const struct field *field;
    struct buf keys;     /* span */
    struct buf triggers; /* uint32_t, one for each key */
    uint32_t *next;      /* the next entry with an equal key, or 0 */
    struct text_set set;
};

struct fact_index {
    struct buf gates;
};

static const size_t UNGUARDED = SIZE_MAX;

/* Roughly how many facts in a hundred get past the condition's gates. */
static size_t leak(const struct condition *condition) {
    size_t total = condition->test == TEST_ALL ? UNGUARDED : 0;
    switch (condition->test) {
    case TEST_ALL:
        for (size_t i = 0; i < condition->count; i++)
            total = size_min(total, leak(condition->children[i]));
        return total;
    case TEST_ANY:
        for (size_t i = 0; i < condition->count; i++)
            total = size_add(total, leak(condition->children[i]));
        return total;
    case TEST_EQUALS:
        return condition->field->owner == OWNER_FACT ? 10 : 60;
    case TEST_RANGE:
        return condition->least > 0 ? 30 : UNGUARDED;
    default:
        return UNGUARDED;
    }
}

static void add_key(struct fact_index *index, enum gate_kind kind, const struct field *field,
                    span key, uint32_t trigger) {
    struct gate *gate = NULL;
    for (size_t i = 0; i < BUF_COUNT(&index->gates, struct gate); i++) {
        struct gate *known = &BUF_ITEMS(&index->gates, struct gate)[i];
        gate = known->kind == kind && known->field == field ? known : gate;
    }
    if (!gate) {
        if (!(gate = BUF_PUSH(&index->gates, struct gate)))
            return;
        struct buf empty = buf_on(index->gates.arena);
        *gate = (struct gate){.kind = kind, .field = field, .keys = empty, .triggers = empty};
    }
    buf_add(&gate->keys, span_of(&key, sizeof key));
    buf_add(&gate->triggers, span_of(&trigger, sizeof trigger));
}

static void add_guard(struct fact_index *index, const struct condition *condition,
                      uint32_t trigger) {
    if (condition->test == TEST_EQUALS) {
        for (size_t i = 0; i < condition->set->count; i++)
            add_key(index, GATE_EQUALS, condition->field, condition->set->items[i], trigger);
    } else if (condition->test == TEST_RANGE) {
        add_key(index, GATE_PRESENT, condition->field, NO_SPAN, trigger);
    } else if (condition->test == TEST_ANY) {
        for (size_t i = 0; i < condition->count; i++)
            add_guard(index, condition->children[i], trigger);
    } else {
        size_t best = 0;
        while (leak(condition->children[best]) != leak(condition))
            best++;
        add_guard(index, condition->children[best], trigger);
    }
}

static void link_keys(struct gate *gate, struct arena *arena) {
    const span *keys = BUF_ITEMS(&gate->keys, span);
    size_t count = BUF_COUNT(&gate->keys, span);
    gate->next = ARENA_ARRAY(arena, uint32_t, count);
    if (!gate->next || !text_set_build(&gate->set, arena, keys, count))
        return;
    for (size_t i = 0; i < count; i++) {
        size_t first = text_set_find(&gate->set, keys[i]);
        if (first != i) {
            gate->next[i] = gate->next[first];
            gate->next[first] = (uint32_t)i;
        }
    }
}

const struct fact_index *index_build(struct ruleset *rules, enum fact_kind kind,
                                     struct arena *scratch) {
    (void)scratch;
    struct fact_index *index = ARENA_NEW(&rules->arena, struct fact_index);
    if (!index)
        return NULL;
    index->gates = buf_on(&rules->arena);
    for (uint32_t i = 0; i < ruleset_trigger_count(rules); i++) {
        const struct trigger *trigger = ruleset_trigger(rules, i);
        if (trigger->kind != kind || !trigger->rule->needed)
            continue;
        if (trigger->match && leak(trigger->match) != UNGUARDED)
            add_guard(index, trigger->match, i);
        else
            add_key(index, GATE_OPEN, NULL, NO_SPAN, i);
    }
    struct gate *gates = BUF_ITEMS(&index->gates, struct gate);
    for (size_t i = 0; i < BUF_COUNT(&index->gates, struct gate); i++)
        if (gates[i].kind == GATE_EQUALS)
            link_keys(&gates[i], &rules->arena);
    return gates ? index : NULL;
}

static void admit(struct candidates *candidates, const struct gate *gate, size_t entry) {
    uint32_t trigger = BUF_ITEMS(&gate->triggers, uint32_t)[entry];
    if (candidates->last_round[trigger] != candidates->round) {
        candidates->last_round[trigger] = candidates->round;
        candidates->triggers[candidates->count++] = trigger;
    }
}

void index_select(const struct fact_index *index, const struct observation *seen,
                  struct candidates *candidates) {
    candidates->count = 0;
    candidates->round++;
    for (size_t i = 0; i < BUF_COUNT(&index->gates, struct gate); i++) {
        const struct gate *gate = &BUF_ITEMS(&index->gates, struct gate)[i];
        if (gate->kind == GATE_EQUALS) {
            size_t entry = text_set_find(&gate->set, field_text(gate->field, seen));
            for (; entry != NO_OFFSET; entry = gate->next[entry] ? gate->next[entry] : NO_OFFSET)
                admit(candidates, gate, entry);
        } else if (gate->kind == GATE_OPEN || field_number(gate->field, seen)) {
            for (size_t entry = 0; entry < BUF_COUNT(&gate->triggers, uint32_t); entry++)
                admit(candidates, gate, entry);
        }
    }
}
