/* What more than one format says about a report, in plain text. */
#include "reports/writers/display.h"
#include "reports/writers/writers.h"

enum { NAME_MAX_SHOWN = 200, PARTS_PER_INDICATOR = 3 };

span report_error(const struct report *report) {
    FOR_EACH(const struct gap, gap, &report->gaps)
        if (!report->findings.len || !report->bytes.len || gap->reason == GAP_UNREADABLE ||
            gap->reason == GAP_INTERNAL)
            return gap->message.ptr ? gap->message : span_cstr(gap->kind);
    return report->gap_reasons && !report->gaps.len ? SPAN("Memory ran out.") : NO_SPAN;
}

bool is_brief(const struct report *report, const struct render_options *options) {
    return options->brief || (report->message_index && !options->verbose);
}

span deviation_message(const struct deviation *deviation) {
    return deviation->message.len ? deviation->message
                                  : span_cstr(check_info(deviation->check)->summary);
}

struct level_counts count_levels(const struct report *report) {
    struct level_counts counts = {0};
    FOR_EACH(struct deviation *const, deviation, &report->deviations)
        counts.of[(*deviation)->level] += (*deviation)->count;
    return counts;
}

bool repeats_admit(struct repeats *repeats, const struct deviation *deviation,
                   const struct render_options *options) {
    enum { REPEATS_LISTED = 5 };
    bool admitted = options->verbose || repeats->listed[deviation->check] < REPEATS_LISTED;
    if (admitted)
        repeats->listed[deviation->check]++;
    else
        repeats->unlisted[deviation->check] += deviation->count;
    return admitted;
}

enum standing report_standing(const struct report *report) {
    struct summary_input input = {.verdict = report->verdict,
                                  .gap_reasons = report->gap_reasons,
                                  .conforming = report->conforming,
                                  .id_count = BUF_COUNT(&report->deviations, struct deviation *)};
    return input_standing(report->mode, &input);
}

span part_type(const struct part *part) {
    return part->declared_type.len ? part->declared_type : part->detected_type;
}

/* So that text/xml and application/xml, or image/png and image/x-png, count as one. */
static span plain_subtype(span type) {
    span_cut(&type, '/');
    return span_from(type, span_istarts(type, SPAN("x-")) ? 2 : 0);
}

/* Whether the detected type says no more than the declared one. */
static bool is_vaguer(span detected, span declared) {
    if (span_eq(detected, SPAN("text/plain")))
        return !span_istarts(declared, SPAN("image/"));
    if (span_eq(detected, SPAN("application/xml")))
        return span_iends(declared, SPAN("+xml"));
    if (span_eq(detected, SPAN("application/x-ooxml")))
        return span_istarts(declared, SPAN("application/vnd."));
    return span_eq(detected, SPAN("application/octet-stream"));
}

bool part_type_differs(const struct part *part) {
    span declared = part->declared_type, detected = part->detected_type;
    return !part->composite && declared.len && detected.len && !is_vaguer(detected, declared) &&
           !span_ieq(plain_subtype(declared), plain_subtype(detected));
}

bool is_image_or_font(span type) {
    return span_istarts(type, SPAN("image/")) || span_icontains(type, SPAN("font"));
}

span part_label(const struct part *part) {
    if (part->filename.len)
        return part->filename;
    return part->location.len ? part->location : part->content_id;
}

enum severity part_severity(const struct report *report, const struct part *part, size_t among) {
    size_t count = size_min(BUF_COUNT(&report->findings, struct finding), among);
    const struct finding *findings = BUF_ITEMS(&report->findings, const struct finding);
    for (size_t i = 0; i < count; i++)
        if (findings[i].part == part)
            return findings[i].severity;
    return SEVERITY_NONE;
}

/* Adds ", " unless nothing was added since `start`. */
static void add_comma(struct buf *out, size_t start) {
    if (out->len > start)
        add_string(out, ", ");
}

void add_input_name(struct buf *out, span path, size_t message_index) {
    add_visible(out, path, WHOLE);
    if (message_index)
        buf_printf(out, "#%zu", message_index);
}

void add_input_description(struct buf *out, const struct report *report) {
    static const char *const kinds[][2] = {
        {"mhtml", "MHTML archive"}, {"mail", "Mail"}, {"mime", "MIME message"}};
    const char *kind = "File";
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (span_eq(span_cstr(report->kind), span_cstr(kinds[i][0])))
            kind = kinds[i][1];
    buf_printf(out, "%s, ", kind);
    add_size(out, report->size);
    if (report->profile != PROFILE_AUTO)
        buf_printf(out, ", %s profile", profile_name(report->profile));
    if (report->provenance.writer.len) {
        add_string(out, ", written by ");
        add_defanged(out, report->provenance.writer, NAME_MAX_SHOWN);
    }
    if (report->elapsed_ns)
        buf_printf(out, ", read in %zu µs", (size_t)(report->elapsed_ns / 1000));
}

void add_finding_place(struct buf *out, const struct finding *finding) {
    if (finding->part) {
        add_string(out, "part ");
        add_visible(out, finding->part->path, WHOLE);
        add_string(out, ", ");
    }
    buf_printf(out, "line %zu, offset %zu", finding->line, finding->place.offset);
    if (finding->count > 1) {
        add_string(out, ", ");
        add_count(out, finding->count, "time");
    }
    if (finding->reading != READING_RFC)
        buf_printf(out, ", %s reading", reading_name(finding->reading));
    if (finding->view.len) {
        add_string(out, ", read as ");
        add_visible(out, finding->view, NAME_MAX_SHOWN);
    }
    if (finding->ie_only)
        add_string(out, ", only in Internet Explorer and Office");
}

void add_deviation_background(struct buf *out, const struct report *report,
                              const struct deviation *deviation) {
    add_string(out, check_info(deviation->check)->source);
    if (deviation->part) {
        add_string(out, "; part ");
        add_visible(out, deviation->part->path, WHOLE);
    }
    if (deviation->place.decoded_offset != NO_OFFSET)
        buf_printf(out, "; decoded offset %zu", deviation->place.decoded_offset);
    if (deviation->count > 1) {
        add_string(out, "; ");
        add_count(out, deviation->count, "time");
    }
    if (deviation->usual) {
        add_string(out, "; usual for ");
        add_visible(out, report->provenance.writer, WHOLE);
    }
}

static bool is_unwrapped(const struct part *part) {
    return part->parent && part->origin && strcmp(part->origin, "mime") != 0;
}

static void add_step(struct buf *out, size_t start, span step) {
    if (step.len && out->len > start)
        add_string(out, " > ");
    add_visible(out, step, NAME_MAX_SHOWN);
}

/* The limit on depth bounds this recursion. */
static void add_part_steps(struct buf *out, size_t start, const struct part *part) {
    if (!part)
        return;
    add_part_steps(out, start, part->parent);
    add_step(out, start, part->steps);
    if (is_unwrapped(part) && !part->steps.len)
        add_step(out, start, span_cstr(part->origin));
}

void add_finding_steps(struct buf *out, const struct finding *finding) {
    size_t start = out->len;
    add_part_steps(out, start, finding->part);
    add_step(out, start, finding->steps);
}

static void add_remark(struct buf *out, size_t start, bool applies, const char *remark) {
    if (applies) {
        add_comma(out, start);
        add_string(out, remark);
    }
}

void add_part_remarks(struct buf *out, const struct report *report, const struct part *part) {
    size_t start = out->len;
    add_remark(out, start, part->root, "root");
    add_remark(out, start, part->hidden, "hidden");
    add_remark(out, start, is_unwrapped(part), part->origin);
    if (part->reading != READING_RFC) {
        add_remark(out, start, true, reading_name(part->reading));
        add_string(out, " reading");
    }
    /* Nobody expects it of pictures and fonts, and a page has dozens. */
    add_remark(out, start,
               report->mode == MODE_SCAN && !part->composite && !part->analysed &&
                   !is_image_or_font(part->detected_type),
               "not analysed");
}

void add_chromium_view(struct buf *out, const struct report *report) {
    const struct chromium_view *view = &report->chromium;
    if (!view->opens) {
        add_string(out, "Chromium does not open this file");
    } else if (view->shows) {
        add_string(out, "Chromium opens this file and shows part ");
        add_visible(out, view->shows->path, WHOLE);
    } else {
        add_string(out, "Chromium opens this file");
    }
    if (view->cause.len) {
        add_string(out, ": ");
        add_visible(out, view->cause, WHOLE);
    }
    if (!span_ends(view->cause, SPAN(".")))
        buf_add_byte(out, '.');
}

void add_level_counts(struct buf *out, struct level_counts counts) {
    size_t start = out->len;
    for (int level = LEVEL_ERROR; level >= LEVEL_NOTE; level--) {
        if (counts.of[level]) {
            add_comma(out, start);
            add_count(out, counts.of[level], level_name((enum level)level));
        }
    }
    if (out->len == start)
        add_string(out, "no deviations");
}

void add_indicator_value(struct buf *out, const struct indicator *indicator, size_t max) {
    if (indicator->type == INDICATOR_URL)
        add_defanged(out, indicator->value, max);
    else
        add_defanged_name(out, indicator->value, max);
}

void add_indicator_use(struct buf *out, const struct indicator *indicator) {
    size_t start = out->len;
    for (enum indicator_role role = 0; role < INDICATOR_ROLES; role++)
        add_remark(out, start, indicator->roles & 1U << role, indicator_role_name(role));
    size_t count = 0;
    for (const struct part_link *link = &indicator->parts; link && link->part; link = link->next) {
        add_string(out, count ? ", " : " in ");
        if (count++ == PARTS_PER_INDICATOR) {
            add_string(out, "…");
            break;
        }
        add_visible(out, link->part->path, WHOLE);
    }
}

void add_omission(struct buf *out, const struct omission *omission) {
    add_visible(out, omission->id, WHOLE);
    add_string(out, ", ");
    add_count(out, omission->count, "time");
    if (omission->reason.len) {
        add_string(out, ": ");
        add_visible(out, omission->reason, WHOLE);
    }
}

void add_input_reasons(struct buf *out, const struct summary_input *input) {
    size_t start = out->len;
    size_t shown = size_min(input->id_count, SUMMARY_IDS_PER_INPUT);
    for (enum gap_reason reason = 0; reason < GAP_REASONS; reason++)
        add_remark(out, start, input->gap_reasons & 1U << reason, gap_reason_name(reason));
    if (*input->gap_kind)
        buf_printf(out, " (%s)", input->gap_kind);
    for (size_t i = 0; i < shown; i++) {
        add_comma(out, start);
        add_visible(out, input->ids[i]->id, WHOLE);
    }
    if (input->id_count > shown)
        buf_printf(out, " and %zu more", input->id_count - shown);
}

size_t provenance_rows(const struct report *report, struct provenance_row rows[PROVENANCE_ROWS]) {
    const struct provenance *provenance = &report->provenance;
    const struct provenance_row all[PROVENANCE_ROWS] = {
        {"Subject", provenance->subject},
        {"Sender", provenance->sender},
        {"Origin", provenance->origin},
        {"Date", provenance->date},
        {"Message-ID", provenance->message_id},
        {"Claimed writer", provenance->claimed_writer},
        {"Writer by habits", provenance->habitual_writer},
    };
    size_t count = 0;
    for (size_t i = 0; i < PROVENANCE_ROWS; i++)
        if (all[i].value.len)
            rows[count++] = all[i];
    return count;
}
