/* Evaluates conditions. */
#include "rules/engine/condition.h"

#include "scanner/base/simd.h"

static bool is_member(const struct text_set *set, span text) {
    return text_set_find(set, text) != NO_OFFSET;
}

static bool has_affix(const struct text_set *set, span text, bool at_end) {
    for (size_t len = 0; len <= size_min(text.len, set->longest); len++)
        if (is_member(set, span_sub(text, at_end ? text.len - len : 0, len)))
            return true;
    return false;
}

bool domain_in(const struct text_set *set, span host) {
    if (span_ends(host, SPAN(".")))
        host.len--;
    for (span rest = host; rest.len; span_cut(&rest, '.'))
        if (is_member(set, rest))
            return true;
    return false;
}

static bool has_word(const struct text_set *set, span text) {
    for (size_t at = 0; at < text.len;) {
        size_t end = span_skip_to(text, at, ' ', '\t', '\n', '\r');
        if (end > at && is_member(set, span_between(text, at, end)))
            return true;
        at = end + 1;
    }
    return false;
}

static bool search_texts(const struct condition *leaf, span text, literal_visitor *visit,
                         void *context) {
    if (leaf->search)
        return literal_search_run(leaf->search, text, visit, context);
    return literal_search_each(leaf->set->items, leaf->set->count, text, visit, context);
}

static bool stop_at_once(void *, size_t, size_t) {
    return false;
}

static span find_pattern(const struct condition *leaf, span text, size_t from,
                         struct evaluation *evaluation) {
    return matcher_find(evaluation->matcher, &leaf->pattern, text, from, text.len,
                        evaluation->budget, &evaluation->failure);
}

static bool text_passes(const struct condition *leaf, struct evaluation *evaluation) {
    span text = field_text(leaf->field, &evaluation->seen);
    switch (leaf->test) {
    case TEST_EQUALS:
        return is_member(leaf->set, text);
    case TEST_SAME:
        return span_ieq(text, field_text(leaf->other, &evaluation->seen));
    case TEST_PREFIX:
    case TEST_SUFFIX:
        return has_affix(leaf->set, text, leaf->test == TEST_SUFFIX);
    case TEST_DOMAIN:
        return domain_in(leaf->set, text);
    case TEST_WORD:
        return has_word(leaf->set, text);
    case TEST_CONTAINS:
        return !search_texts(leaf, text, stop_at_once, NULL);
    default:
        return find_pattern(leaf, text, 0, evaluation).ptr != NULL;
    }
}

bool condition_holds(const struct condition *condition, struct evaluation *evaluation) {
    if (!condition)
        return true;
    if (condition->test == TEST_NOT)
        return !condition_holds(condition->children[0], evaluation);
    if (condition->test == TEST_ALL || condition->test == TEST_ANY) {
        bool decisive = condition->test == TEST_ANY;
        for (size_t i = 0; i < condition->count; i++)
            if (condition_holds(condition->children[i], evaluation) == decisive)
                return decisive;
        return !decisive;
    }
    if (condition->field->type == FIELD_TEXT && condition->test != TEST_RANGE)
        return text_passes(condition, evaluation);
    uint64_t value = field_number(condition->field, &evaluation->seen);
    if (condition->test == TEST_SAME)
        return value == field_number(condition->other, &evaluation->seen);
    return value >= condition->least && value <= condition->most;
}

const struct condition *condition_locator(const struct condition *condition,
                                          const struct field *field,
                                          struct evaluation *evaluation) {
    if (!condition || condition->cost < TEST_CONTAINS || condition->test == TEST_NOT)
        return NULL;
    if (condition->test >= TEST_CONTAINS)
        return condition->field == field ? condition : NULL;
    for (size_t i = 0; i < condition->count; i++) {
        const struct condition *child = condition->children[i];
        if (condition->test == TEST_ANY && !condition_holds(child, evaluation))
            continue;
        const struct condition *locator = condition_locator(child, field, evaluation);
        if (locator)
            return locator;
    }
    return NULL;
}

struct occurrences {
    const struct text_set *set;
    size_t count, first_offset, first_len;
};

static bool note_occurrence(void *context, size_t item, size_t offset) {
    struct occurrences *found = context;
    span text = found->set->items[item];
    found->count += text_set_find(found->set, text) == item; /* a list may repeat an item */
    if (offset < found->first_offset) {
        found->first_offset = offset;
        found->first_len = text.len;
    }
    return true;
}

static span locate_texts(const struct condition *leaf, span text, size_t *count) {
    struct occurrences found = {.set = leaf->set, .first_offset = NO_OFFSET};
    search_texts(leaf, text, note_occurrence, &found);
    if (count)
        *count = found.count;
    return found.count ? span_sub(text, found.first_offset, found.first_len) : NO_SPAN;
}

span condition_locate(const struct condition *locator, struct evaluation *evaluation,
                      size_t *count) {
    span text = field_text(locator->field, &evaluation->seen);
    if (count)
        *count = 0;
    if (locator->test == TEST_CONTAINS)
        return locate_texts(locator, text, count);
    span first = find_pattern(locator, text, 0, evaluation);
    span match = first;
    /* An empty match would be found again at every byte. */
    while (count && match.ptr && (++*count, match.len) && !budget_spent(evaluation->budget))
        match = find_pattern(locator, text, span_offset(text, match) + match.len, evaluation);
    return first;
}
