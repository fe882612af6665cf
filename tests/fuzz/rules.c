/* The input is a rule pack, and after a form feed a configuration file. Each either loads or says
 * why not, and rules that load are run on their own tests. */
#include "scanner/daemon/config.h"
#include "tests/fuzz/loose_rules.h"
#include "tests/fuzz/targets.h"

enum { MOST_CASES = 4 };

static void run_cases(const struct ruleset *rules, struct arena *arena) {
    struct trial trial = {scanner_new(rules), .options = trial_options(MODE_SCAN), .arena = arena};
    REQUIRE(trial.scanner);
    size_t left = MOST_CASES;
    for (size_t i = 0; i < ruleset_count(rules); i++) {
        const struct rule_info *rule = ruleset_rule(rules, i);
        for (size_t k = 0; k < rule->case_count && left; k++, left--) {
            const struct rule_case *test = &rule->cases[k];
            trial.input = (struct scan_input){.bytes = test->input, .path = test->input_name};
            trial.options.profile = test->profile;
            trial_render(&trial, trial_run(&trial), (enum format)(left % MOST_CASES));
        }
    }
    scanner_free(trial.scanner);
}

static void load_daemon_section(span text, struct arena *arena) {
    struct buf errors = buf_on(arena);
    struct config config;
    /* The token is given, so that no file which the text names is read. */
    struct arguments arguments = {.sources.config = loose_file(LOOSE_POLICY, text),
                                  .token_file = loose_file(LOOSE_TOKEN, SPAN("0123456789abcdef"))};
    bool loaded = config_load(&config, &arguments, arena, &errors);
    REQUIRE(loaded == !errors.len);
}

void fuzz_rules(span bytes, struct arena *arena) {
    struct buf errors = buf_on(arena);
    span policy = bytes, pack = span_cut(&policy, '\f');
    struct ruleset *rules = loose_rules_load(pack, policy, &errors);
    REQUIRE(rules ? !errors.len || span_find(buf_span(&errors), 0, SPAN(": warning: ")) != NO_OFFSET
                  : errors.len > 0);
    REQUIRE(utf8_find_invalid(buf_span(&errors)) == NO_OFFSET);
    if (rules)
        run_cases(rules, arena);
    ruleset_free(rules);
    if (policy.len)
        load_daemon_section(policy, arena);
}
