#include "tests/fuzz/properties.h"

#include "rules/engine/field.h"
#include "scanner/base/simd.h"

#include <json.h>
#include <stdio.h>
#include <stdlib.h>

void breach(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, condition);
    abort();
}

void require_same(span a, span b) {
    enum { CONTEXT = 40 };
    size_t at = 0;
    while (at < a.len && at < b.len && a.ptr[at] == b.ptr[at])
        at++;
    at -= size_min(at, CONTEXT);
    if (!span_eq(a, b))
        fprintf(stderr, "%s\n%s\n", QUOTE(span_from(a, at)), QUOTE(span_from(b, at)));
    REQUIRE(span_eq(a, b));
}

void require_json(span text) {
    json_tokener *tokener = json_tokener_new();
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    json_object *value = json_tokener_parse_ex(tokener, (const char *)text.ptr, (int)text.len);
    REQUIRE(value && json_tokener_get_parse_end(tokener) == text.len);
    json_object_put(value);
    json_tokener_free(tokener);
}

struct scan_options trial_options(enum scan_mode mode) {
    static const span password = {(const unsigned char *)"infected", 8};
    struct scan_options options = {
        .mode = mode, .limits = DEFAULT_LIMITS, .passwords = &password, .password_count = 1};
    options.limits.depth = 12;
    options.limits.parts = 200;
    options.limits.header_field = 2 << 10;
    options.limits.unpacked = 256 << 10;
    /* A scan that the clock cut short would not be the same twice. */
    options.limits.seconds = 3600;
    return options;
}

struct arena unlimited_arena(void) {
    static struct budget budget;
    budget_start_unlimited(&budget);
    return arena_on(&budget);
}

struct scanner *shared_scanner(void) {
    static struct scanner *scanner;
    if (!scanner) {
        struct arena arena = unlimited_arena();
        struct buf errors = buf_on(&arena);
        struct ruleset *rules = ruleset_load(&(struct rule_sources){0}, &errors);
        REQUIRE(rules);
        scanner = scanner_new(rules);
        REQUIRE(scanner);
        arena_free(&arena);
    }
    return scanner;
}

static void check_offsets(const struct report *report) {
    size_t size = report->size;
    FOR_EACH(struct part *const, part, &report->parts) {
        REQUIRE((*part)->header_offset <= (*part)->offset);
        REQUIRE(size_add((*part)->offset, (*part)->length) <= size);
    }
    FOR_EACH(struct deviation *const, each, &report->deviations) {
        const struct deviation *deviation = *each;
        REQUIRE(deviation->place.offset <= size && deviation->related_offset <= size);
        for (size_t i = 0; i < deviation->more_offset_count; i++)
            REQUIRE(deviation->more_offsets[i] <= size);
    }
    FOR_EACH(const struct finding, finding, &report->findings)
        REQUIRE(finding->place.offset <= size);
    FOR_EACH(const struct gap, gap, &report->gaps)
        REQUIRE(gap->place.offset <= size);
    REQUIRE(report->chromium.offset <= size || report->chromium.offset == NO_OFFSET);
}

static const struct report *run_observed(const struct trial *trial,
                                         const struct scan_observer *observer) {
    const struct report *report =
        scanner_run(trial->scanner, &trial->input, &trial->options, observer);
    check_offsets(report);
    FOR_EACH(const struct gap, gap, &report->gaps)
        REQUIRE(report->gap_reasons & 1U << gap->reason);
    REQUIRE(report->verdict != VERDICT_CLEAN || !report->gap_reasons);
    return report;
}

const struct report *trial_run(const struct trial *trial) {
    return run_observed(trial, NULL);
}

/* Unlike a loop over the bytes, this gives the fuzzer no coverage to chase. */
static bool has_control_code(struct arena *arena, span text) {
    static const char controls[] =
        "\1\2\3\4\5\6\a\b\v\f\r\16\17\20\21\22\23\24\25\26\27\30\31\32\33"
        "\34\35\36\37\177";
    return strcspn((const char *)arena_copy(arena, text).ptr, controls) < text.len;
}

span trial_render(const struct trial *trial, const struct report *report, enum format format) {
    struct buf out = buf_on(trial->arena);
    struct render_options options = {.format = format,
                                     .notes = true,
                                     .verbose = report->size % 3,
                                     .file_names = true,
                                     .fail_severity = SEVERITY_LOW};
    render_report(&out, report, &options);
    span text = buf_span(&out);
    REQUIRE(!out.failed);
    REQUIRE(utf8_find_invalid(text) == NO_OFFSET);
    REQUIRE(!has_control_code(trial->arena, text));
    if (format == FORMAT_JSON)
        require_json(text);
    /* A piece of SARIF is results with a comma before each. */
    if (format == FORMAT_SARIF)
        require_json(arena_printf(trial->arena, "[0%.*s]", (int)text.len, text.ptr));
    return text;
}

/* Copying lets AddressSanitizer see a span that is too long or has outlived its bytes. */
static void touch(struct buf *copy, span bytes) {
    copy->len = 0;
    buf_add(copy, bytes);
}

static void touch_part(void *copy, const struct part *, span bytes) {
    touch(copy, bytes);
}

static void touch_fact(void *copy, const struct document *document, const struct fact *fact) {
    struct observation seen = {.fact = fact, .document = document, .part = document->part};
    touch(copy, fact->evidence);
    touch(copy, fact->subject);
    for (const struct field *field = fact_info(fact->kind)->fields; field->name; field++)
        if (field->type == FIELD_TEXT)
            touch(copy, field_text(field, &seen));
}

#if HAVE_AVX2
/* Every kernel asks cpu_has_avx2(), which reads this word of the compiler's runtime library. */
static unsigned exchange_features(unsigned features) {
    __asm__ volatile("xchgl %0, __cpu_model+12(%%rip)" : "+r"(features) : : "memory");
    return features;
}

static const struct report *run_without_avx2(const struct trial *trial) {
    bool (*volatile has_avx2)(void) = cpu_has_avx2;
    unsigned features = exchange_features(0);
    REQUIRE(!has_avx2());
    const struct report *report = trial_run(trial);
    exchange_features(features);
    return report;
}
#else
#define run_without_avx2 trial_run
#endif

void trial_run_thoroughly(const struct trial *trial) {
    const struct report *report = trial_run(trial);
    REQUIRE(!(report->gap_reasons & 1U << GAP_INTERNAL));
    span json = trial_render(trial, report, FORMAT_JSON);
    for (enum format format = FORMAT_TEXT; format <= FORMAT_HTML; format++)
        trial_render(trial, report, format);
    require_same(json, trial_render(trial, run_without_avx2(trial), FORMAT_JSON));
    if (trial->options.mode == MODE_SCAN) {
        struct buf copy = buf_on(trial->arena);
        run_observed(trial, &(struct scan_observer){&copy, touch_part, touch_fact});
    }
}
