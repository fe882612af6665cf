#include "scanner/scanner.h"

#include "scanner/mailbox.h"

#include <libxml/parser.h>
#include <stdlib.h>

/* How many times over the salvage reading may cover the input, beyond a base for small ones. */
enum { SALVAGE_WORK_FACTOR = 16, SALVAGE_WORK_BASE = 8 << 20 };

struct scanner {
    const struct ruleset *rules;
    struct judge *judge;
    locale_t utf8_locale;
    struct budget budget;
    struct arena arena;
    struct region input;
    struct report report;
    max_align_t room[(64 << 10) / sizeof(max_align_t)]; /* enough for a small mail */
};

/* Shows every fact to an observer on its way to the judge. */
struct observed_sink {
    struct fact_sink sink;
    struct fact_sink *judge;
    const struct scan_observer *observer;
};

struct scanner *scanner_new(const struct ruleset *rules) {
    struct scanner *scanner = calloc(1, sizeof *scanner);
    if (!scanner)
        return NULL;
    scanner->rules = rules;
    scanner->arena = arena_on(&scanner->budget);
    xmlInitParser();
    scanner->utf8_locale = rules ? newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL) : NULL;
    if (!rules || (scanner->judge = judge_new(rules)))
        return scanner;
    scanner_free(scanner);
    return NULL;
}

void scanner_free(struct scanner *scanner) {
    if (!scanner)
        return;
    if (scanner->judge)
        judge_free(scanner->judge);
    if (scanner->utf8_locale)
        freelocale(scanner->utf8_locale);
    arena_free(&scanner->arena);
    free(scanner);
}

static void take_observed(struct fact_sink *sink, const struct document *document,
                          const struct fact *fact) {
    const struct observed_sink *observed = (const struct observed_sink *)sink;
    observed->observer->fact(observed->observer->context, document, fact);
    if (observed->judge->wanted[fact->kind])
        observed->judge->take(observed->judge, document, fact);
}

/* Of a mailbox's messages the first bears its name, since it may be the whole file. */
static span input_name(const struct scan_input *input) {
    size_t slash = span_rfind_byte(input->path, '/');
    span name = span_from(input->path, slash == NO_OFFSET ? 0 : slash + 1);
    return input->message_index > 1 || span_eq(name, SPAN("-")) ? NO_SPAN : name;
}

static void scan_input(struct scan *scan, const struct region *region, span name) {
    struct report *report = scan->report;
    SCRATCH_ARENA(scratch, scan->budget);
    struct mime_head head = mime_head_until_mail(region->bytes, &scratch);
    enum content_class class = head.found ? CLASS_MIME : sniff_bytes(region->bytes).class;
    bool is_junk = class == CLASS_TEXT || class == CLASS_UNKNOWN;
    if (!head.found)
        head = mime_head_inside(region->bytes);
    if (head.found && (is_junk || class == CLASS_MIME || !scan->facts))
        report->kind = head.travelled ? "mail" : head.is_archive ? "mhtml" : "mime";
    report->profile = scan->options->profile != PROFILE_AUTO ? scan->options->profile
                      : head.travelled                       ? PROFILE_MAIL
                                                             : PROFILE_ARCHIVE;
    /* To a validator, anything is a MIME file, however bad. */
    bool is_message = !scan->facts || class == CLASS_MIME || (head.found && is_junk);
    struct part *top = report_add_part(report, NULL, is_message ? "mime" : "input");
    if (top) {
        struct claims claims = claims_on(&scratch);
        claims_add(&claims.names, name);
        struct body body = {
            .part = top, .region = region, .claims = &claims, .base_url = scan->options->base_url};
        part_locate(top, region, 0, 0, region->bytes.len);
        if (is_message) {
            scan_message(scan, top, region, head);
            scan_message_file(scan, &body, head);
        } else {
            scan_body(scan, &body);
        }
    }
    arena_free(&scratch);
}

static void emit_gaps(struct scan *scan, const struct region *input) {
    struct report *report = scan->report;
    report_note_spent_budget(report);
    if (!report->parts.len)
        return;
    struct part **parts = BUF_ITEMS(&report->parts, struct part *);
    for (size_t i = 0; i < BUF_COUNT(&report->gaps, struct gap); i++) {
        struct gap gap = BUF_ITEMS(&report->gaps, struct gap)[i];
        struct fact_gap fact = {
            .fact = {.kind = FACT_GAP, .offset = gap.place.offset, .evidence = span_cstr(gap.kind)},
            .reason = span_cstr(gap_reason_name(gap.reason)),
            .kind = span_cstr(gap.kind),
            .message = gap.message,
        };
        scan_emit(scan, parts[gap.part ? gap.part->index : 0], input, &fact.fact);
    }
}

/* Whether there is anything to scan. If not, the report says why. */
static bool admit(struct scan *scan, const struct region *input) {
    struct report *report = scan->report;
    size_t size = input->bytes.len, limit = scan->options->limits.input;
    if (size && size <= limit)
        return true;
    struct site site = {report_add_part(report, NULL, "input"), input, 0};
    if (size)
        report_gap(report, GAP_LIMIT, "size", site,
                   "The input has %zu bytes, which is over the limit of %zu.", size, limit);
    else
        report_gap(report, GAP_DAMAGED, "empty", site, "The input is empty.");
    report->bytes = NO_SPAN;
    return false;
}

static void start_report(struct report *report, struct arena *arena, const struct scan_input *input,
                         const struct scan_options *options) {
    report_start(report, arena, options->mode, input->path);
    report->message_index = input->message_index;
    report->message_offset = input->message_offset;
    report->message_line = input->message_line;
    report->rebuilt = input->rebuilt;
    report->ignore = options->ignore;
    report->ignore_count = options->ignore_count;
}

void scanner_report_failure(struct report *report, struct arena *arena, const struct ruleset *rules,
                            const struct scan_input *input, const struct scan_options *options,
                            struct scan_failure failure) {
    static const struct region nothing = {0};
    start_report(report, arena, input, options);
    bool has_rules = rules && options->mode == MODE_SCAN;
    if (has_rules)
        report->rules_sha256 = ruleset_sha256(rules);
    struct judge *judge = has_rules && failure.reason == GAP_LIMIT ? judge_new(rules) : NULL;
    report_gap(report, failure.reason, failure.kind, (struct site){0}, "%s", failure.message);
    if (judge) {
        report_add_part(report, NULL, "input");
        emit_gaps(&(struct scan){.report = report, .facts = judge_start(judge, report)}, &nothing);
        judge_finish(judge);
        judge_free(judge);
    }
    report_finish(report);
}

const struct report *scanner_run(struct scanner *scanner, const struct scan_input *input,
                                 const struct scan_options *options,
                                 const struct scan_observer *observer) {
    uint64_t start = options->timings ? clock_ns() : 0;
    struct report *report = &scanner->report;
    arena_free(&scanner->arena);
    scanner->arena = arena_in(&scanner->budget, scanner->room, sizeof scanner->room);
    budget_start(&scanner->budget, options->limits, input->bytes.len);
    if (options->mode == MODE_SCAN && !scanner->judge) {
        scanner_report_failure(
            report, &scanner->arena, NULL, input, options,
            (struct scan_failure){GAP_INTERNAL, "rules", "No rules are loaded."});
        return report;
    }
    start_report(report, &scanner->arena, input, options);
    scanner->input = (struct region){.bytes = input->bytes};
    report->bytes = input->bytes;
    report->size = input->bytes.len;

    struct scan scan = {
        .report = report,
        .budget = &scanner->budget,
        .options = options,
        .observer = observer,
        .rules = scanner->rules,
        .input_hash = sha256_start(input->bytes),
        .utf8_locale = scanner->utf8_locale,
        .recipients = buf_on(&scanner->arena),
        .known = table_on(&scanner->arena),
        .salvage_work_left =
            size_add(size_mul(input->bytes.len, SALVAGE_WORK_FACTOR), SALVAGE_WORK_BASE),
    };
    struct observed_sink observed = {.sink.take = take_observed, .observer = observer};
    if (options->mode == MODE_SCAN) {
        report->rules_sha256 = ruleset_sha256(scanner->rules);
        scan.facts = observed.judge = judge_start(scanner->judge, report);
        if (observer && observer->fact) {
            memset(observed.sink.wanted, true, sizeof observed.sink.wanted);
            memset(observed.sink.wanted_checks, 0xff, sizeof observed.sink.wanted_checks);
            scan.facts = &observed.sink;
        }
    }
    if ((!options->across_messages || mailbox_prepare_across(&scan, &scanner->input)) &&
        admit(&scan, &scanner->input)) {
        if (scan.facts && ruleset_allows_by_hash(scanner->rules))
            scan_hash_input(&scan);
        scan_input(&scan, &scanner->input, input_name(input));
        if (scan.facts)
            scan_hash_input(&scan);
    }
    if (scan.facts) {
        emit_gaps(&scan, &scanner->input);
        judge_finish(scanner->judge);
    }
    report_finish(report);
    if (options->timings)
        report->elapsed_ns = clock_ns() - start;
    return report;
}
