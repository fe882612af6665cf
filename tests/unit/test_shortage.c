/* When memory runs out, at whichever allocation and in whichever library, the outcome is the full
 * one or an admitted failure. */
#include "tests/fuzz/shortage.h"

#include "rules/engine/yaml_tree.h"
#include "tests/fuzz/loose_rules.h"
#include "tests/unit/fixture.h"

#include <glob.h>
#include <setjmp.h>

#include <cmocka.h>

static span read_file(const char *path) {
    struct buf errors = buf_on(&arena);
    span bytes = tree_read(&(struct tree_file){&arena, &errors, path, false});
    assert_non_null(bytes.ptr);
    return bytes;
}

static struct trial trial_of(const char *path, enum scan_mode mode) {
    struct scan_input input = {.bytes = read_file(path), .path = span_cstr(path)};
    return (struct trial){shared_scanner(), input, trial_options(mode), &arena};
}

static void for_each_input(enum scan_mode mode, void (*test)(const struct trial *trial)) {
    glob_t paths;
    assert_int_equal(glob("{corpus/example.eml,corpus/threats/*.{eml,mht,msg,tnef},"
                          "tests/fuzz/medley.eml}",
                          GLOB_BRACE, NULL, &paths),
                     0);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        print_message("%s\n", paths.gl_pathv[i]);
        struct trial trial = trial_of(paths.gl_pathv[i], mode);
        trial_run(&trial); /* fills the libraries' caches */
        test(&trial);
        arena_free(&arena);
    }
    globfree(&paths);
}

static void fail_each_allocation(const struct trial *trial) {
    struct full_result full = trial_full_result(trial);
    size_t cut_short = 0;
    for (size_t n = 1; n <= full.allocations; n++) {
        cut_short += !trial_run_short(trial, full, (struct shortage){.allocation = n});
        trial_run_short(trial, full, (struct shortage){.allocation = n, .lasting = true});
    }
    /* Only under AddressSanitizer does every input need an allocation that it cannot do without. */
    assert_true(cut_short > 0 || LARGEST_IN_CHUNK);
    assert_true(trial_run_short(trial, full, (struct shortage){0}));
}

static void raise_the_budget(const struct trial *trial) {
    struct full_result full = trial_full_result(trial);
    size_t budget = 1;
    while (!trial_run_short(trial, full, (struct shortage){.budget = budget}))
        budget += 64 + budget / 16;
    /* Without AddressSanitizer, a small input fits the room that a scanner has anyway. */
    assert_true(budget > 1 || LARGEST_IN_CHUNK);
}

static void scanning(void **) {
    for_each_input(MODE_SCAN, fail_each_allocation);
}

static void validating(void **) {
    for_each_input(MODE_VALIDATE, fail_each_allocation);
}

static void scanning_on_a_small_budget(void **) {
    for_each_input(MODE_SCAN, raise_the_budget);
}

static struct buf render_short(const struct report *report, enum format format, size_t failing,
                               size_t *allocations) {
    struct buf out = buf_on(&arena);
    shortage_begin((struct shortage){.allocation = failing});
    render_report(&out, report, &(struct render_options){.format = format, .notes = true});
    *allocations = shortage_end();
    return out;
}

static void render_in_each_format(const struct trial *trial) {
    const struct report *report = trial_run(trial);
    for (enum format format = FORMAT_JSON; format <= FORMAT_HTML; format++) {
        size_t count, ignored;
        struct buf full = render_short(report, format, 0, &count);
        assert_false(full.failed);
        for (size_t n = 1; n <= count; n++) {
            struct buf out = render_short(report, format, n, &ignored);
            if (!out.failed)
                require_same(buf_span(&out), buf_span(&full));
            buf_free(&out);
        }
    }
}

static void rendering(void **) {
    for_each_input(MODE_SCAN, render_in_each_format);
    for_each_input(MODE_VALIDATE, render_in_each_format);
}

static const char pack[] =
    "- {list: words, items: [script, iframe]}\n"
    "- id: local.element\n"
    "  severity: low\n"
    "  summary: An element.\n"
    "  message: 'There is a {name}.'\n"
    "  refs: [CWE-79]\n"
    "  fact: element\n"
    "  match: &named {any: [{name: {list: words}}, {name: {regex: '^(form|object)$'}}]}\n"
    "  tests: {hit: [{type: text/html, body: <form>}], miss: [{raw: text}]}\n"
    "- id: local.text\n"
    "  severity: medium\n"
    "  summary: Some text.\n"
    "  fact: content\n"
    "  match: {text: {contains: [password, invoice]}}\n"
    "  requires: [{fact: element, match: *named}]\n"
    "  adjust: [{requires: [{finding: local.element}], severity: high}]\n";
static const char policy[] = "lists: {words: [img]}\n"
                             "severity: {local.element: medium}\n"
                             "allow: [{rule: local.text, domain: example.org, reason: Ours.}]\n";

/* The report by rules that were loaded in a shortage, or an absent span if they were refused. */
static span judge_after(struct shortage shortage, size_t *allocations) {
    struct trial trial = trial_of("corpus/threats/phishing-form.eml", MODE_SCAN);
    struct buf errors = buf_on(&arena);
    shortage_begin(shortage);
    struct ruleset *rules = loose_rules_load(span_cstr(pack), span_cstr(policy), &errors);
    trial.scanner = rules ? scanner_new(rules) : NULL;
    *allocations = shortage_end();
    assert_true(rules || errors.len || errors.failed);
    span json = trial.scanner ? trial_full_result(&trial).json : NO_SPAN;
    scanner_free(trial.scanner);
    ruleset_free(rules);
    return json;
}

static void loading_rules(void **) {
    size_t count, ignored;
    span full = judge_after((struct shortage){0}, &count);
    assert_int_not_equal(span_find(full, 0, SPAN("local.text")), NO_OFFSET);
    for (size_t n = 1; n <= count; n++) {
        for (int lasting = 0; lasting <= 1; lasting++) {
            span json = judge_after((struct shortage){n, .lasting = lasting}, &ignored);
            if (json.ptr)
                require_same(json, full);
        }
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(scanning),  TEST(validating),    TEST(scanning_on_a_small_budget),
        TEST(rendering), TEST(loading_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
