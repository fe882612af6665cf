/* Chooses the gates for each trigger. */
#include "rules/engine/index.h"

enum {
    CROWD = 8,        /* tests of one field for one value, past which that value says little */
    WORTH_A_PASS = 6, /* searches of one field, from which one pass for all of them is quicker */
    SHARED = 3,       /* patterns with one literal */
    FEW_AFFIXES = 32, /* a larger set is quicker as the hash table that it is */
};

/* How much a gate lets through, as a rank. */
enum leak {
    LEAK_EQUALS = 10,
    LEAK_LITERAL = 20,
    LEAK_FLAG = 30,
    LEAK_CROWDED = 35,
    LEAK_NOT_EMPTY = 45,
    LEAK_CONTEXT = 60,
};
#define UNGUARDED SIZE_MAX

struct builder {
    struct fact_index *index;
    struct table demand;
    size_t lost_demand; /* written to when memory has run out */
    struct buf key;
};

/* How many tests of the field there are: those for a value, or, without one, its searches. */
static size_t *demand_for(struct builder *builder, const struct field *field, span value) {
    builder->key.len = 0;
    buf_add(&builder->key, span_of(&field, sizeof(const struct field *)));
    buf_add_byte(&builder->key, value.ptr != NULL);
    if (value.ptr)
        buf_add(&builder->key, value);
    size_t *demand = table_get(&builder->demand, buf_span(&builder->key));
    if (demand)
        return demand;
    span key = arena_copy(builder->key.arena, buf_span(&builder->key));
    struct table_entry *entry = key.ptr ? table_put(&builder->demand, key) : NULL;
    demand = entry ? entry->value = ARENA_NEW(builder->key.arena, size_t) : NULL;
    return demand ? demand : &builder->lost_demand;
}

static span first_value(const struct condition *leaf) {
    return leaf->test == TEST_EQUALS && leaf->set->count ? leaf->set->items[0] : NO_SPAN;
}

/* Texts of which the field must hold one, if a single pass can look for them. */
static struct rule_list leaf_literals(const struct condition *leaf) {
    if (leaf->test == TEST_REGEX)
        return (struct rule_list){leaf->pattern.literals.texts, leaf->pattern.literals.count};
    if (leaf->test < TEST_PREFIX || leaf->set->count > FEW_AFFIXES)
        return (struct rule_list){0};
    for (size_t i = 0; i < leaf->set->count; i++)
        if (leaf->set->items[i].len < LITERAL_GRAM)
            return (struct rule_list){0};
    return (struct rule_list){leaf->set->items, leaf->set->count};
}

static void note_demand(struct builder *builder, const struct condition *condition) {
    if (condition->test == TEST_ALL || condition->test == TEST_ANY) {
        for (size_t i = 0; i < condition->count; i++)
            note_demand(builder, condition->children[i]);
    } else if (condition->test == TEST_EQUALS || leaf_literals(condition).count) {
        ++*demand_for(builder, condition->field, first_value(condition));
        if (condition->test == TEST_REGEX)
            ++*demand_for(builder, condition->field, condition->pattern.literals.texts[0]);
    }
}

static size_t leaf_leak(struct builder *builder, const struct condition *leaf) {
    if (leaf->test == TEST_NOT || leaf->test == TEST_SAME)
        return UNGUARDED;
    size_t penalty = leaf->field->owner == OWNER_FACT ? 0 : LEAK_CONTEXT;
    if (leaf->test == TEST_RANGE)
        return leaf->least ? LEAK_FLAG + penalty : UNGUARDED;
    size_t demand = *demand_for(builder, leaf->field, first_value(leaf));
    if (leaf->test == TEST_EQUALS)
        return (demand > CROWD ? LEAK_CROWDED : LEAK_EQUALS) + penalty;
    bool has_literals = leaf_literals(leaf).count;
    if (has_literals && demand >= WORTH_A_PASS)
        return LEAK_LITERAL;
    return leaf->test != TEST_REGEX || has_literals ? LEAK_NOT_EMPTY + penalty : UNGUARDED;
}

/* For TEST_ALL, `*best` is the child that leaks least. */
static size_t leak(struct builder *builder, const struct condition *condition, size_t *best) {
    if (condition->test != TEST_ALL && condition->test != TEST_ANY)
        return leaf_leak(builder, condition);
    size_t least = UNGUARDED;
    size_t most = 0;
    for (size_t i = 0; i < condition->count; i++) {
        size_t ignored = 0;
        size_t own = leak(builder, condition->children[i], &ignored);
        *best = own < least ? i : *best;
        least = size_min(least, own);
        most = size_max(most, own);
    }
    return condition->test == TEST_ALL ? least : size_add(most, 1);
}

static void add_keys(struct fact_index *index, enum gate_kind kind, const struct field *field,
                     struct rule_list keys, struct gate_entry entry) {
    struct gate *gate = NULL;
    FOR_EACH(struct gate, known, &index->gates) {
        gate = known->kind == kind && known->field == field ? known : gate;
    }
    if (!gate) {
        if (!(gate = BUF_PUSH(&index->gates, struct gate)))
            return;
        struct buf empty = buf_on(index->gates.arena);
        *gate = (struct gate){.kind = kind, .field = field, .keys = empty, .entries = empty};
    }
    buf_add(&gate->keys, span_of(keys.items, keys.count * sizeof(span)));
    for (size_t i = 0; i < (kind <= GATE_PRESENT ? 1 : keys.count); i++)
        buf_add(&gate->entries, span_of(&entry, sizeof entry));
}

/* Text that several patterns need, such as the name of a function, is likely to be common. */
static void add_pattern(struct builder *builder, const struct condition *leaf,
                        struct gate_entry entry) {
    const struct pattern_literals *literals = &leaf->pattern.literals;
    size_t sharers = *demand_for(builder, leaf->field, literals->texts[0]);
    if (literals->spare && sharers >= SHARED &&
        *demand_for(builder, leaf->field, literals->spare->texts[0]) == 0)
        literals = literals->spare;
    entry.pattern = &leaf->pattern;
    entry.lead = literals->lead;
    add_keys(builder->index, GATE_CONTAINS, leaf->field,
             (struct rule_list){literals->texts, literals->count}, entry);
}

static void add_guard(struct builder *builder, const struct condition *condition,
                      uint32_t trigger) {
    struct gate_entry entry = {.trigger = trigger};
    size_t best = 0;
    size_t own = condition ? leak(builder, condition, &best) : UNGUARDED;
    if (own == UNGUARDED) {
        add_keys(builder->index, GATE_OPEN, NULL, (struct rule_list){0}, entry);
    } else if (condition->test == TEST_ALL) {
        add_guard(builder, condition->children[best], trigger);
    } else if (condition->test == TEST_ANY) {
        for (size_t i = 0; i < condition->count; i++)
            add_guard(builder, condition->children[i], trigger);
    } else if (condition->test == TEST_EQUALS) {
        add_keys(builder->index, GATE_EQUALS, condition->field,
                 (struct rule_list){condition->set->items, condition->set->count}, entry);
    } else if (own == LEAK_LITERAL && condition->test == TEST_REGEX) {
        add_pattern(builder, condition, entry);
    } else if (own == LEAK_LITERAL) {
        add_keys(builder->index, GATE_CONTAINS, condition->field, leaf_literals(condition), entry);
    } else {
        add_keys(builder->index, GATE_PRESENT, condition->field, (struct rule_list){0}, entry);
    }
}

static void finish_gate(struct gate *gate, struct arena *arena) {
    const span *keys = BUF_ITEMS(&gate->keys, span);
    size_t count = BUF_COUNT(&gate->keys, span);
    struct gate_entry *entries = BUF_ITEMS(&gate->entries, struct gate_entry);
    if (gate->kind == GATE_CONTAINS)
        gate->search = literal_search_build(arena, keys, count);
    if (gate->kind != GATE_EQUALS || gate->entries.failed ||
        !text_set_build(&gate->set, arena, keys, count))
        return;
    for (size_t i = 0; i < count; i++) {
        size_t first = text_set_find(&gate->set, keys[i]);
        if (first != i) {
            entries[i].next = entries[first].next;
            entries[first].next = (uint32_t)i;
        }
    }
}

const struct fact_index *index_build(struct ruleset *rules, enum fact_kind kind,
                                     struct arena *scratch) {
    struct builder builder = {.index = ARENA_NEW(&rules->arena, struct fact_index),
                              .demand = table_on(scratch),
                              .key = buf_on(scratch)};
    if (!builder.index)
        return NULL;
    builder.index->gates = buf_on(&rules->arena);
    for (int counting = 1; counting >= 0; counting--)
        for (uint32_t i = 0; i < ruleset_trigger_count(rules); i++) {
            const struct trigger *trigger = ruleset_trigger(rules, i);
            if (trigger->kind != kind || !trigger->rule->needed)
                continue;
            if (!counting)
                add_guard(&builder, trigger->match, i);
            else if (trigger->match)
                note_demand(&builder, trigger->match);
        }
    FOR_EACH(struct gate, gate, &builder.index->gates) {
        finish_gate(gate, &rules->arena);
    }
    return builder.index->gates.len ? builder.index : NULL;
}
