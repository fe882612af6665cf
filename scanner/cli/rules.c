/* `mhtscan rules`: lists, checks and tests rule packs. */
#include "scanner/cli/describe.h"

#include <unistd.h>

/* The operands after the action name packs, or else rules. */
struct choice {
    const char **paths;
    size_t path_count;
    const char **selectors;
    size_t selector_count;
};

struct test_run {
    struct scanner *scanner;
    struct buf out;
    size_t rules, cases, failures;
};

static bool names_a_pack(const char *operand) {
    span name = span_cstr(operand);
    return span_iends(name, SPAN(".yaml")) || span_iends(name, SPAN(".yml")) ||
           strchr(operand, '/') || access(operand, F_OK) == 0;
}

static struct ruleset *load_choice(const struct invocation *call, bool packs_only,
                                   struct choice *choice) {
    const struct rule_sources *given = &call->sources;
    const char **paths =
        ARENA_ARRAY(call->arena, const char *, given->path_count + call->operand_count);
    choice->selectors = ARENA_ARRAY(call->arena, const char *, call->operand_count);
    if (!paths || !choice->selectors) {
        complain("out of memory");
        return NULL;
    }
    for (size_t i = 1; i < call->operand_count; i++)
        if (packs_only || names_a_pack(call->operands[i]))
            paths[choice->path_count++] = call->operands[i];
        else
            choice->selectors[choice->selector_count++] = call->operands[i];
    choice->paths = paths;
    for (size_t i = 0; i < given->path_count; i++)
        paths[choice->path_count + i] = given->paths[i];
    struct invocation wider = *call;
    wider.sources.paths = paths;
    wider.sources.path_count += choice->path_count;
    wider.sources.documented = true;
    return load_rules(&wider);
}

static bool lies_in(const struct rule_info *rule, const char *path) {
    span file = span_cstr(rule->file);
    span start = span_cstr(path);
    return !rule->built_in && span_starts(file, start) &&
           (file.len == start.len || file.ptr[start.len] == '/' || span_ends(start, SPAN("/")));
}

static bool is_chosen(const struct choice *choice, const struct rule_info *rule) {
    bool in_pack = choice->path_count == 0;
    for (size_t i = 0; i < choice->path_count; i++)
        in_pack |= lies_in(rule, choice->paths[i]);
    bool selected = choice->selector_count == 0;
    for (size_t i = 0; i < choice->selector_count; i++)
        selected |= id_selected(rule->id, span_cstr(choice->selectors[i]));
    return in_pack && selected;
}

static bool selectors_are_known(const struct choice *choice, const struct ruleset *rules) {
    bool all_known = true;
    for (size_t i = 0; i < choice->selector_count; i++) {
        struct suggestion selector = {.given = span_cstr(choice->selectors[i])};
        bool known = false;
        for (size_t rule = 0; !known && rule < ruleset_count(rules); rule++)
            known = offer_id(&selector, ruleset_rule(rules, rule)->id);
        if (!known)
            complain_of_name("pack or rule", &selector);
        all_known &= known;
    }
    return all_known;
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static void list_rules(const struct invocation *call, const struct ruleset *rules,
                       const struct choice *choice, struct buf *out) {
    for (size_t i = 0; i < ruleset_count(rules); i++) {
        const struct rule_info *rule = ruleset_rule(rules, i);
        if (!is_chosen(choice, rule))
            continue;
        if (wants_json(call)) {
            describe_rule(out, rule, true);
            continue;
        }
        buf_printf(out, "%-34s %-8s ", rule->id.ptr,
                   rule->disabled ? "off" : severity_name(rule->severity));
        utf8_add_visible(out, rule->summary);
        buf_add_byte(out, '\n');
    }
}

static void count_rules(const struct ruleset *rules, const struct choice *choice, struct buf *out) {
    size_t count = 0;
    for (size_t i = 0; i < ruleset_count(rules); i++)
        count += is_chosen(choice, ruleset_rule(rules, i));
    buf_printf(out, "%zu rule%s loaded, no errors.\n", count, plural(count));
}

/* Its worst one, since findings are sorted. */
static const struct finding *finding_of(const struct report *report, span id) {
    FOR_EACH(const struct finding, finding, &report->findings) {
        if (span_eq(finding->id, id))
            return finding;
    }
    return NULL;
}

static bool passes(const struct rule_case *test, enum severity found) {
    if (!test->hit)
        return found <= test->severity;
    return test->severity ? found == test->severity : found != SEVERITY_NONE;
}

static void add_place(struct buf *out, const struct rule_info *rule, size_t line) {
    utf8_add_visible(out, span_cstr(rule->file));
    buf_printf(out, ":%zu: %s: ", line, rule->id.ptr);
}

static void add_failure(struct buf *out, const struct rule_case *test, const struct report *report,
                        const struct finding *finding) {
    if (test->severity)
        buf_printf(out, "expected %s%s", test->hit ? "" : "at most ",
                   severity_name(test->severity));
    else
        buf_printf(out, "expected %s finding", test->hit ? "a" : "no");
    if (finding)
        buf_printf(out, ", but got %s in part %.*s: %s\n", severity_name(finding->severity),
                   (int)finding->part->path.len, finding->part->path.ptr, QUOTE(finding->evidence));
    else
        buf_add(out, SPAN(", but got none\n"));
    FOR_EACH(const struct gap, gap, &report->gaps) {
        buf_add(out, SPAN("    not read: "));
        utf8_add_visible(out, gap->message);
        buf_add_byte(out, '\n');
    }
}

/* A miss proves nothing if a pattern gave up. */
static bool pattern_gave_up(const struct report *report) {
    FOR_EACH(const struct gap, gap, &report->gaps) {
        if (strcmp(gap->kind, "pattern") == 0)
            return true;
    }
    return false;
}

static void run_case(struct test_run *run, const struct rule_info *rule,
                     const struct rule_case *test) {
    struct scan_input input = {.bytes = test->input,
                               .path = test->input_name.ptr ? test->input_name : SPAN("-")};
    struct scan_options options = {.profile = test->profile, .limits = test->limits};
    const struct report *report = scanner_run(run->scanner, &input, &options, NULL);
    const struct finding *finding = finding_of(report, rule->id);
    run->cases++;
    bool passed = passes(test, finding ? finding->severity : SEVERITY_NONE);
    if (passed && (test->hit || !pattern_gave_up(report)))
        return;
    run->failures++;
    add_place(&run->out, rule, test->line);
    if (passed)
        buf_add(&run->out, SPAN("a pattern reached its match limit\n"));
    else
        add_failure(&run->out, test, report, finding);
}

static void run_rule(struct test_run *run, const struct rule_info *rule) {
    run->rules++;
    for (size_t i = 0; i < rule->case_count; i++)
        run_case(run, rule, &rule->cases[i]);
    bool has_hit = rule->case_count && rule->cases[0].hit;
    if (!has_hit || rule->cases[rule->case_count - 1].hit) {
        add_place(&run->out, rule, rule->line);
        buf_printf(&run->out, "warning: it has no %s test\n", has_hit ? "miss" : "hit");
    }
}

static int test_rules(const struct ruleset *rules, const struct choice *choice, struct buf *out) {
    struct test_run run = {.scanner = scanner_new(rules), .out = *out};
    if (!run.scanner) {
        complain("out of memory");
        return STATUS_TROUBLE;
    }
    for (size_t i = 0; i < ruleset_count(rules); i++)
        if (is_chosen(choice, ruleset_rule(rules, i)))
            run_rule(&run, ruleset_rule(rules, i));
    scanner_free(run.scanner);
    buf_printf(&run.out, "%zu rule%s, %zu test%s, %zu failed.\n", run.rules, plural(run.rules),
               run.cases, plural(run.cases), run.failures);
    *out = run.out;
    return run.failures ? STATUS_FAILED : STATUS_PASSED;
}

/* With `rules`, a data list; else a kind of fact. Describes it if `name` is absent or names it. */
static void describe_named(struct buf *out, const struct ruleset *rules, size_t index,
                           struct suggestion *name, bool json) {
    const struct fact_info context = {"context", "These go with every fact.", context_fields()};
    struct list_info list = rules ? ruleset_list_info(rules, index) : (struct list_info){0};
    const struct fact_info *fact = index < FACT_KINDS ? fact_info((enum fact_kind)index) : &context;
    span own = rules ? list.name : span_cstr(fact->name);
    suggestion_offer(name, own);
    if (name->given.ptr && !span_ieq(name->given, own))
        return;
    if (rules)
        describe_list(out, &list, json);
    else
        describe_fact(out, fact, json);
}

static int show_vocabulary(const struct invocation *call, bool lists, struct buf *out) {
    struct ruleset *rules = lists ? load_rules(call) : NULL;
    int status = lists && !rules ? STATUS_TROUBLE : STATUS_PASSED;
    size_t count = rules ? ruleset_list_count(rules) : FACT_KINDS + 1;
    for (size_t i = 1; status == STATUS_PASSED && i < size_max(call->operand_count, 2); i++) {
        struct suggestion name = {
            .given = span_cstr(i < call->operand_count ? call->operands[i] : NULL)};
        size_t before = out->len;
        for (size_t index = 0; index < count; index++)
            describe_named(out, rules, index, &name, wants_json(call));
        if (name.given.ptr && out->len == before) {
            complain_of_name(lists ? "list" : "fact", &name);
            status = STATUS_TROUBLE;
        }
    }
    ruleset_free(rules);
    return status;
}

enum action { ACTION_LIST, ACTION_CHECK, ACTION_TEST, ACTION_FIELDS, ACTION_LISTS };
#define ACTIONS "list check test fields lists"

static int act_on_rules(const struct invocation *call, enum action action, struct buf *out) {
    struct choice choice = {0};
    struct invocation loading = *call;
    loading.sources.for_tests = action == ACTION_TEST;
    struct ruleset *rules = load_choice(&loading, action == ACTION_CHECK, &choice);
    int status = STATUS_PASSED;
    if (!rules || !selectors_are_known(&choice, rules))
        status = STATUS_TROUBLE;
    else if (action == ACTION_LIST)
        list_rules(call, rules, &choice, out);
    else if (action == ACTION_CHECK)
        count_rules(rules, &choice, out);
    else
        status = test_rules(rules, &choice, out);
    ruleset_free(rules);
    return status;
}

int command_rules(const struct invocation *call) {
    if (call->operand_count == 0) {
        complain("say what to do: mhtscan rules list, check, test, fields or lists");
        return STATUS_TROUBLE;
    }
    struct suggestion name = {.given = span_cstr(call->operands[0])};
    int action = word_index(ACTIONS, name.given);
    if (action < 0) {
        suggestion_offer_words(&name, ACTIONS);
        complain_of_name("action", &name);
        return STATUS_TROUBLE;
    }
    if (!is_text_or_json(call))
        return STATUS_TROUBLE;
    struct buf out = buf_on(call->arena);
    int status = action >= ACTION_FIELDS ? show_vocabulary(call, action == ACTION_LISTS, &out)
                                         : act_on_rules(call, (enum action)action, &out);
    return finish_text(&out, status);
}
