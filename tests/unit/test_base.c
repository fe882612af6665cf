/* Spans, arenas, tables, regions and charsets. */
#include "scanner/base/charset.h"
#include "scanner/base/simd.h"
#include "scanner/base/table.h"
#include "scanner/base/utf8.h"
#include "scanner/base/view.h"

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

struct fixture {
    struct budget budget;
    struct arena arena;
};

static int start(void **state) {
    struct fixture *fixture = *state = malloc(sizeof *fixture);
    budget_start(&fixture->budget, DEFAULT_LIMITS, 0);
    fixture->arena = arena_on(&fixture->budget);
    return 0;
}

static int stop(void **state) {
    arena_free(&((struct fixture *)*state)->arena);
    free(*state);
    return 0;
}

static struct arena *arena_of(void **state) {
    return &((struct fixture *)*state)->arena;
}

static void assert_span(span got, span wanted) {
    assert_int_equal(got.len, wanted.len);
    assert_memory_equal(got.ptr, wanted.ptr, wanted.len);
}

static void slices_stay_inside(void **) {
    span text = SPAN("abcdef");
    assert_span(span_sub(text, 4, SIZE_MAX), SPAN("ef"));
    assert_int_equal(span_sub(text, SIZE_MAX, SIZE_MAX).len, 0);
    assert_int_equal(span_between(text, 4, 2).len, 0);
    assert_int_equal(span_le32(text, 3), 0);
    assert_int_equal(span_be16(text, 4), 0x6566);
    assert_int_equal(span_find(text, 7, SPAN("")), NO_OFFSET);
    size_t number;
    assert_true(span_to_size(SPAN("99999999999999999999999"), &number));
    assert_int_equal(number, SIZE_MAX);
}

/* Each length and position, so that both the vector loops and what follows them are met. */
static void searches_agree_with_plain_loops(void **state) {
    for (size_t len = 0; len < 150; len++) {
        unsigned char *bytes = arena_bytes(arena_of(state), len);
        span text = span_of(bytes, len);
        for (size_t at = 0; at + 3 <= len; at++) {
            memset(bytes, 'n', len);
            memcpy(bytes + at, (unsigned char[]){'N', 0xe9, 'E'}, 3);
            assert_int_equal(span_ifind(text, 0,
                                        SPAN("n\xe9"
                                             "e")),
                             at);
            assert_int_equal(span_ifind(text, at + 1,
                                        SPAN("n\xe9"
                                             "e")),
                             NO_OFFSET);
            assert_int_equal(span_skip_ascii(text, 0), at + 1);
            assert_int_equal(span_skip_to(text, 0, 1, 2, 3, 'E'), at + 2);
            assert_int_equal(span_count_byte(text, 'n'), len - 3);
        }
    }
}

static void case_is_ignored_for_letters_only(void **) {
    unsigned char a[19], b[19];
    for (unsigned x = 0; x < 256; x++) {
        for (unsigned y = 0; y < 256; y++) {
            size_t len = 1 + (x + y) % sizeof a, at = x % len;
            memset(a, 'Z', len);
            memset(b, 'z', len);
            a[at] = (unsigned char)x;
            b[at] = (unsigned char)y;
            assert_int_equal(span_ieq(span_of(a, len), span_of(b, len)),
                             ascii_lower(a[at]) == ascii_lower(b[at]));
        }
    }
}

static void the_budget_bounds_memory_and_gets_it_back(void **state) {
    struct arena *arena = arena_of(state);
    arena->budget->memory_left = 100000;
    struct buf buf = buf_on(arena);
    while (!buf.failed)
        buf_add(&buf, SPAN("0123456789"));
    assert_in_range(buf.len, 90000, 100000);
    assert_true(budget_spent(arena->budget));
    assert_null(ARENA_ARRAY(arena, uint64_t, SIZE_MAX / 2));
    arena_free(arena);
    assert_int_equal(arena->budget->memory_left, 100000);
}

static void tables_keep_every_key(void **state) {
    struct table table = table_on(arena_of(state));
    static char marks[3000];
    for (int i = 0; i < 3000; i++)
        table_put(&table, arena_printf(arena_of(state), "%*d", i % 40, i))->value = marks + i;
    for (int i = 0; i < 3000; i++)
        assert_ptr_equal(table_get(&table, arena_printf(arena_of(state), "%*d", i % 40, i)),
                         marks + i);
    assert_null(table_get(&table, SPAN("")));
}

static void hostile_text_is_shown_harmlessly(void **state) {
    struct buf shown = buf_on(arena_of(state));
    static const unsigned char text[] = {'a', 0x1b, '\n', 0xff, 0xe2, 0x80, 0xae, 0xc3, 0xa9, 0};
    utf8_add_visible(&shown, span_of(text, sizeof text));
    assert_span(buf_span(&shown), SPAN("a\\x1b\\n\\xff\\u202e\xc3\xa9\\x00"));
    span long_text = arena_printf(arena_of(state), "%0500d", 0);
    assert_true(span_ends(span_cstr(QUOTE(long_text)), SPAN("0...\"")));
    assert_int_equal(utf8_find_invalid(SPAN("ab\xed\xa0\x80")), 2);
    assert_int_equal(utf8_prefix(SPAN("a\xc3\xa9"), 2).len, 1);
}

static void labels_are_told_from_registered_names(void **) {
    assert_string_equal(charset_canonical(SPAN("utf8")), "UTF-8");
    assert_string_equal(charset_canonical(SPAN("Latin1")), "ISO-8859-1");
    assert_null(charset_canonical(SPAN("../no-such,swaplfnl")));
    assert_true(charset_registered(SPAN("csShiftJIS")));
    assert_false(charset_registered(SPAN("utf8")));
    assert_true(charset_extends_ascii("Shift_JIS"));
    assert_false(charset_extends_ascii("UTF-7"));
    assert_false(charset_extends_ascii("ISO-2022-JP"));
    assert_false(charset_has_crlf("UTF-16LE"));
    assert_int_equal(charset_find_invalid("Shift_JIS", SPAN("abcdefgh\x82\xa0ijklmnop\x82")), 18);
    assert_span(charset_from_meta(SPAN("<!--<meta charset=a>--><p title='<meta charset=b>'><META "
                                       "content='text/html; Charset=c' http-equiv=Content-Type>")),
                SPAN("c"));
}

static void views_lead_back_to_the_source(void **state) {
    static const struct {
        const char *charset;
        span bytes;
        size_t tag;
    } cases[] = {
        {"windows-1252", SPAN_INIT("caf\xe9 \x80\x80 and more <b>"), 17},
        {"Shift_JIS", SPAN_INIT("\x83\x5c\x83\x5c text text <b>"), 15},
        {"UTF-16LE", SPAN_INIT("a\0\xe9\0\x3d\xd8\0\xde<\0b\0>\0"), 8},
        {"ISO-2022-JP", SPAN_INIT("a\x1b$B$\"\x1b(B <b>"), 10},
        {NULL, SPAN_INIT("a\0\0\0bc\0 \0<\0b>"), 9},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct region input = {.bytes = cases[i].bytes}, view;
        assert_true(cases[i].charset
                        ? charset_view(arena_of(state), cases[i].charset, &input, &view)
                        : view_without(arena_of(state), &input, SPAN("\0"), &view));
        assert_int_equal(utf8_find_invalid(view.bytes), NO_OFFSET);
        assert_int_equal(region_place(&view, span_find(view.bytes, 0, SPAN("<b>"))).offset,
                         cases[i].tag);
    }
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, start, stop)
    const struct CMUnitTest tests[] = {
        TEST(slices_stay_inside),
        TEST(searches_agree_with_plain_loops),
        TEST(case_is_ignored_for_letters_only),
        TEST(the_budget_bounds_memory_and_gets_it_back),
        TEST(tables_keep_every_key),
        TEST(hostile_text_is_shown_harmlessly),
        TEST(labels_are_told_from_registered_names),
        TEST(views_lead_back_to_the_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
