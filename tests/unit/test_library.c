/* The public interface, as an embedding program uses it. */
#include "scanner/mhtscan.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

static const char hta[] = "Content-Type: text/html\r\n\r\n<hta:application id=x>MARKER-7f3a9c";

static int start(void **state) {
    return (*state = mhtscan_new()) ? 0 : -1;
}

static int stop(void **state) {
    mhtscan_free(*state);
    return 0;
}

static const struct mhtscan_result *scan(void **state) {
    return mhtscan_scan(*state, hta, sizeof hta - 1, "a.mht");
}

static void a_scan_gives_findings_and_a_report(void **state) {
    assert_null(mhtscan_render(*state, "json"));
    const struct mhtscan_result *result = scan(state);
    assert_int_equal(result->verdict, MHTSCAN_DANGEROUS);
    assert_true(result->complete);
    assert_string_equal(result->findings[0].id, "active.hta");
    assert_int_equal(result->findings[0].offset, 27);
    assert_int_equal(result->findings[0].line, 3);
    assert_non_null(strstr(mhtscan_render(*state, "json"), "\"verdict\":\"dangerous\""));
    assert_non_null(strstr(mhtscan_render(*state, "text"), "active.hta"));
    assert_null(mhtscan_render(*state, "pdf"));
}

static void validation_gives_deviations_only(void **state) {
    const struct mhtscan_result *result = mhtscan_validate(*state, hta, sizeof hta - 1, NULL);
    assert_false(result->conforming);
    assert_int_equal(result->finding_count, 0);
    assert_int_equal(mhtscan_set(*state, "ignore", "mime.version-missing"), 0);
    assert_true(mhtscan_validate(*state, hta, sizeof hta - 1, NULL)->conforming);
}

static void what_is_not_read_is_not_clean(void **state) {
    assert_int_equal(mhtscan_scan(*state, NULL, 0, NULL)->verdict, MHTSCAN_INCOMPLETE);
    assert_int_equal(mhtscan_set(*state, "max-input", "10"), 0);
    assert_int_equal(scan(state)->verdict, MHTSCAN_INCOMPLETE);
}

static void a_bad_option_changes_nothing(void **state) {
    static const char *const cases[][3] = {
        {"colour", "yes", "no option \"colour\""},
        {"profile", "web", "archive or mail"},
        {"max-depth", "0", "from 1"},
        {"md5", "maybe", "yes or no"},
        {"rules", "no-such.yaml", "no-such.yaml"},
        {"config", "no-such.yaml", "no-such.yaml"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(mhtscan_set(*state, cases[i][0], cases[i][1]), -1);
        assert_non_null(strstr(mhtscan_error(*state), cases[i][2]));
    }
    assert_int_equal(mhtscan_set(*state, "rules", "corpus/marker.yaml"), 0);
    assert_int_equal(mhtscan_set(*state, "md5", "yes"), 0);
    assert_int_equal(mhtscan_set(*state, "profile", "mail"), 0);
    assert_string_equal(scan(state)->findings[1].id, "local.marker");
    assert_non_null(strstr(mhtscan_render(*state, "json"), "\"md5\":"));
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, start, stop)
    const struct CMUnitTest tests[] = {
        TEST(a_scan_gives_findings_and_a_report),
        TEST(validation_gives_deviations_only),
        TEST(what_is_not_read_is_not_clean),
        TEST(a_bad_option_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
