/* The fixed lists of words: field names, media types, extensions and usual charsets. */
#include "scanner/base/charset.h"
#include "scanner/content/file/format.h"
#include "scanner/mime/field_kind.h"
#include "tests/unit/fixture.h"

#include <setjmp.h>
#include <unicode/ucnv.h>

#include <cmocka.h>

static enum mime_field_kind kind_by_comparison(span name) {
    enum mime_field_kind kind = 0;
    while (kind != FIELD_OTHER &&
           span_compare(arena_lower(&arena, name),
                        arena_lower(&arena, span_cstr(field_kind_name(kind)))))
        kind++;
    return kind;
}

static void a_field_is_known_in_any_case_and_by_its_whole_name(void **state) {
    for (enum mime_field_kind kind = 0; kind != FIELD_OTHER; kind++, tear_down(state)) {
        span name = span_cstr(field_kind_name(kind));
        assert_int_equal(field_kind(exact_copy(name)), kind);
        for (size_t at = 0; at < name.len; at++) {
            struct buf changed = buf_on(&arena);
            buf_add(&changed, name);
            changed.ptr[at] ^= 0x20;
            assert_int_equal(field_kind(exact_copy(buf_span(&changed))),
                             ascii_is_alpha(name.ptr[at]) ? kind : FIELD_OTHER);
            span start = exact_copy(span_sub(name, 0, at));
            assert_int_equal(field_kind(start), kind_by_comparison(start));
        }
    }
}

/* The list of extensions is longer than one block of tags. */
static void extensions_are_found_at_both_ends_of_their_list(void **) {
    assert_int_equal(format_of_extension(SPAN("PNG")), FILE_PNG);
    assert_int_equal(format_of_extension(SPAN("wasm")), FILE_WASM);
    assert_int_equal(format_of_type(SPAN("video/ogg")), FILE_OGG);
    /* Some of these have the tag of the zeros that fill the last block. */
    for (unsigned first = 0; first < 256; first++)
        assert_int_equal(
            format_of_extension(span_of((unsigned char[]){(unsigned char)first, '~'}, 2)),
            FILE_UNKNOWN);
}

static bool icu_keeps(const char *charset, const char *ascii) {
    char out[256];
    UErrorCode status = U_ZERO_ERROR;
    int32_t len = ucnv_convert("UTF-8", charset, out, sizeof out, ascii, -1, &status);
    return U_SUCCESS(status) && span_eq(span_of(out, (size_t)len), span_cstr(ascii));
}

static void every_charset_is_described_as_icu_decodes_it(void **) {
    for (int32_t i = 0; i < ucnv_countAvailable(); i++) {
        const char *charset = charset_canonical(span_cstr(ucnv_getAvailableName(i)));
        if (!charset)
            continue;
        assert_int_equal(charset_has_crlf(charset), icu_keeps(charset, "\r\n"));
        assert_int_equal(charset_extends_ascii(charset),
                         icu_keeps(charset, "<a>+AEE-&AEE-~{~}\x1b(B\x0e\x0f"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_field_is_known_in_any_case_and_by_its_whole_name),
        cmocka_unit_test(extensions_are_found_at_both_ends_of_their_list),
        cmocka_unit_test(every_charset_is_described_as_icu_decodes_it),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
