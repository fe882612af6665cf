/* Encodes and decodes jobs and answers. */
#include "scanner/worker/wire.h"

enum { MAX_NAME = 200, MAX_EVIDENCE = 256 };

/* It is followed by the gap kinds, the evidence, and each finding's severity and id. It holds
 * only bytes and words, for which any value is safe to read. */
struct summary {
    unsigned char verdict, severity, conforming, fails, abandoned, has_sha256;
    unsigned char sha256[32];
    unsigned gap_reasons;
    unsigned finding_count;
};

struct reader {
    span rest;
    bool failed;
};

static span take(struct reader *reader, size_t size) {
    span taken = span_sub(reader->rest, 0, size);
    reader->failed |= taken.len != size;
    reader->rest = span_from(reader->rest, size);
    return taken;
}

static void take_into(struct reader *reader, void *target, size_t size) {
    span taken = take(reader, size);
    if (!reader->failed)
        memcpy(target, taken.ptr, size);
}

static void add_string(struct buf *out, span text) {
    size_t size = text.ptr ? text.len : NO_OFFSET;
    buf_add(out, span_of(&size, sizeof size));
    if (text.ptr)
        buf_add(out, text);
}

static span take_string(struct reader *reader) {
    size_t size = NO_OFFSET;
    take_into(reader, &size, sizeof size);
    return size == NO_OFFSET ? NO_SPAN : take(reader, size);
}

static void overwrite(struct buf *out, size_t offset, const void *bytes, size_t size) {
    if (!out->failed)
        memcpy(out->ptr + offset, bytes, size);
}

size_t wire_job_length(const struct job *job) {
    return job->input.bytes.ptr ? job->input.bytes.len : job->length;
}

void wire_add_job(struct buf *out, const struct job *job) {
    const struct scan_options *options = job->options;
    struct wire_job header = {
        .options = *options,
        .renders = job->render != NULL,
        .wants_parts = job->part != NULL,
        .wants_facts = job->fact != NULL,
        .has_descriptor = !job->input.bytes.ptr,
        .rebuilt = job->input.rebuilt,
        .message_index = job->input.message_index,
        .message_offset = job->input.message_offset,
        .message_line = job->input.message_line,
        .offset = job->offset,
        .length = wire_job_length(job),
    };
    if (job->render)
        header.render = *job->render;
    size_t start = out->len;
    buf_push(out, sizeof header);
    add_string(out, job->input.path);
    add_string(out, options->base_url);
    for (size_t i = 0; i < options->password_count; i++)
        add_string(out, options->passwords[i]);
    for (size_t i = 0; i < options->ignore_count; i++)
        add_string(out, options->ignore[i]);
    header.strings_size = out->len - start - sizeof header;
    overwrite(out, start, &header, sizeof header);
}

bool wire_read_strings(struct wire_job *header, span strings, struct buf *lists,
                       struct scan_input *input) {
    struct scan_options *options = &header->options;
    struct reader reader = {.rest = strings};
    input->path = take_string(&reader);
    options->base_url = take_string(&reader);
    lists->len = 0;
    while (reader.rest.len) {
        span item = take_string(&reader);
        buf_add(lists, span_of(&item, sizeof item));
    }
    options->passwords = BUF_ITEMS(lists, span);
    options->ignore = lists->len ? options->passwords + options->password_count : NULL;
    return !lists->failed;
}

static bool is_name_byte(unsigned char c) {
    return ascii_is_alnum(c) || c == '.' || c == '-' || c == '_';
}

static void add_name(struct buf *out, span name) {
    name.len = size_min(name.len, MAX_NAME);
    buf_add_byte(out, (unsigned char)name.len);
    for (size_t i = 0; i < name.len; i++)
        buf_add_byte(out, is_name_byte(name.ptr[i]) ? name.ptr[i] : '-');
}

static span take_name(struct reader *reader) {
    span name = take(reader, span_at(take(reader, 1), 0));
    reader->failed |= name.len > MAX_NAME;
    for (size_t i = 0; i < name.len; i++)
        reader->failed |= !is_name_byte(name.ptr[i]);
    return name;
}

static span first_gap_kind(const struct report *report, enum gap_reason reason) {
    const struct gap *gaps = BUF_ITEMS(&report->gaps, struct gap);
    for (size_t i = 0; i < BUF_COUNT(&report->gaps, struct gap); i++)
        if (gaps[i].reason == reason)
            return span_cstr(gaps[i].kind);
    return SPAN("");
}

static unsigned add_findings(struct buf *out, const struct report *report) {
    const struct finding *findings = BUF_ITEMS(&report->findings, struct finding);
    size_t total = BUF_COUNT(&report->findings, struct finding);
    add_string(out, total ? utf8_prefix(findings[0].evidence, MAX_EVIDENCE) : NO_SPAN);
    span seen[WIRE_MAX_FINDINGS];
    unsigned count = 0;
    for (size_t i = 0; i < total && count < WIRE_MAX_FINDINGS; i++) {
        if (span_in(findings[i].id, seen, count))
            continue;
        seen[count++] = findings[i].id;
        buf_add_byte(out, (unsigned char)findings[i].severity);
        add_name(out, findings[i].id);
    }
    return count;
}

static unsigned add_deviations(struct buf *out, const struct report *report) {
    struct deviation **deviations = BUF_ITEMS(&report->deviations, struct deviation *);
    bool seen[CHECK_COUNT + 1] = {false};
    unsigned count = 0;
    add_string(out, NO_SPAN);
    for (int level = LEVEL_ERROR; level >= LEVEL_NOTE; level--) {
        for (size_t i = 0; i < BUF_COUNT(&report->deviations, struct deviation *); i++) {
            enum check check = deviations[i]->check;
            if (seen[check] || (int)deviations[i]->level != level)
                continue;
            seen[check] = true;
            count++;
            buf_add_byte(out, (unsigned char)level_weight(deviations[i]->level));
            add_name(out, span_cstr(check_info(check)->id));
        }
    }
    return count;
}

size_t wire_begin_answer(struct buf *out) {
    size_t start = out->len;
    buf_push(out, sizeof(struct wire_frame));
    return start;
}

void wire_end_answer(struct buf *out, size_t start, const struct report *report,
                     const struct render_options *render, bool abandoned) {
    struct summary summary = {
        .verdict = (unsigned char)report->verdict,
        .severity = (unsigned char)report->severity,
        .conforming = report->conforming,
        .fails = render && report_fails(report, render),
        .abandoned = abandoned,
        .has_sha256 = report->digests.has_sha256,
        .gap_reasons = report->gap_reasons,
    };
    memcpy(summary.sha256, report->digests.sha256, sizeof summary.sha256);
    size_t middle = out->len;
    buf_push(out, sizeof summary);
    for (enum gap_reason reason = 0; reason < GAP_REASONS; reason++)
        add_name(out, first_gap_kind(report, reason));
    summary.finding_count =
        report->mode == MODE_SCAN ? add_findings(out, report) : add_deviations(out, report);
    overwrite(out, middle, &summary, sizeof summary);
    struct wire_frame frame = {FRAME_ANSWER, middle - start - sizeof frame, out->len - middle};
    overwrite(out, start, &frame, sizeof frame);
}

void wire_add_failure(struct buf *out, const struct job *job, struct scan_failure failure) {
    struct arena arena = arena_on(out->arena->budget);
    struct report report;
    scanner_report_failure(&report, &arena, job->rules, &job->input, job->options, failure);
    size_t start = wire_begin_answer(out);
    if (job->render)
        render_report(out, &report, job->render);
    wire_end_answer(out, start, &report, job->render, true);
    arena_free(&arena);
}

bool wire_deliver_answer(struct job *job, span output, span summary_bytes) {
    struct reader reader = {.rest = summary_bytes};
    struct summary summary = {0};
    take_into(&reader, &summary, sizeof summary);
    if (summary.verdict > VERDICT_DANGEROUS || summary.severity > SEVERITY_CRITICAL ||
        summary.gap_reasons >> GAP_REASONS || summary.finding_count > WIRE_MAX_FINDINGS)
        return false;
    struct job_finding findings[WIRE_MAX_FINDINGS];
    struct job_result result = {
        .output = output,
        .verdict = summary.verdict,
        .severity = summary.severity,
        .gap_reasons = summary.gap_reasons,
        .conforming = summary.conforming,
        .fails = summary.fails,
        .abandoned = summary.abandoned,
        .findings = findings,
        .finding_count = summary.finding_count,
        .sha256 = span_of(summary.sha256, summary.has_sha256 ? sizeof summary.sha256 : 0),
    };
    for (enum gap_reason reason = 0; reason < GAP_REASONS; reason++)
        result.gap_kinds[reason] = take_name(&reader);
    result.evidence = take_string(&reader);
    for (size_t i = 0; i < result.finding_count; i++) {
        findings[i].severity = span_at(take(&reader, 1), 0);
        findings[i].id = take_name(&reader);
        reader.failed |= findings[i].severity > SEVERITY_CRITICAL;
    }
    if (reader.failed || reader.rest.len || result.evidence.len > MAX_EVIDENCE)
        return false;
    job->done(job, &result);
    return true;
}

void job_fail(struct job *job, enum gap_reason reason, const char *kind, const char *message) {
    struct budget budget;
    budget_start_unlimited(&budget);
    struct arena arena = arena_on(&budget);
    struct buf out = buf_on(&arena);
    wire_add_failure(&out, job, (struct scan_failure){reason, kind, message});
    struct reader reader = {.rest = buf_span(&out), .failed = out.failed};
    struct wire_frame frame = {0};
    take_into(&reader, &frame, sizeof frame);
    span output = take(&reader, frame.first_size);
    if (reader.failed || !wire_deliver_answer(job, output, reader.rest))
        job->done(job, &(struct job_result){.verdict = VERDICT_INCOMPLETE,
                                            .gap_reasons = 1U << reason,
                                            .abandoned = true});
    arena_free(&arena);
}
