/* Scans seeded mixtures of the pieces that steer the markup analysers. Under the sanitizers this
 * shows stray reads; besides, every place must lie in the input and no scan may fail. */
#include "scanner/scanner.h"

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

enum { ROUNDS = 1500, MOST_PIECES = 40 };

static const span pieces = SPAN_INIT(
    "<`>`/>`</`\"`'` `=`&`&#`;`(`)`{`}`\\`/*`*/`\r\n`\0`\xc3`a`@`%`|`!`,`<svg>`</svg>`<math><mi>`"
    "<foreignObject>`</div>`<p>`<style>`</style>`<script>`</script>`<script type=text/xml>`<title>`"
    "</title>`<noscript>`</noscript>`<select>`<xml>`</xml>`<!--`-->`<!--[if a]>`<![endif]`"
    "<![CDATA[`]]>`<?import implementation=a `?>`<?xml-stylesheet href=//a.invalid `<a href=`</a>`"
    "<img srcset=`<p style=`<base href=`http://a.invalid/`javascript:`url(`expression(`behavior:`"
    "@import`text-security:a`<form id=a action=`</form>`<input type=password>`<input class=a "
    "form=a>`"
    "<iframe srcdoc=`<p onload=`<meta http-equiv=refresh content=`<object classid=`"
    "<set attributeName=href values=`<!-- saved from url=(0005)`<!DOCTYPE a [`<!DOCTYPE a SYSTEM "
    "`]>`"
    "<!ENTITY a `<!ENTITY % b `<!ENTITY c '&a;&c;<a>'>`<!ENTITY a SYSTEM '`&a;`&c;`%b;`"
    "<!ATTLIST a b CDATA `<a xmlns:x='http://www.w3.org/1999/XSL/Transform'>`<x:a "
    "select=`document(`"
    "x:b(`<p style=mso-element:field-begin>`<p style=mso-element:field-end>`mso-field-code:`DDE `"
    "LINK `<w:instrText>`<w:fldChar fldCharType='separate'/>`<td "
    "x:fmla=`<td>`<x:Name>`<x:URLString>`"
    "<html xmlns:x=com:office:excel>`<v:a o:gfxdata=`ann@example.com`YW5uQGV4YW1wbGUuY29t`");

static void mixtures_are_scanned_safely(void **) {
    static const char *const types[] = {"text/html", "image/svg+xml", "text/html", "text/css"};
    struct budget budget;
    budget_start_unlimited(&budget);
    struct arena arena = arena_on(&budget);
    struct buf errors = buf_on(&arena);
    struct ruleset *rules = ruleset_load(&(struct rule_sources){0}, &errors);
    assert_non_null(rules);
    struct scanner *scanner = scanner_new(rules);
    struct scan_options options = {.limits = DEFAULT_LIMITS};
    unsigned seed = 13;
    size_t findings = 0;
    for (size_t round = 0; round < ROUNDS; round++) {
        struct buf text = buf_on(&arena);
        buf_printf(&text, "To: ann@example.com\r\nContent-Type: %s; name=a\r\n\r\n",
                   types[round % COUNT_OF(types)]);
        for (int count = rand_r(&seed) % MOST_PIECES; count; count--) {
            span before = span_sub(pieces, 0, (size_t)rand_r(&seed) % pieces.len);
            span rest = span_from(pieces, span_rfind_byte(before, '`') + 1);
            buf_add(&text, span_cut(&rest, '`'));
        }
        struct scan_input input = {.bytes =
                                       span_of(arena_resize(&arena, text.ptr, text.len), text.len)};
        const struct report *report = scanner_run(scanner, &input, &options, NULL);
        assert_false(report->gap_reasons & 1U << GAP_INTERNAL);
        FOR_EACH(const struct finding, finding, &report->findings) {
            assert_true(finding->place.offset <= input.bytes.len);
            findings++;
        }
    }
    assert_true(findings > ROUNDS / 2);
    scanner_free(scanner);
    ruleset_free(rules);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(mixtures_are_scanned_safely)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
