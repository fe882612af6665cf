/* Whatever a field holds, its parsers end, point inside it, and agree with each other. */
#include "scanner/conformance/grammar.h"
#include "scanner/conformance/location.h"
#include "tests/unit/fixture.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { ROUNDS = 30000 };

/* In a block of its exact size, so that the sanitizer sees any read past the end. */
static span random_value(uint64_t seed) {
    static const char *const pieces[] = {
        "a@b", "a", "<a@b>", "<",  ">",  "@", ".", ",", ":",     ";",
        "(",   ")", "(c d)", "\"", "\\", "[", "]", " ", "\r\n ", "=?a?Q?b?=",
    };
    struct buf text = buf_on(&arena);
    for (uint64_t left = table_hash(seed, SPAN("length")) % 9; left > 0; left--)
        buf_add(&text,
                span_cstr(pieces[table_hash(seed * 16 + left, SPAN("")) % COUNT_OF(pieces)]));
    unsigned char *exact = arena_bytes(&arena, text.len);
    assert_non_null(exact);
    return span_of(memcpy(exact, buf_span(&text).ptr, text.len), text.len);
}

static bool accepts(bool (*parser)(struct parse *parse), span value) {
    struct parse parse = parse_on(value);
    bool parsed = parser(&parse);
    assert_int_equal(parsed, parse.fault.cause == NULL);
    assert_in_range(parse.fault.offset, 0, value.len);
    assert_in_range(parse.obsolete.offset, 0, value.len);
    return parsed;
}

static void wider_grammars_take_what_narrower_ones_do(void **) {
    static bool (*const narrower_and_wider[][2])(struct parse *parse) = {
        {parse_bare_address, parse_one_address},
        {parse_one_address, parse_address_list},
        {parse_address_list, parse_optional_address_list},
        {parse_one_id, parse_id_list},
        {parse_one_id, parse_return_path},
        {parse_bare_address, parse_received},
    };
    size_t accepted = 0;
    for (uint64_t seed = 0; seed < ROUNDS; seed++, arena_free(&arena)) {
        span value = random_value(seed);
        accepts(parse_keywords, value);
        for (size_t i = 0; i < COUNT_OF(narrower_and_wider); i++) {
            bool narrower = accepts(narrower_and_wider[i][0], value);
            if (!accepts(narrower_and_wider[i][1], value) && narrower)
                fail_msg("pair %zu splits on %s", i, QUOTE(value));
            accepted += narrower;
        }
    }
    assert_true(accepted > ROUNDS / 30);
}

static void labels_are_no_longer_than_their_fields(void **) {
    for (uint64_t seed = 0; seed < ROUNDS; seed++, arena_free(&arena)) {
        span value = random_value(seed), id = id_key(&arena, value);
        span location = location_read(&arena, value);
        assert_in_range(id.len, 0, value.len);
        assert_in_range(location.len, 0, value.len);
        assert_int_equal(span_find_byte(id, 0, '\n'), NO_OFFSET);
        assert_int_equal(span_find_byte(location, 0, ' '), NO_OFFSET);
    }
}

static void parentheses_are_comments_only_where_they_cannot_be_uri(void **) {
    static const char *const cases[][2] = {
        {"http://h/a_(b)", "http://h/a_(b)"},
        {"http://h/a_(b) (c)(d)", "http://h/a_(b)"},
        {"http://h/a(b c)", "http://h/a"},
        {"http://h/a(b\r\n c)", "http://h/a(bc)"},
        {"http://h/a(b (c)", "http://h/a(b"},
        {"(a)http://h/", "http://h/"},
        {"(a)(b) c", "c"},
        {"(a)b.gif", "(a)b.gif"},
        {"(a\\) b) <c> (d\\()", "c"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(arena_copy(&arena, location_read(&arena, span_cstr(cases[i][0]))).ptr,
                            cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wider_grammars_take_what_narrower_ones_do),
        cmocka_unit_test(labels_are_no_longer_than_their_fields),
        cmocka_unit_test(parentheses_are_comments_only_where_they_cannot_be_uri),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
