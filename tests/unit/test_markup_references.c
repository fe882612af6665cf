/* The references that HTML, CSS and XML give, with their kinds and offsets. */
#include "scanner/content/markup.h"

#include <setjmp.h>
#include <stdio.h>

#include <cmocka.h>

struct row {
    const char *text;
    /* Each reference as E (embeds), N (navigates), B (base) or L (lists), its element and its URI.
     */
    const char *expected;
};

static struct buf found;
static size_t last_offset;

static void take(const struct analysis *analysis, const struct content_reference *reference) {
    assert_true(reference->offset <= analysis_bytes(analysis).len);
    last_offset = reference->offset;
    buf_printf(&found, "%s%c %.*s %.*s", found.len ? ", " : "", "ENBL"[reference->kind],
               (int)reference->element.len, reference->element.ptr, (int)reference->uri.len,
               reference->uri.ptr);
}

static bool gives(void (*analyse)(const struct analysis *), const struct row *row) {
    struct budget budget;
    budget_start_unlimited(&budget);
    struct arena arena = arena_on(&budget);
    struct region region = {.bytes = span_cstr(row->text)};
    struct part part = {0};
    found = buf_on(&arena);
    analyse(&(struct analysis){.document = {.part = &part, .region = &region},
                               .arena = &arena,
                               .host = &(struct analysis_host){.reference = take}});
    bool right = span_eq(buf_span(&found), span_cstr(row->expected));
    if (!right)
        print_error("%s\n    gives %.*s\n", row->text, (int)found.len, buf_span(&found).ptr);
    arena_free(&arena);
    return right;
}

static void check_rows(void (*analyse)(const struct analysis *), const struct row *rows,
                       size_t count) {
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++)
        wrong += !gives(analyse, &rows[i]);
    assert_int_equal(wrong, 0);
}

static void html_attributes(void **) {
    static const struct row rows[] = {
        {"<IMG SRC=' a.png '><video poster=b src=c>", "E img a.png, E video c, E video b"},
        {"<a href='a?b=1&amp;c&copy=2#d'><area href=b>", "N a a?b=1&c&copy=2#d, N area b"},
        {"<a href=''><a href=#top><a name=a>", ""},
        {"<td background=a><object data=b><p data=c action=d>", "E td a, E object b"},
        {"<link href=a rel='Alternate StyleSheet'><link rel='shortcut icon' href=b>",
         "E link a, E link b"},
        {"<link rel=canonical href=a><link rel=apple-touch-icon href=b>", "N link a, N link b"},
        {"<base target=a><base href=''><base href=b>", "B base , B base b"},
        {"<form action=a><button formaction=b>", "N form a, L button b"},
        {"<img srcset='a 1x, b,c 2x,d, e (1,2),f'>",
         "E img a, E img b,c, E img d, E img e, E img f"},
        {"<meta content=\"1.5; URL = 'a b'c\" http-equiv=Refresh>", "N meta a b"},
        {"<meta http-equiv=refresh content=0,a><meta http-equiv=refresh content=5>", "N meta a"},
        {"<p style='color:rgb(0,0,0);background:url(&quot;a&quot;)'>", "E css a"},
        {"<p style='background:url&#40;a)'>", "E css a"},
        {"<v:imagedata src=a o:href=b /><param name=movie value=c>",
         "E v:imagedata a, L v:imagedata b, L param c"},
        {"<img src=a", ""},
    };
    check_rows(html_analyse, rows, COUNT_OF(rows));
}

static void html_contexts(void **) {
    static const struct row rows[] = {
        {"<title><img src=a></title><textarea><img src=b></textarea><xmp><img src=c>", ""},
        {"<script src=a>'<img src=b>'</script><iframe><img src=c></iframe>", "E script a"},
        {"<script><!--<script></script><img src=a>--></script><img src=b>", "E img b"},
        {"<noscript><img src=a></noscript><plaintext></plaintext><img src=b>", "E img a"},
        {"<style>p{background:url(a&amp;)}</style>", "E css a&amp;"},
        {"<svg><style>p{background:url(a&amp;)}</style></svg>", "E css a&"},
        {"<svg><image href=a /><use xlink:href=b#c /><a href=d>", "E image a, E use b#c, N a d"},
        {"<svg><title><img src=a></title></svg>", "E img a"},
        {"<svg><![CDATA[><img src=a>]]></svg><![CDATA[><img src=b>]]>", "E img b"},
        {"<svg/><style><img src=a></style>", ""},
        {"<svg><p><style><img src=a></style>", ""},
        {"<svg><font><style><img src=a></style>", "E img a"},
        {"<svg><font size=1><style><img src=a></style>", ""},
        {"<svg><foreignObject><style><img src=a></style>", ""},
        {"<math><mi><style><img src=a></style><mglyph><style><img src=b>", "E img b"},
        {"<math><annotation-xml encoding=TEXT/html><style><img src=a></style>", ""},
        {"<!-- <img src=a> --><!--[if IE]><base href=b><img src=c><![endif]-->", "L img c"},
        {"<!--[if !IE]><!--><img src=a><!--<![endif]--><![if !vml]><img src=b>",
         "E img a, E img b"},
    };
    check_rows(html_analyse, rows, COUNT_OF(rows));
}

static void style_sheets(void **) {
    static const struct row rows[] = {
        {"@import 'a';@IMPORT/**/\"b\";@import url(c) print;", "E css a, E css b, E css c"},
        {"p{a:URL( a ),url( 'b)' ),url(c\\)\\20 d)}", "E css a, E css b), E css c) d"},
        {"p{a:\\75r\\l(a);b:x/**/url(b);c:xurl(c);d:url (d);e:url/**/(e)}", "E css a, E css b"},
        {"/* url(a) */p{content:'url(b) \\' url(c)';a:url(d)}", "E css d"},
        {"p{content:'broken\n;a:url(a)}", "E css a"},
        {"p{a:url(a/*b);c:url('d\\\ne')}", "E css a/*b, E css de"},
        {"@namespace svg url(a);p{a:url(#b);c:url()}", ""},
        {"p{a:image-set('a' 1x type('b'),url(c) 2x);content:'d'}", "L css a, E css c"},
        {"p{filter:progid:A.B(src='a')}", "L css a"},
        {"p{a:url(a", "E css a"},
    };
    check_rows(css_analyse, rows, COUNT_OF(rows));
    /* Long sheets are searched in blocks, and a token may lie across the edge of one. */
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        for (int lead = 0; lead < 70; lead++) {
            char text[256];
            snprintf(text, sizeof text, "%*s%s%70s", lead, "", rows[i].text, "");
            check_rows(css_analyse, &(struct row){text, rows[i].expected}, 1);
        }
    }
}

static void xml_documents(void **) {
    static const struct row rows[] = {
        {"<svg xmlns:l='u'><image l:href='a'/><style><![CDATA[@import 'b';]]></style></svg>",
         "E image a, E css b"},
        {"<h:html><h:title><h:img src='a'/></h:title></h:html>", "E img a"},
        {"<xml><o:MainFile HRef='../a'/><o:File HRef='b'/></xml>", "L mainfile ../a, L file b"},
        {"<?xml-stylesheet href='a'?><svg><?b > <image href='c'/> ?></svg>", "L stylesheet a"},
        {"<svg><!--> <image href='a'/> --><a HREF='b' href='c'/></svg>", "N a b, N a c"},
        {"<!DOCTYPE svg [<!ENTITY a 'b&#99;'><!ENTITY d '<use href=\"&a;\"/>'>]><svg>&d;</svg>",
         "E use bc"},
        {"<!DOCTYPE svg [<!ENTITY a '&lt;use href=\"b\"/>'>]><svg>&a;</svg>", ""},
    };
    check_rows(xml_analyse, rows, COUNT_OF(rows));
}

static void offsets_point_at_the_uri(void **) {
    static const struct row rows[] = {
        {"<img src=' ^'>", "E img ^"},
        {"<img srcset='a 1x, ^ 2x'>", "E img a, E img ^"},
        {"<p style='a:url( \"^\")'>", "E css ^"},
        {"<svg><style>a{b:url(^)}</style>", "E css ^"},
        {"<meta http-equiv=refresh content='0;url=^'>", "N meta ^"},
        {"<!--[if IE]><a href='^&amp;'><![endif]-->", "L a ^&"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_true(gives(html_analyse, &rows[i]));
        assert_int_equal(rows[i].text[last_offset], '^');
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(html_attributes),
        cmocka_unit_test(html_contexts),
        cmocka_unit_test(style_sheets),
        cmocka_unit_test(xml_documents),
        cmocka_unit_test(offsets_point_at_the_uri),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
