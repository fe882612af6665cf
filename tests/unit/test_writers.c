/* The writers when memory runs out, their helpers, and the summary of a batch. */
#include "reports/envelope.h"
#include "reports/writers/display.h"

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

struct fixture {
    struct budget budget;
    struct arena arena;
    struct buf out;
};

static int set_up(void **state) {
    struct fixture *fixture = *state = calloc(1, sizeof *fixture);
    if (!fixture)
        return -1;
    budget_start(&fixture->budget, DEFAULT_LIMITS, 0);
    fixture->arena = arena_on(&fixture->budget);
    fixture->out = buf_on(&fixture->arena);
    return 0;
}

static int tear_down(void **state) {
    arena_free(&((struct fixture *)*state)->arena);
    free(*state);
    return 0;
}

static void expect(struct buf *out, const char *text) {
    buf_add_byte(out, '\0');
    assert_string_equal((const char *)out->ptr, text);
    out->len = 0;
}

static void defanging(void **state) {
    static const char *const cases[][2] = {
        {"see https://a.example/b.c.", "see hxxps://a[.]example/b.c."},
        {"HtTp://u@a.example:80?x=www.b.example", "hxxp://u[@]a[.]example:80?x=www[.]b[.]example"},
        {"mhtml:http://a.example/!x", "mhtml:hxxp://a[.]example/!x"},
        {"//http://a.example", "//http[:]//a[.]example"},
        {"\\\\a.example\\b.c", "\\\\a[.]example\\b.c"},
        {"mailto:u@a.example", "mailto[:]u[@]a[.]example"},
        {"<u.v@a.example>; @import a.css", "<u.v[@]a[.]example>; @import a.css"},
        {"version 1.2, a/b", "version 1.2, a/b"},
        {"http://", "hxxp://"},
    };
    struct buf *out = &((struct fixture *)*state)->out;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        add_defanged(out, span_cstr(cases[i][0]), WHOLE);
        expect(out, cases[i][1]);
    }
    add_defanged(out, SPAN("http://é.example"), 8);
    expect(out, "hxxp://…");
}

static void figures_and_markup(void **state) {
    struct buf *out = &((struct fixture *)*state)->out;
    add_count(out, 1002003, "part");
    expect(out, "1,002,003 parts");
    add_size(out, 1023);
    expect(out, "1023 B");
    add_size(out, 3 << 19);
    expect(out, "1.5 MiB");
    add_string(out, "<p>");
    ESCAPED(out, add_string(out, "a<&>\"'z"));
    expect(out, "<p>a&lt;&amp;&gt;&quot;&#39;z");
}

static void summary_keeps_the_worst(void **state) {
    enum { INPUTS = 5000 };
    struct fixture *fixture = *state;
    struct summary *summary = ARENA_NEW(&fixture->arena, struct summary);
    summary_start(summary, &fixture->arena, MODE_SCAN);
    /* Out of order, as workers finish. Every hundredth is dangerous. */
    for (size_t i = 0; i < INPUTS; i++) {
        size_t number = i * 7 % INPUTS + 1;
        fixture->out.len = 0;
        buf_printf(&fixture->out, "%zu", number);
        summary_add(summary, &(struct summary_input){.number = number,
                                                     .path = buf_span(&fixture->out),
                                                     .verdict = number % 100 ? VERDICT_SUSPICIOUS
                                                                             : VERDICT_DANGEROUS});
    }
    assert_int_equal(summary->worst_count, SUMMARY_WORST);
    for (size_t rank = 0; rank < SUMMARY_WORST; rank++) {
        size_t later = rank - size_min(rank, INPUTS / 100), named = 0;
        assert_true(span_to_size(summary->worst[rank].input.path, &named));
        assert_int_equal(named, rank < INPUTS / 100 ? 100 * (rank + 1) : later + 1 + later / 99);
    }
}

static void fill_report(struct report *report, struct arena *arena, enum scan_mode mode) {
    static const struct region input = {.bytes = SPAN_INIT("A: \"b\"\r\n\r\n<p>\xff</p>\r\n")};
    report_start(report, arena, mode, SPAN("a \"b\".mht"));
    report->bytes = input.bytes;
    report->size = input.bytes.len;
    struct part *top = report_add_part(report, NULL, "mime");
    for (size_t i = 0; i < 60; i++) {
        struct part *part = report_add_part(report, top, "epilogue");
        struct site site = {part, &input, i % input.bytes.len};
        part_locate(part, &input, 0, site.offset, 1);
        part->location = input.bytes;
        *BUF_PUSH(&report->references, struct reference) =
            (struct reference){.from = top, .to = part, .uri = input.bytes, .count = 1};
        DEVIATE_CLASH(report, (enum check)i, site, site, "It has %s.", QUOTE(input.bytes));
        report_add_finding(report, &(struct finding){.id = SPAN("a.b"),
                                                     .severity = SEVERITY_HIGH,
                                                     .part = part,
                                                     .message = input.bytes,
                                                     .evidence = input.bytes});
    }
    report_finish(report);
}

static void output_is_whole_or_marked_as_failed(void **state) {
    struct fixture *fixture = *state;
    for (unsigned variant = 0; variant < 2 * (FORMAT_HTML + 1); variant++) {
        struct report *report = ARENA_NEW(&fixture->arena, struct report);
        fill_report(report, &fixture->arena, variant % 2 ? MODE_VALIDATE : MODE_SCAN);
        struct render_options options = {.format = (enum format)(variant / 2), .file_names = true};
        fixture->out.len = 0;
        render_report(&fixture->out, report, &options);
        bool failed = true;
        for (size_t memory = 0; failed; memory += memory / 16 + 64) {
            struct budget budget = {.memory_left = memory};
            struct arena arena = arena_on(&budget);
            struct buf out = buf_on(&arena);
            render_report(&out, report, &options);
            failed = out.failed;
            assert_true(failed || span_eq(buf_span(&out), buf_span(&fixture->out)));
            arena_free(&arena);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(defanging, set_up, tear_down),
        cmocka_unit_test_setup_teardown(figures_and_markup, set_up, tear_down),
        cmocka_unit_test_setup_teardown(summary_keeps_the_worst, set_up, tear_down),
        cmocka_unit_test_setup_teardown(output_is_whole_or_marked_as_failed, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
