/* Containers with a few bytes changed, or cut short, still give a report and no internal failure.
 */
#include "scanner/scanner.h"

#include <glob.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

enum { LARGEST_FILE = 40000 };

static uint32_t next_random(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 33);
}

/* Small numbers and all ones are what sizes, links and sector numbers are made of. */
static void damage(unsigned char *bytes, size_t size, uint64_t *seed) {
    for (size_t count = 1 + size / 500; count; count--) {
        uint32_t choice = next_random(seed);
        size_t at = next_random(seed) % size;
        if (choice % 4 == 0)
            memset(bytes + at, 0xFF, size_min(4, size - at));
        else
            // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): a remainder is under its divisor
            bytes[at] = (unsigned char)(choice % 4 == 1 ? choice >> 8 : choice >> 8 & 15);
    }
}

static void scan_damaged_copies(struct scanner *scanner, const char *path, size_t copies) {
    static unsigned char original[LARGEST_FILE];
    FILE *file = fopen(path, "rb");
    size_t whole = file ? fread(original, 1, sizeof original, file) : 0;
    assert_true(file && fclose(file) == 0);
    uint64_t seed = whole;
    for (size_t i = 0; whole && whole < LARGEST_FILE && i < copies; i++) {
        size_t size = i % 4 ? whole : 1 + next_random(&seed) % whole;
        unsigned char *bytes = malloc(size);
        assert_non_null(bytes);
        damage(memcpy(bytes, original, size), size, &seed);
        struct scan_options options = {.mode = MODE_SCAN, .limits = DEFAULT_LIMITS};
        const struct report *report = scanner_run(
            scanner, &(struct scan_input){.bytes = span_of(bytes, size)}, &options, NULL);
        if (report->gap_reasons & (1U << GAP_INTERNAL | 1U << GAP_LIMIT))
            fail_msg("copy %zu of %s ran into a limit or failed", i, path);
        free(bytes);
    }
}

static void scan_all(const char *pattern, size_t copies) {
    struct budget budget;
    budget_start_unlimited(&budget);
    struct arena arena = arena_on(&budget);
    struct buf errors = buf_on(&arena);
    struct ruleset *rules = ruleset_load(&(struct rule_sources){0}, &errors);
    assert_non_null(rules);
    struct scanner *scanner = scanner_new(rules);
    glob_t paths;
    assert_int_equal(glob(pattern, GLOB_BRACE, NULL, &paths), 0);
    for (size_t i = 0; i < paths.gl_pathc; i++)
        scan_damaged_copies(scanner, paths.gl_pathv[i], copies);
    globfree(&paths);
    scanner_free(scanner);
    ruleset_free(rules);
    arena_free(&arena);
}

static void our_own_files(void **) {
    scan_all("corpus/threats/*.{msg,tnef}", 500);
}

static void real_files(void **) {
    const char *samples = getenv("SAMPLES");
    if (!samples || !*samples)
        skip();
    char pattern[4096];
    snprintf(pattern, sizeof pattern, "%s/{containers/{tnef,msg,docx},office}/*/*", samples);
    scan_all(pattern, 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(our_own_files),
                                       cmocka_unit_test(real_files)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
