/* The report of a scan as text for a terminal. */
#include "reports/writers/text_layout.h"
#include "reports/writers/writers.h"

enum {
    SEVERITY_WIDTH = 10,
    LABEL_WIDTH = 18,
    VALUE_SHOWN = 160,
    EVIDENCE_SHOWN = 400,
    FINDINGS_LISTED = 50,
    PARTS_LISTED = 40,
    INDICATORS_LISTED = 15,
};

static const char verbose_hint[] = " (--verbose lists all)";

static void add_verdict(struct screen screen, const struct report *report) {
    char word[VERDICT_WIDTH + 1] = {0};
    const char *name = verdict_name(report->verdict);
    for (size_t i = 0; name[i] && i < VERDICT_WIDTH; i++)
        word[i] = (char)(name[i] & ~0x20);
    add_column(screen, standing_style(report_standing(report)), word, VERDICT_WIDTH);
    add_input_name(screen.out, report->path, report->message_index);
    buf_add_byte(screen.out, '\n');
}

static void add_digest(struct screen screen, const char *name, bool present, span digest) {
    if (!present)
        return;
    add_column(screen, STYLE_FAINT, name, VERDICT_WIDTH);
    buf_add_hex(screen.out, digest);
    buf_add_byte(screen.out, '\n');
}

static void add_identity(struct screen screen, const struct report *report) {
    const struct digests *digests = &report->digests;
    add_spaces(screen.out, VERDICT_WIDTH);
    add_input_description(screen.out, report);
    buf_add_byte(screen.out, '\n');
    add_digest(screen, "  SHA-256", digests->has_sha256,
               span_of(digests->sha256, sizeof digests->sha256));
    add_digest(screen, "  SHA-1", digests->has_sha1, span_of(digests->sha1, sizeof digests->sha1));
    add_digest(screen, "  MD5", digests->has_md5, span_of(digests->md5, sizeof digests->md5));
}

static void start_detail(struct screen screen, const char *label) {
    add_spaces(screen.out, 2 + SEVERITY_WIDTH);
    add_column(screen, STYLE_FAINT, label, SEVERITY_WIDTH);
}

static void add_evidence(struct screen screen, const struct finding *finding) {
    start_detail(screen, "Evidence");
    /* Without colour, nothing would tell the evidence from what surrounds it. */
    if (screen.colour)
        add_defanged(screen.out, finding->before, VALUE_SHOWN);
    set_style(screen, STYLE_MARKED);
    add_defanged(screen.out, finding->evidence, EVIDENCE_SHOWN);
    set_style(screen, STYLE_PLAIN);
    if (screen.colour)
        add_defanged(screen.out, finding->after, VALUE_SHOWN);
    buf_add_byte(screen.out, '\n');
}

static void add_finding(struct screen screen, const struct finding *finding) {
    struct buf *out = screen.out;
    add_spaces(out, 2);
    add_column(screen, severity_style(finding->severity), severity_name(finding->severity),
               SEVERITY_WIDTH);
    set_style(screen, STYLE_BOLD);
    add_visible(out, finding->id, WHOLE);
    set_style(screen, STYLE_PLAIN);
    add_string(out, "  (");
    add_finding_place(out, finding);
    add_string(out, ")\n");
    add_spaces(out, 2 + SEVERITY_WIDTH);
    add_defanged(out, finding->message, WHOLE);
    buf_add_byte(out, '\n');
    if (finding->evidence.len)
        add_evidence(screen, finding);

    size_t line = out->len;
    start_detail(screen, "Steps");
    size_t steps = out->len;
    add_finding_steps(out, finding);
    if (out->len == steps)
        out->len = line;
    else
        buf_add_byte(out, '\n');

    if (finding->advice.len && finding->severity >= SEVERITY_MEDIUM) {
        start_detail(screen, "Advice");
        add_visible(out, span_trim(finding->advice), WHOLE);
        buf_add_byte(out, '\n');
    }
}

static void add_findings(struct screen screen, const struct report *report, bool verbose) {
    size_t count = BUF_COUNT(&report->findings, struct finding);
    size_t listed = verbose ? count : size_min(count, FINDINGS_LISTED);
    if (count)
        add_heading(screen, "Findings");
    for (size_t i = 0; i < listed; i++)
        add_finding(screen, &BUF_ITEMS(&report->findings, const struct finding)[i]);
    add_rest(screen, count - listed, verbose_hint);
}

static void add_gaps(struct screen screen, const struct report *report) {
    if (report->gaps.len && report->parts.len)
        add_heading(screen, "Not read");
    FOR_EACH(const struct gap, gap, &report->gaps) {
        add_spaces(screen.out, 2);
        add_column(screen, STYLE_MAGENTA, gap_reason_name(gap->reason), SEVERITY_WIDTH + 1);
        add_defanged(screen.out, gap->message, WHOLE);
        if (gap->part) {
            add_string(screen.out, "  (part ");
            add_visible(screen.out, gap->part->path, WHOLE);
            buf_add_byte(screen.out, ')');
        }
        buf_add_byte(screen.out, '\n');
    }
}

static void add_structure(struct screen screen, const struct report *report) {
    struct buf *out = screen.out;
    if (!report->chromium.known && !report->deviations.len)
        return;
    add_heading(screen, "Structure");
    if (report->chromium.known) {
        add_spaces(out, 2);
        add_chromium_view(out, report);
        buf_add_byte(out, '\n');
    }
    add_string(out, report->conforming ? "  Conforming: " : "  Not conforming: ");
    add_level_counts(out, count_levels(report));
    add_string(out, report->deviations.len ? " (mhtscan validate lists them).\n" : ".\n");
}

static void add_provenance(struct screen screen, const struct report *report) {
    struct provenance_row rows[PROVENANCE_ROWS];
    size_t count = provenance_rows(report, rows);
    if (count)
        add_heading(screen, "Provenance");
    for (size_t i = 0; i < count; i++) {
        add_spaces(screen.out, 2);
        add_column(screen, STYLE_FAINT, rows[i].label, LABEL_WIDTH);
        add_defanged(screen.out, rows[i].value, VALUE_SHOWN);
        buf_add_byte(screen.out, '\n');
    }
}

/* The limit on depth bounds this recursion. */
static void add_branches(struct buf *out, const struct part *part, bool innermost) {
    if (!part->parent)
        return;
    add_branches(out, part->parent, false);
    if (innermost)
        add_string(out, part->next_sibling ? "├─ " : "└─ ");
    else
        add_string(out, part->next_sibling ? "│  " : "   ");
}

static void add_part(struct screen screen, const struct report *report, const struct part *part) {
    struct buf *out = screen.out;
    add_spaces(out, 2);
    add_branches(out, part, true);
    add_visible(out, part->path, WHOLE);
    add_spaces(out, 2);
    add_visible(out, part_type(part), VALUE_SHOWN);
    if (part_type_differs(part)) {
        add_string(out, ", detected as ");
        add_visible(out, part->detected_type, VALUE_SHOWN);
    }
    if (!part->composite) {
        add_spaces(out, 2);
        add_size(out, part->size);
    }
    size_t before_remarks = out->len;
    add_string(out, "  [");
    add_part_remarks(out, report, part);
    if (out->len == before_remarks + 3)
        out->len = before_remarks;
    else
        buf_add_byte(out, ']');
    if (part_label(part).len) {
        add_spaces(out, 2);
        set_style(screen, STYLE_FAINT);
        add_defanged(out, part_label(part), VALUE_SHOWN / 2);
        set_style(screen, STYLE_PLAIN);
    }
    buf_add_byte(out, '\n');
}

static void add_parts(struct screen screen, const struct report *report, bool verbose) {
    size_t count = BUF_COUNT(&report->parts, struct part *), listed = 0;
    add_heading(screen, "Parts");
    FOR_EACH(struct part *const, part, &report->parts) {
        if (verbose || listed < PARTS_LISTED ||
            part_severity(report, *part, FINDINGS_LISTED) >= SEVERITY_MEDIUM) {
            add_part(screen, report, *part);
            listed++;
        }
    }
    add_rest(screen, count - listed, verbose_hint);
}

static void add_indicators(struct screen screen, const struct report *report, bool verbose) {
    struct buf *out = screen.out;
    size_t count = BUF_COUNT(&report->indicators, struct indicator *), listed = 0;
    if (count)
        add_heading(screen, "Indicators");
    FOR_EACH(struct indicator *const, entry, &report->indicators) {
        const struct indicator *indicator = *entry;
        if (!verbose && listed >= (indicator->flagged ? FINDINGS_LISTED : INDICATORS_LISTED))
            break;
        listed++;
        add_styled(screen, STYLE_RED, indicator->flagged ? "! " : "  ");
        add_column(screen, STYLE_FAINT, indicator_type_name(indicator->type), 8);
        add_indicator_value(out, indicator, verbose ? WHOLE : VALUE_SHOWN);
        set_style(screen, STYLE_FAINT);
        add_string(out, "  (");
        add_indicator_use(out, indicator);
        buf_add_byte(out, ')');
        set_style(screen, STYLE_PLAIN);
        buf_add_byte(out, '\n');
    }
    add_rest(screen, count - listed, verbose_hint);
}

static void add_omissions(struct screen screen, const struct report *report) {
    if (report->omissions.len)
        add_heading(screen, "Left out");
    FOR_EACH(const struct omission, omission, &report->omissions) {
        add_spaces(screen.out, 2);
        add_omission(screen.out, omission);
        buf_add_byte(screen.out, '\n');
    }
}

void text_report(struct buf *out, const struct report *report,
                 const struct render_options *options) {
    struct screen screen = {out, options->colour};
    add_verdict(screen, report);
    if (is_brief(report, options) && report->verdict == VERDICT_CLEAN &&
        !report_fails(report, options))
        return;
    if (!report->parts.len) {
        add_gaps(screen, report);
        return;
    }
    add_identity(screen, report);
    add_findings(screen, report, options->verbose);
    add_gaps(screen, report);
    add_structure(screen, report);
    add_provenance(screen, report);
    add_parts(screen, report, options->verbose);
    add_indicators(screen, report, options->verbose);
    add_omissions(screen, report);
    if (is_brief(report, options) || options->verbose)
        buf_add_byte(out, '\n');
}
