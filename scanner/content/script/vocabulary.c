#include "scanner/content/script/vocabulary.h"

enum { MAX_NAME = 63 };

static const struct {
    span name, list;
} effects[EFFECTS] = {
    [EFFECT_DECODE] = {SPAN_INIT("decode"), SPAN_INIT("script-decode-names")},
    [EFFECT_RUN] = {SPAN_INIT("run"), SPAN_INIT("script-run-names")},
    [EFFECT_WRITE] = {SPAN_INIT("write"), SPAN_INIT("script-write-names")},
    [EFFECT_NAVIGATE] = {SPAN_INIT("navigate"), SPAN_INIT("script-navigate-names")},
    [EFFECT_OPEN] = {SPAN_INIT("open"), SPAN_INIT("script-open-names")},
    [EFFECT_REQUEST] = {SPAN_INIT("request"), SPAN_INIT("script-request-names")},
    [EFFECT_SOURCE] = {SPAN_INIT("source"), SPAN_INIT("script-source-names")},
    [EFFECT_CREATE] = {SPAN_INIT("create"), SPAN_INIT("script-create-names")},
    [EFFECT_WATCHED] = {SPAN_INIT("watched"), SPAN_INIT("script-watched-names")},
};

span effect_name(enum effect effect) {
    return effects[effect].name;
}

static void filter_set(struct word_filter *filter, uint32_t first_bytes) {
    uint32_t slot = filter_slot(first_bytes);
    filter->bits[slot / 64] |= 1ULL << slot % 64;
}

/* A word of three letters is entered with each byte that may follow it, or begin a space. */
static void filter_add(struct word_filter *filter, span word) {
    static const span followers = SPAN_INIT("(=+.)]/?\"'`< \t\v\f\r\n\xC2\xE1\xE2\xE3\xEF");
    if (word.len > 3)
        filter_set(filter, span_le32(word, 0));
    for (size_t i = 0; word.len == 3 && i < followers.len; i++)
        filter_set(filter, span_le16(word, 0) | (uint32_t)word.ptr[2] << 16 |
                               (uint32_t)followers.ptr[i] << 24);
}

static void add_to_group(struct vocabulary *vocabulary, span name) {
    unsigned char group = (unsigned char)(1 << span_at(name, 0) % 8);
    for (size_t at = 0; at < COUNT_OF(vocabulary->groups); at++) {
        size_t step = at < name.len ? 32 : 1; /* either case, or anything after the end */
        for (size_t bits = span_at(name, at) % 32; bits < 64; bits += step)
            vocabulary->groups[at][bits] |= group;
    }
}

static bool add_names(struct vocabulary *vocabulary, const struct analysis *analysis,
                      enum effect effect) {
    struct arena *arena = analysis->report->arena;
    size_t count = 0;
    const span *names = analysis->host->list(analysis, effects[effect].list, &count);
    struct term *terms = ARENA_ARRAY(arena, struct term, count + 1);
    for (size_t i = 0; terms && i < count; i++) {
        terms[i] = (struct term){arena_lower(arena, names[i]), effect};
        struct table_entry *entry = table_put(&vocabulary->names, terms[i].name);
        if (!entry)
            return false;
        if (!entry->value)
            entry->value = &terms[i];
        filter_add(&vocabulary->name_filter, names[i]);
        add_to_group(vocabulary, names[i]);
        vocabulary->lengths[span_at(names[i], 0) % 32] |= 1ULL << size_min(names[i].len, MAX_NAME);
    }
    return terms != NULL;
}

static struct vocabulary *make(const struct analysis *analysis) {
    struct vocabulary *vocabulary = ARENA_NEW(analysis->report->arena, struct vocabulary);
    if (!vocabulary)
        return NULL;
    vocabulary->names = table_on(analysis->report->arena);
    for (enum effect effect = 0; effect < EFFECTS; effect++)
        if (!add_names(vocabulary, analysis, effect))
            return NULL;
    vocabulary->words =
        analysis->host->list(analysis, SPAN("script-sensitive-words"), &vocabulary->word_count);
    for (size_t i = 0; i < vocabulary->word_count; i++)
        filter_add(&vocabulary->word_filter, vocabulary->words[i]);
    return vocabulary;
}

const struct vocabulary *vocabulary_of(const struct analysis *analysis) {
    struct analysis_memo *memo = analysis->host->memo;
    if (!memo->vocabulary)
        memo->vocabulary = make(analysis);
    return memo->vocabulary;
}

const struct term *vocabulary_find(const struct vocabulary *vocabulary, span name) {
    unsigned char lower[MAX_NAME];
    if (name.len > MAX_NAME || !(vocabulary->lengths[span_at(name, 0) % 32] >> name.len & 1) ||
        span_eq(name, SPAN("function")))
        return NULL;
    for (size_t i = 0; i < name.len; i++)
        lower[i] = ascii_lower(name.ptr[i]);
    return table_get(&vocabulary->names, span_of(lower, name.len));
}
