/* How URLs are split, and what their hosts are taken to be. */
#include "scanner/content/url/target.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

struct setting {
    struct budget budget;
    struct arena arena;
    struct report report;
    struct analysis_memo memo;
    struct analysis_host host;
    struct analysis analysis;
};

static int set_up(void **state) {
    struct setting *setting = test_calloc(1, sizeof *setting);
    budget_start_unlimited(&setting->budget);
    setting->arena = arena_on(&setting->budget);
    setting->report.arena = &setting->arena;
    setting->host.memo = &setting->memo;
    setting->analysis = (struct analysis){
        .report = &setting->report, .arena = &setting->arena, .host = &setting->host};
    *state = setting;
    return 0;
}

static int tear_down(void **state) {
    arena_free(&((struct setting *)*state)->arena);
    test_free(*state);
    return 0;
}

static void expect(const char *input, const char *what, span actual, const char *expected) {
    if (!span_eq(actual, span_cstr(expected)))
        fail_msg("%s: the %s is %s, not \"%s\"", input, what, QUOTE(actual), expected);
}

static void hosts_have_one_spelling(void **state) {
    static const struct {
        const char *written, *name, *domain;
        enum host_kind kind;
    } cases[] = {
        {"WWW.Example.COM.", "www.example.com", "example.com", HOST_NAME},
        {"a.b.example.co.uk", "a.b.example.co.uk", "example.co.uk", HOST_NAME},
        {"co.uk", "co.uk", "co.uk", HOST_NAME},
        {"a.b.github.io", "a.b.github.io", "b.github.io", HOST_NAME},
        {"%65xample%2Ecom", "example.com", "example.com", HOST_NAME},
        {"b\u00fccher.example", "xn--bcher-kva.example", "xn--bcher-kva.example", HOST_NAME},
        {"\uff45xam\u00adple\u3002com", "example.com", "example.com", HOST_NAME},
        {"a!b.c.example", "a!b.c.example", "c.example", HOST_NAME},
        {"files", "files", "files", HOST_SINGLE_LABEL},
        {"3221225985", "192.0.2.1", "192.0.2.1", HOST_IPV4},
        {"0xC0.0.01001", "192.0.2.1", "192.0.2.1", HOST_IPV4},
        {"0300.0x.513", "192.0.2.1", "192.0.2.1", HOST_IPV4},
        {"[2001:DB8:0::1]", "2001:db8::1", "2001:db8::1", HOST_IPV6},
        {"a b.example", "", "", HOST_NONE},
        {"a..example", "", "", HOST_NONE},
        {"[1::2::3]", "", "", HOST_NONE},
        {"1.2.3.256", "", "", HOST_NONE},
        {"4294967296", "", "", HOST_NONE},
        {"{{host}}", "", "", HOST_NONE},
    };
    const struct analysis *analysis = &((struct setting *)*state)->analysis;
    for (size_t round = 0; round < 2; round++) /* the second comes from the memo */
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            const struct host *host = host_read(analysis, span_cstr(cases[i].written));
            expect(cases[i].written, "name", host->name, cases[i].name);
            expect(cases[i].written, "domain", host->domain, cases[i].domain);
            assert_int_equal(host->kind, cases[i].kind);
        }
}

static void hosts_show_their_disguises(void **state) {
    static const struct {
        const char *written;
        bool private_use, disguised_ip, mixed_script;
    } cases[] = {
        {"192.0.2.1", false, false, false},
        {"172.31.0.1", true, false, false},
        {"172.32.0.1", false, false, false},
        {"192.0.2.01", false, true, false},
        {"127.1", true, true, false},
        {"[fd00::1]", true, false, false},
        {"printer.local", true, false, false},
        {"ex\u0430mple.com", false, false, true},
        {"xn--exmple-4nf.com", false, false, true},
        {"\u043f\u0440\u0438\u043c\u0435\u0440.example", false, false, false},
        {"abc\u65e5\u672c\u306e\u30c6\u30b9\u30c8.example", false, false, false},
        {"\ud55c\u306e.example", false, false, true},
    };
    const struct analysis *analysis = &((struct setting *)*state)->analysis;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct host *host = host_read(analysis, span_cstr(cases[i].written));
        if (host->private_use != cases[i].private_use ||
            host->disguised_ip != cases[i].disguised_ip ||
            host->mixed_script != cases[i].mixed_script)
            fail_msg("%s is misjudged", cases[i].written);
    }
}

static void urls_lead_where_readers_go(void **state) {
    static const struct {
        const char *text, *base, *scheme, *host;
        bool share;
    } cases[] = {
        {"\x01 ht\ttp:\\\\a.example\\b", "", "http", "a.example", false},
        {"HTTPS:a.example", "", "https", "a.example", false},
        {"https:////a.example:8443/", "", "https", "a.example", false},
        {"https://b.example@c.example:1@a.example/", "", "https", "a.example", false},
        {"https://a.example\\@b.example/", "", "https", "a.example", false},
        {"https://a.example#@b.example/", "", "https", "a.example", false},
        {"\\\\a.example@SSL@443\\s", "https://b.example/", "file", "a.example", true},
        {"\\\\?\\UNC\\a.example\\s", "", "file", "a.example", true},
        {"\\\\.\\pipe\\a", "", "file", "", false},
        {"file:\\\\a.example\\s", "", "file", "a.example", true},
        {"file://///a.example/s", "", "file", "a.example", true},
        {"file:///%5C%5Ca.example/s", "", "file", "a.example", true},
        {"file:///a.example/s", "", "file", "", false},
        {"file://C|/a", "", "file", "", false},
        {"file://127.0.0.1/c$/a", "", "file", "127.0.0.1", false},
        {"C:\\a", "https://b.example/", "file", "", false},
        {"/\\a.example/b", "https://b.example/", "https", "a.example", false},
        {"//a.example/b", "file:///C:/a.htm", "file", "a.example", true},
        {"//a.example/b", "cid:css-1@example", "https", "a.example", false},
        {"b.png", "\\\\a.example\\s\\", "file", "a.example", true},
        {"mhtml:https://a.example/a!https://b.example/", "", "mhtml", "a.example", false},
        {"mhtml:file://C:\\a.mht!https://b.example/", "", "mhtml", "", false},
        {"ms-word:ofe|u|\\\\a.example\\s", "", "ms-word", "a.example", true},
        {"search-ms:crumb=location:file:///C:/&crumb=location:\\\\a\\s", "", "search-ms", "a",
         true},
        {"view-source:jar:https://a.example/a!/b", "", "view-source", "a.example", false},
        {"data:,https://a.example/", "", "data", "", false},
    };
    const struct analysis *analysis = &((struct setting *)*state)->analysis;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct url_target target =
            url_target(analysis, span_cstr(cases[i].text), span_cstr(cases[i].base));
        expect(cases[i].text, "scheme", target.scheme, cases[i].scheme);
        expect(cases[i].text, "host", target.host->name, cases[i].host);
        if (target.share != cases[i].share)
            fail_msg("%s: share is %d", cases[i].text, target.share);
    }
}

static void references_are_completed(void **state) {
    static const char *const cases[][2] = {
        {"g", "http://a.example/b/c/g"},     {"./g?y", "http://a.example/b/c/g?y"},
        {"/g", "http://a.example/g"},        {"?y", "http://a.example/b/c/d?y"},
        {"../g", "http://a.example/b/g"},    {"../../../g", "http://a.example/g"},
        {"//g.example", "http://g.example"},
    };
    const struct analysis *analysis = &((struct setting *)*state)->analysis;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect(cases[i][0], "URL",
               url_target(analysis, span_cstr(cases[i][0]), SPAN("http://a.example/b/c/d?q/r")).url,
               cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hosts_have_one_spelling),
        cmocka_unit_test(hosts_show_their_disguises),
        cmocka_unit_test(urls_lead_where_readers_go),
        cmocka_unit_test(references_are_completed),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
