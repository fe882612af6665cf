/* The searches under the rule engine, against naive ones and against PCRE2 itself. */
#include "rules/engine/literal_search.h"
#include "rules/engine/pattern.h"
#include "rules/engine/text_set.h"
#include "tests/unit/fixture.h"

#include <setjmp.h>

#include <cmocka.h>

static span random_join(const char *const *pieces, size_t piece_count, size_t length) {
    struct buf text = buf_on(&arena);
    while (length--)
        buf_add(&text, span_cstr(pieces[below(piece_count)]));
    return arena_copy(&arena, buf_span(&text));
}

/* "@" and "`" differ only in the bit that folds case. */
static span random_text(size_t length) {
    static const char *const letters[] = {"a", "A", "b", "@", "`"};
    return random_join(letters, COUNT_OF(letters), length);
}

static void a_set_finds_the_first_equal_item(void **) {
    span items[300];
    for (size_t i = 0; i < COUNT_OF(items); i++)
        items[i] = random_text(below(i % 2 ? 6 : 20));
    struct text_set set;
    assert_true(text_set_build(&set, &arena, items, COUNT_OF(items)));
    for (size_t round = 0; round < 3000; round++) {
        span text =
            round % 2 ? random_text(below(7)) : arena_lower(&arena, items[below(COUNT_OF(items))]);
        size_t expected = NO_OFFSET;
        for (size_t i = COUNT_OF(items); i-- > 0;)
            expected = span_ieq(items[i], text) ? i : expected;
        assert_int_equal(text_set_find(&set, text), expected);
    }
}

static bool add_to_checksum(void *checksum, size_t item, size_t offset) {
    *(size_t *)checksum += (item * 7919 + 1) * (offset + 1);
    return true;
}

static void one_pass_visits_every_occurrence_once(void **) {
    for (size_t round = 0; round < 100; round++) {
        span items[40];
        for (size_t i = 0; i < COUNT_OF(items); i++)
            items[i] = random_text(1 + below(8));
        span text = random_text(below(round % 2 ? 12 : 2500));
        size_t expected = 0;
        size_t found = 0;
        for (size_t i = 0; i < COUNT_OF(items); i++)
            for (size_t at = 0; at < text.len; at++)
                if (span_istarts(span_from(text, at), items[i]))
                    add_to_checksum(&expected, i, at);
        const struct literal_search *search = literal_search_build(&arena, items, COUNT_OF(items));
        assert_true(literal_search_run(search, text, add_to_checksum, &found));
        assert_int_equal(found, expected);
    }
}

static void patterns_give_the_literals_that_they_need(void **) {
    static const struct {
        const char *pattern, *literals;
        size_t lead;
    } cases[] = {
        {"MARKER-7f3a9c", "MARKER-7f3a9c", 0},
        {"(?i)\\bfoo\\.bar\\x21?", "foo.bar", 0},
        {"^.{2,5}(?:alpha|be[Tt]as?)", "alpha beTa", 5},
        {"\\w+@example\\.com", "@example.com", SIZE_MAX},
        {"(?<!quoted)[^]x]word", "word", 1},
        {"(?i)привет hello", " hello", 24},
        {"ab\\s*=\\s+word", "word", 3},
        {"(?:optional)?ab", "", 0},
        {"long|a", "", 0},
        {"(?x) spaced out", "", 0},
        {"text(*ACCEPT)never there", "", 0},
        {"\\Qlong|\\E", "", 0},
        {"word{,3}", "", 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct pattern_literals found = pattern_literals(&arena, span_cstr(cases[i].pattern));
        struct buf joined = buf_on(&arena);
        for (size_t j = 0; j < found.count; j++)
            buf_printf(&joined, "%s%s", j ? " " : "", found.texts[j].ptr);
        assert_string_equal(arena_copy(&arena, buf_span(&joined)).ptr, cases[i].literals);
        assert_int_equal(found.lead, cases[i].lead);
    }
}

static bool literal_follows(struct pattern_literals literals, span text, size_t start) {
    for (size_t i = 0; i < literals.count; i++) {
        size_t at = span_ifind(text, start, literals.texts[i]);
        if (at != NO_OFFSET && pattern_earliest_start(text, at, literals.lead) <= start)
            return !literals.spare || literal_follows(*literals.spare, text, start);
    }
    return false;
}

static size_t check_random_pattern(span source) {
    static const char *const words[] = {"abab", "ABAB", "kkkk", "kk\u212ak", "a",    "b", "é",
                                        "É",    "]",    "|",    "(",         " \v ", " "};
    struct pattern pattern = {.source = source, .literals = pattern_literals(&arena, source)};
    struct matcher *matcher = pattern.literals.count ? matcher_new(1) : NULL;
    enum pattern_failure failure = PATTERN_SOUND;
    size_t matches = 0;
    for (size_t round = 0; matcher && round < 20 && failure == PATTERN_SOUND; round++) {
        span text = random_join(words, COUNT_OF(words), 12);
        span match = matcher_find(matcher, &pattern, text, 0, text.len, arena.budget, &failure);
        if (match.ptr && !literal_follows(pattern.literals, text, span_offset(text, match)))
            fail_msg("%s matches %s without its literal", source.ptr, text.ptr);
        matches += match.ptr != NULL;
    }
    matcher_free(matcher);
    return matches;
}

static void every_match_holds_a_literal_within_its_lead(void **) {
    static const char *const pieces[] = {"abab",    "abab", "kkkk", "a",    "b",     "é",
                                         "(",       "(?:",  "(?=",  "(?!",  ")",     ")",
                                         "|",       "?",    "*",    "+",    "{2}",   "{0}",
                                         "{0,2}",   "{1,}", ".",    "\\w",  "\\b",   "\\|",
                                         "\\(",     "[|]",  "[](]", "[aA]", "[^a]",  "[\\]]",
                                         "(?i)",    "^",    "$",    "\\1",  "\\x61", "\\Q",
                                         "\\x{e9}", "]",    "(?#",  "\\s",  "\\s+",  "[[:alpha:]]"};
    size_t matches = 0;
    for (size_t round = 0; round < 20000; round++)
        matches += check_random_pattern(random_join(pieces, COUNT_OF(pieces), 2 + below(5)));
    assert_true(matches > 2000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_set_finds_the_first_equal_item),
        cmocka_unit_test(one_pass_visits_every_occurrence_once),
        cmocka_unit_test(patterns_give_the_literals_that_they_need),
        cmocka_unit_test(every_match_holds_a_literal_within_its_lead),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
