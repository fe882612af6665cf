/* Types from bytes and names, and the ends of images. */
#include "scanner/content/file/file.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#define CASE(bytes, format) {SPAN_INIT(bytes), FILE_##format}
#define ZEROS "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"

static const struct {
    span bytes;
    enum file_format format;
} cases[] = {
    CASE("", EMPTY),
    CASE("MZ" ZEROS ZEROS "\x40\0\0\0PE\0\0", PE),
    CASE("MZ" ZEROS ZEROS "\xFF\xFF\xFF\xFFPE\0\0", UNKNOWN),
    CASE("\xCA\xFE\xBA\xBE\0\0\0\2", MACH_O),
    CASE("\xCA\xFE\xBA\xBE\0\0\0\x34", JAVA_CLASS),
    CASE("ITSF\3\0\0\0", CHM),
    CASE("RIFF\0\0\0\0WEBP", WEBP),
    CASE("\0\0\0\x18"
         "ftypavif",
         AVIF),
    CASE("\0\0\0\x18"
         "ftypisom",
         MP4),
    CASE("{\\rtf1", RTF),
    CASE("\x1F\x9D\x90", COMPRESS),
    CASE("\x1F\x9D\x61", UNKNOWN),
    CASE("MZ is a pair of initials, and this line is long enough to reach the pointer.", TEXT),
    CASE("BMW makes cars, and has done for a long time.", TEXT),
    CASE("BZh is how it starts.", TEXT),
    CASE("ID3 tags name a song.", TEXT),
    CASE("FWS stands for folding white space.", TEXT),
    CASE("\x1B$B$3$s\x1B(B", TEXT),
    CASE("<a@example.com> wrote <b>this</b>", TEXT),
    CASE("<https://example.com/>", TEXT),
    CASE("Use <script> for that.", TEXT),
    CASE("function of the liver", TEXT),
    CASE("Let me know, and dim the lights.", TEXT),
    CASE("\xEF\xBB\xBF \r\n<!DOCTYPE html>", HTML),
    CASE("<!-- saved from --><HTML>", HTML),
    CASE("<svg/onload=go()>", SVG),
    CASE("<x><script>go()</script>", HTML),
    CASE("\xFF\xFE \0<\0p\0>\0", HTML),
    CASE("\xFE\xFF\0<\0s\0v\0g\0>", SVG),
    CASE("<\0?\0x\0m\0l\0 \0?\0>\0", XML),
    CASE("<?xml version='1.0'?><!-- a --><!DOCTYPE svg><svg>", SVG),
    CASE("<?xml version='1.0'?><html>", XHTML),
    CASE("<!DOCTYPE a [<!ENTITY b 'c'>]><a/>", XML),
    CASE("<feed xmlns='urn:a'>", XML),
    CASE("/* a */\n// b\n(function () {})()", JAVASCRIPT),
    CASE("var a = 1;", JAVASCRIPT),
    CASE("On Error Resume Next", VBSCRIPT),
    CASE("Dim a\r\nSet a = b", VBSCRIPT),
    CASE("[InternetShortcut]\r\nURL=", SHORTCUT),
};

/* A copy of exactly this size, so that the sanitizer sees any read past it. */
static unsigned char *exact_copy(span bytes) {
    unsigned char *copy = malloc(size_max(bytes.len, 1));
    assert_non_null(copy);
    return memcpy(copy, bytes.ptr, bytes.len);
}

static void bytes_give_their_type(void **) {
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (!span_eq(sniff_bytes(cases[i].bytes).name, format_type(cases[i].format).name))
            fail_msg("%s is %s", QUOTE(cases[i].bytes), QUOTE(sniff_bytes(cases[i].bytes).name));
}

static void any_prefix_has_a_type(void **) {
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (size_t length = 1; length < cases[i].bytes.len; length++) {
            unsigned char *copy = exact_copy(span_sub(cases[i].bytes, 0, length));
            assert_int_not_equal(sniff_bytes(span_of(copy, length)).class, CLASS_EMPTY);
            free(copy);
        }
}

static void claims_give_their_class(void **) {
    for (enum file_format format = 0; format < FILE_FORMATS; format++)
        assert_int_equal(format_of_type(format_type(format).name), format);
    assert_int_equal(sniff_declared(SPAN("application/rss+xml")).class, CLASS_XML);
    assert_int_equal(sniff_declared(SPAN("image/x-new")).class, CLASS_IMAGE);
    assert_int_equal(sniff_declared(NO_SPAN).class, CLASS_UNKNOWN);
    assert_int_equal(sniff_name(SPAN("a.txt.HTM. .")).class, CLASS_HTML);
    assert_int_equal(sniff_name(SPAN("a.exe::$DATA")).class, CLASS_EXECUTABLE);
    assert_int_equal(sniff_name(SPAN("a.htm\0.txt")).class, CLASS_HTML);
    assert_int_equal(sniff_name(SPAN("a.htm/b")).class, CLASS_UNKNOWN);
    assert_int_equal(sniff_name(NO_SPAN).class, CLASS_UNKNOWN);
}

/* The thumbnail has an end marker of its own, and the data has stuffed bytes and a restart. */
static void a_jpeg_ends_at_its_own_marker(void **) {
    span head = SPAN("\xFF\xD8\xFF\xE1\0\6\xFF\xD8\xFF\xD9\xFF\xDA\0\2\xFF\0\xFF\xD0");
    for (size_t size = 0; size < 100; size++) {
        unsigned char image[200] = {0};
        memcpy(image, head.ptr, head.len);
        for (size_t i = 0; i + 1 < size; i += 3)
            image[head.len + i] = 0xFF;
        size_t end = head.len + size + 2;
        image[end - 2] = 0xFF;
        image[end - 1] = 0xD9;
        assert_int_equal(image_end(span_of(image, sizeof image), FILE_JPEG), end);
        assert_int_equal(image_end(span_of(image, end - 1), FILE_JPEG), NO_OFFSET);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_give_their_type),
        cmocka_unit_test(any_prefix_has_a_type),
        cmocka_unit_test(claims_give_their_class),
        cmocka_unit_test(a_jpeg_ends_at_its_own_marker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
