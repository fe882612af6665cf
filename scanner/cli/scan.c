/* The commands that print a report for each input: scan and validate. */
#include "reports/envelope.h"
#include "rules/engine/catalogue.h"
#include "scanner/cli/batch.h"
#include "scanner/cli/console.h"
#include "scanner/worker/write_fully.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

struct printer {
    struct envelope envelope;
    struct buf scratch;
    int spool; /* where pieces wait for the opening, or -1 */
    int spool_error;
};

static void complain_about_spool(int error) {
    complain("cannot use a temporary file (see TMPDIR): %s", strerror(error));
}

static int open_spool(struct arena *arena) {
    const char *folder = getenv("TMPDIR");
    struct buf name = buf_on(arena);
    buf_printf(&name, "%s/mhtscan-XXXXXX%c", folder && *folder ? folder : "/tmp", '\0');
    int spool = name.failed ? -1 : mkostemp((char *)name.ptr, O_CLOEXEC);
    if (spool < 0)
        complain_about_spool(errno);
    else
        unlink((char *)name.ptr);
    return spool;
}

static void print(struct printer *printer, span bytes) {
    if (printer->spool < 0)
        output_write(bytes);
    else if (!printer->spool_error && !write_fully(printer->spool, bytes))
        printer->spool_error = errno;
}

static void print_piece(void *context, const struct summary_input *outcome, span report) {
    struct printer *printer = context;
    printer->scratch.len = 0;
    span piece = envelope_piece(&printer->scratch, &printer->envelope, outcome, report);
    print(printer, buf_span(&printer->scratch));
    print(printer, piece);
}

static void print_end(struct printer *printer,
                      void (*add_end)(struct buf *out, const struct envelope *envelope)) {
    printer->scratch.len = 0;
    add_end(&printer->scratch, &printer->envelope);
    output_write(buf_span(&printer->scratch));
}

static void print_spool(struct printer *printer) {
    struct reader reader = {.window = buf_on(printer->scratch.arena)};
    lseek(printer->spool, 0, SEEK_SET);
    reader_start(&reader, printer->spool, false);
    while (reader_fill(&reader) && output_write(reader_pending(&reader)))
        reader_take(&reader, reader_pending(&reader).len);
    printer->spool_error = reader.error;
    buf_free(&reader.window);
}

static void describe_rules(struct envelope *envelope, struct arena *arena,
                           const struct ruleset *rules) {
    size_t count = ruleset_count(rules);
    struct rule_description *described = ARENA_ARRAY(arena, struct rule_description, count);
    for (size_t i = 0; described && i < count; i++) {
        const struct rule_info *rule = ruleset_rule(rules, i);
        described[i] = (struct rule_description){rule->id,       rule->summary,  rule->description,
                                                 rule->advice,   rule->severity, rule->refs,
                                                 rule->ref_count};
    }
    envelope->rules = described;
    envelope->rule_count = described ? count : 0;
}

static void print_summary(const struct invocation *call, const struct summary *summary) {
    int descriptor = call->render.format == FORMAT_TEXT ? STDOUT_FILENO : STDERR_FILENO;
    bool batch = summary->inputs > 1;
    if (!call->summary && !(batch && isatty(STDERR_FILENO)))
        return;
    if (!call->summary && !isatty(descriptor))
        descriptor = STDERR_FILENO;
    struct buf text = buf_on(call->arena);
    render_summary(&text, summary, wants_colour(call->colour, descriptor));
    if (descriptor == STDOUT_FILENO)
        output_write(buf_span(&text));
    else if (output_flush())
        write_fully(descriptor, buf_span(&text));
}

/* False if the output is not whole. */
static bool print_reports(const struct invocation *call, const struct ruleset *rules,
                          struct summary *summary) {
    struct render_options render = call->render;
    render.brief = !render.verbose && paths_are_many(call);
    struct printer printer = {.envelope = {.options = &render, .summary = summary},
                              .scratch = buf_on(call->arena),
                              .spool = -1};
    if (rules && render.format == FORMAT_SARIF)
        describe_rules(&printer.envelope, call->arena, rules);
    if (!envelope_opens_last(&printer.envelope))
        print_end(&printer, envelope_open);
    else if ((printer.spool = open_spool(call->arena)) < 0)
        return false;

    struct batch_client client = {.context = &printer,
                                  .rules = rules,
                                  .render = &render,
                                  .explains_faults = render.format == FORMAT_TEXT,
                                  .shows_progress = true,
                                  .take = print_piece};
    bool ran = batch_run(call, &client, summary);
    if (printer.spool >= 0) {
        if (!printer.spool_error) {
            print_end(&printer, envelope_open);
            print_spool(&printer);
        }
        close(printer.spool);
    }
    if (printer.spool_error)
        complain_about_spool(printer.spool_error);
    else
        print_end(&printer, envelope_close);
    if (printer.scratch.failed)
        complain("out of memory: the output is incomplete");
    return ran && !printer.spool_error && !printer.scratch.failed;
}

static int report_on_inputs(const struct invocation *call, const struct ruleset *rules) {
    struct invocation resolved = with_ignores_resolved(call, rules);
    struct summary summary;
    summary_start(&summary, call->arena, call->scan.mode);
    if (!print_reports(&resolved, rules, &summary))
        return STATUS_TROUBLE;
    print_summary(call, &summary);
    if (summary.failing && !call->exit_zero)
        return STATUS_FAILED;
    return summary.incomplete ? STATUS_TROUBLE : STATUS_PASSED;
}

int command_validate(const struct invocation *call) {
    return has_inputs(call) ? report_on_inputs(call, NULL) : STATUS_TROUBLE;
}

int command_scan(const struct invocation *call) {
    struct invocation documented = *call;
    documented.sources.documented = call->render.format == FORMAT_SARIF;
    struct ruleset *rules = has_inputs(call) ? load_rules(&documented) : NULL;
    if (!rules)
        return STATUS_TROUBLE;
    int status = report_on_inputs(call, rules);
    ruleset_free(rules);
    return status;
}
