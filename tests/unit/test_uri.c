/* URI syntax and resolution, against RFC 3986's examples and against uriparser. */
#include "scanner/base/table.h"
#include "scanner/conformance/uri.h"
#include "tests/unit/fixture.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <uriparser/Uri.h>

static span resolved(const char *base, span reference) {
    struct buf out = buf_on(&arena);
    struct uri parts = uri_split(span_cstr(base));
    uri_resolve(&out, &parts, uri_without_fragment(reference));
    return arena_copy(&arena, buf_span(&out));
}

static void resolves_as_section_5_4_shows(void **) {
    static const char *const cases[][2] = {
        {"g:h", "g:h"},
        {"http:g", "http:g"},
        {"", "http://a/b/c/d;p?q"},
        {"?y", "http://a/b/c/d;p?y"},
        {"//g", "http://g"},
        {"/./g", "http://a/g"},
        {".", "http://a/b/c/"},
        {"..", "http://a/b/"},
        {"../../../../g", "http://a/g"},
        {"..g", "http://a/b/c/..g"},
        {"./g/.", "http://a/b/c/g/"},
        {"g;x=1/../y", "http://a/b/c/y"},
        {"g?y/../x", "http://a/b/c/g?y/../x"},
        {"g#s/../x", "http://a/b/c/g"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(resolved("http://a/b/c/d;p?q", span_cstr(cases[i][0])).ptr,
                            cases[i][1]);
}

static void resolves_against_unusual_bases(void **) {
    assert_string_equal(resolved("http://a", SPAN("g")).ptr, "http://a/g");
    assert_string_equal(resolved("thismessage:/", SPAN("../a b")).ptr, "thismessage:/a b");
    assert_string_equal(resolved("urn:x", SPAN("../g")).ptr, "urn:g");
    assert_string_equal(resolved("file:///C:/a/b", SPAN("c")).ptr, "file:///C:/a/c");
}

static span random_text(uint64_t *seed, const char *const *pieces, size_t count) {
    struct buf text = buf_on(&arena);
    for (uint64_t left = table_hash(++*seed, SPAN("length")) % 12; left > 0; left--)
        buf_add(&text, span_cstr(pieces[table_hash(++*seed, SPAN("piece")) % count]));
    return arena_copy(&arena, buf_span(&text));
}

static void judges_syntax_as_uriparser_does(void **) {
    static const char *const pieces[] = {
        "http:", "//", "//", "/", "/", ":",     "@", "?", "#",    "%41",           "%4", "[", "]",
        "80",    "a",  "b",  ".", "~", "[::1]", " ", "|", "\xe9", "!$&'()*+,;=-_",
    };
    size_t valid = 0;
    for (uint64_t seed = 0; seed < 200000; arena_free(&arena)) {
        span text = random_text(&seed, pieces, COUNT_OF(pieces));
        UriUriA parsed;
        bool expected = uriParseSingleUriA(&parsed, (const char *)text.ptr, NULL) == URI_SUCCESS;
        if (expected)
            uriFreeUriMembersA(&parsed);
        valid += expected;
        if (expected == (uri_check(text, false).cause != NULL))
            fail_msg("%s is %s", text.ptr, expected ? "valid" : "invalid");
    }
    assert_true(valid > 1000);
}

static void resolves_as_uriparser_does(void **) {
    static const char *const pieces[] = {"a/", "bb/", "./", "../", "../", "c", ".", "?q/.."};
    const char *base = "http://h/x/y/z?w";
    UriUriA parsed_base, reference, target;
    assert_int_equal(uriParseSingleUriA(&parsed_base, base, NULL), URI_SUCCESS);
    for (uint64_t seed = 0; seed < 50000; arena_free(&arena)) {
        span text = random_text(&seed, pieces, COUNT_OF(pieces));
        char expected[128];
        assert_int_equal(uriParseSingleUriA(&reference, (const char *)text.ptr, NULL), URI_SUCCESS);
        assert_int_equal(uriAddBaseUriA(&target, &reference, &parsed_base), URI_SUCCESS);
        assert_int_equal(uriToStringA(expected, &target, sizeof expected, NULL), URI_SUCCESS);
        uriFreeUriMembersA(&reference);
        uriFreeUriMembersA(&target);
        assert_string_equal(resolved(base, text).ptr, expected);
    }
    uriFreeUriMembersA(&parsed_base);
}

static void allows_the_characters_of_the_grammar(void **) {
    for (unsigned c = 0; c < 256; c++) {
        bool listed = ascii_is_alnum(c) || (c && strchr("-._~:/?#[]@!$&'()*+,;=%", (int)c));
        assert_int_equal(uri_allows((unsigned char)c), listed);
    }
}

static bool are_near(const char *a, const char *b) {
    struct buf first = buf_on(&arena), second = buf_on(&arena);
    uri_add_near_key(&first, span_cstr(a));
    uri_add_near_key(&second, span_cstr(b));
    return span_eq(buf_span(&first), buf_span(&second));
}

static void near_keys_ignore_only_spelling(void **) {
    assert_true(are_near("HTTPS://Example.com:443", "https://example.com/"));
    assert_true(are_near("http://h:/a\\B%20c?d", "http://h/a/bc?D"));
    assert_false(are_near("http://h:443/", "http://h/"));
    assert_false(are_near("http://h/a/", "http://h/a"));
    assert_false(are_near("http://h/", "https://h/"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resolves_as_section_5_4_shows),
        cmocka_unit_test(resolves_against_unusual_bases),
        cmocka_unit_test(judges_syntax_as_uriparser_does),
        cmocka_unit_test(resolves_as_uriparser_does),
        cmocka_unit_test(allows_the_characters_of_the_grammar),
        cmocka_unit_test(near_keys_ignore_only_spelling),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
