/* The last step of a report: order, what is left out, and the verdict. */
#include "reports/line_numbers.h"

/* Enough to say why a scan stopped, and to finish its report. */
enum { CLOSING_MEMORY = 4 << 20 };

void report_note_spent_budget(struct report *report) {
    struct budget *budget = report->arena->budget;
    struct site top = {report->parts.len ? BUF_ITEMS(&report->parts, struct part *)[0] : NULL, NULL,
                       0};
    budget_notice_refusals(budget);
    if (budget->out_of_memory)
        budget->memory_left = size_max(budget->memory_left, CLOSING_MEMORY);
    if (budget->out_of_time)
        report_gap(report, GAP_LIMIT, "time", top, "The scan was stopped after %zu seconds.",
                   budget->limits.seconds);
    if (budget->out_of_memory)
        report_gap(report, GAP_LIMIT, "memory", top, "The scan used up its memory budget.");
    if (budget->allocation_failed)
        report_gap(report, GAP_INTERNAL, "allocation", top, "The system ran out of memory.");
}

static void order_parts(struct report *report) {
    struct part **parts = BUF_ITEMS(&report->parts, struct part *);
    struct part *part = report->parts.len ? parts[0] : NULL;
    for (size_t i = 0; part; i++) {
        parts[i] = part;
        if (part->first_child) {
            part = part->first_child;
            continue;
        }
        while (part && !part->next_sibling)
            part = part->parent;
        part = part ? part->next_sibling : NULL;
    }
}

static bool is_ignored(const struct report *report, span id) {
    for (size_t i = 0; i < report->ignore_count; i++)
        if (id_selected(id, report->ignore[i]))
            return true;
    return false;
}

bool id_selected(span id, span selector) {
    if (span_ends(selector, SPAN("*")))
        return span_istarts(id, span_sub(selector, 0, selector.len - 1));
    if (!selector.len || !span_istarts(id, selector))
        return false;
    unsigned char last = selector.ptr[selector.len - 1], next = span_at(id, selector.len);
    return id.len == selector.len || last == '.' || last == '-' || next == '.';
}

static int compare_deviations(const void *left, const void *right) {
    const struct deviation *a = *(struct deviation *const *)left;
    const struct deviation *b = *(struct deviation *const *)right;
    int order = size_compare(a->place.offset, b->place.offset);
    order = order ? order : size_compare(a->part->index, b->part->index);
    order = order ? order : size_compare(a->place.decoded_offset, b->place.decoded_offset);
    order = order ? order : size_compare(a->check, b->check);
    return order ? order : span_compare(a->message, b->message);
}

static void finish_deviations(struct report *report) {
    struct deviation **all = BUF_ITEMS(&report->deviations, struct deviation *);
    size_t kept = 0;
    report->conforming = report->bytes.ptr != NULL;
    for (size_t i = 0; i < BUF_COUNT(&report->deviations, struct deviation *); i++) {
        if (report->ignore_count) {
            span id = span_cstr(check_info(all[i]->check)->id);
            all[i]->ignored = is_ignored(report, id);
            if (all[i]->ignored) {
                report_omit(report, id, NO_SPAN, all[i]->count);
                continue;
            }
        }
        report->conforming = report->conforming && all[i]->level != LEVEL_ERROR;
        all[kept++] = all[i];
    }
    report->deviations.len = kept * sizeof *all;
    buf_sort(&report->deviations, sizeof *all, compare_deviations);
}

static int compare_findings(const void *left, const void *right) {
    const struct finding *a = left, *b = right;
    int order = size_compare(b->severity, a->severity);
    order = order ? order : size_compare(a->place.offset, b->place.offset);
    order = order ? order : span_compare(a->id, b->id);
    order =
        order ? order : size_compare(a->part ? a->part->index : 0, b->part ? b->part->index : 0);
    return order ? order : span_compare(a->evidence, b->evidence);
}

static void finish_findings(struct report *report) {
    struct finding *all = BUF_ITEMS(&report->findings, struct finding);
    size_t kept = 0;
    for (size_t i = 0; i < BUF_COUNT(&report->findings, struct finding); i++) {
        if (is_ignored(report, all[i].id))
            report_omit(report, all[i].id, NO_SPAN, all[i].count);
        else
            all[kept++] = all[i];
    }
    report->findings.len = kept * sizeof *all;
    buf_sort(&report->findings, sizeof *all, compare_findings);
    report->severity = kept ? all[0].severity : SEVERITY_NONE;
}

static void flag_subject(struct report *report, const struct finding *finding) {
    for (size_t type = 0; type < INDICATOR_TYPES && finding->subject.len; type++) {
        struct indicator *indicator = table_get(&report->indicator_index[type], finding->subject);
        for (; indicator && !indicator->flagged; indicator = indicator->host)
            indicator->flagged = true;
    }
    /* Whoever blocked the hash of no bytes would block every empty file. */
    if (finding->part && finding->part->size && finding->part->digests.has_sha256) {
        struct indicator *hash = report_file_indicator(report, finding->part);
        if (hash)
            hash->flagged = true;
    }
}

struct indicator *report_file_indicator(struct report *report, const struct part *part) {
    struct buf hex = buf_on(report->arena);
    buf_add_hex(&hex, span_of(part->digests.sha256, sizeof part->digests.sha256));
    struct indicator *indicator =
        hex.failed ? NULL
                   : report_indicator(report, INDICATOR_SHA256, buf_span(&hex), part, ROLE_FILE);
    buf_free(&hex);
    return indicator;
}

static void put_flagged_indicators_first(struct report *report) {
    const struct finding *findings = BUF_ITEMS(&report->findings, const struct finding);
    for (size_t i = 0; i < BUF_COUNT(&report->findings, struct finding); i++)
        if (findings[i].severity >= SEVERITY_MEDIUM)
            flag_subject(report, &findings[i]);
    struct indicator **all = BUF_ITEMS(&report->indicators, struct indicator *);
    size_t count = BUF_COUNT(&report->indicators, struct indicator *), flagged = 0, other = 0;
    struct indicator **others = ARENA_ARRAY(report->arena, struct indicator *, count);
    if (!others)
        return;
    for (size_t i = 0; i < count; i++)
        *(all[i]->flagged ? &all[flagged++] : &others[other++]) = all[i];
    for (size_t i = 0; i < other; i++)
        all[flagged + i] = others[i];
}

static void note_unlisted_indicators(struct report *report) {
    for (enum indicator_type type = 0; type < INDICATOR_TYPES; type++)
        if (report->indicator_load[type].unlisted)
            report_omit(report,
                        arena_printf(report->arena, "indicator.%s", indicator_type_name(type)),
                        SPAN("judged, but too many or too long to list"),
                        report->indicator_load[type].unlisted);
}

void report_finish(struct report *report) {
    report_note_spent_budget(report);
    order_parts(report);
    finish_deviations(report);
    finish_findings(report);
    if (report->severity >= SEVERITY_MEDIUM)
        put_flagged_indicators_first(report);
    note_unlisted_indicators(report);
    report_number_lines(report);
    report_note_spent_budget(report);
    report->verdict = report->severity >= SEVERITY_HIGH     ? VERDICT_DANGEROUS
                      : report->severity == SEVERITY_MEDIUM ? VERDICT_SUSPICIOUS
                      : report->gap_reasons                 ? VERDICT_INCOMPLETE
                                                            : VERDICT_CLEAN;
}
