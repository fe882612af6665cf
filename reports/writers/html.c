/* One self-contained page. It holds no script, loads nothing and links only within itself, and its
 * policy forbids the rest. All that comes from an input goes through ESCAPED. */
#include "reports/writers/html.h"

#include "reports/writers/display.h"

enum {
    VALUE_SHOWN = 300,
    EVIDENCE_SHOWN = 600,
    EVIDENCE_LINES = 8,
    CONTEXT_LINES = 2,
    FINDINGS_LISTED = 100,
    PARTS_LISTED = 300,
    DEVIATIONS_LISTED = 100,
    INDICATORS_OPEN = 12,
    INDICATORS_LISTED = 300,
};

void html_badge(struct buf *out, const char *style, const char *text) {
    buf_printf(out, "<span class=\"badge %s\">%s</span>", style, text);
}

void html_rest(struct buf *out, size_t rest) {
    if (!rest)
        return;
    add_string(out, "<p class=\"quiet\">");
    add_number(out, rest);
    add_string(out, " more not shown; the JSON report has them all.</p>\n");
}

static size_t listed(size_t count, size_t usual, const struct render_options *options) {
    return options->verbose ? count : size_min(count, usual);
}

static void open_section(struct buf *out, const char *heading, size_t count) {
    buf_printf(out, "<section><h2>%s", heading);
    if (count) {
        add_string(out, " <small>");
        add_number(out, count);
        add_string(out, "</small>");
    }
    add_string(out, "</h2>\n");
}

static void add_digest(struct buf *out, const char *name, bool present, span digest) {
    if (!present)
        return;
    buf_printf(out, "<p class=\"digest\">%s <code>", name);
    buf_add_hex(out, digest);
    add_string(out, "</code></p>");
}

static void add_banner(struct buf *out, const struct report *report) {
    const struct digests *digests = &report->digests;
    enum standing standing = report_standing(report);
    buf_printf(out, "<header class=\"banner %s\"><p class=\"verdict\">%s</p><div><h1><bdi>",
               verdict_name((enum verdict)standing), standing_name(report->mode, standing));
    ESCAPED(out, add_input_name(out, report->path, report->message_index));
    add_string(out, "</bdi></h1>");
    if (report->parts.len) {
        add_string(out, "<p>");
        ESCAPED(out, add_input_description(out, report));
        add_string(out, "</p>");
    }
    add_digest(out, "SHA-256", digests->has_sha256,
               span_of(digests->sha256, sizeof digests->sha256));
    add_digest(out, "SHA-1", digests->has_sha1, span_of(digests->sha1, sizeof digests->sha1));
    add_digest(out, "MD5", digests->has_md5, span_of(digests->md5, sizeof digests->md5));
    add_string(out, "</div></header>\n");
}

static void add_gaps(struct buf *out, const struct report *report) {
    if (!report->gaps.len)
        return;
    open_section(out, "Not read", 0);
    FOR_EACH(const struct gap, gap, &report->gaps) {
        add_string(out, "<p class=\"card incomplete\">");
        html_badge(out, "incomplete", gap_reason_name(gap->reason));
        buf_add_byte(out, ' ');
        ESCAPED(out, add_defanged(out, gap->message, WHOLE));
        if (gap->part) {
            add_string(out, " <span class=\"quiet\">part ");
            ESCAPED(out, add_visible(out, gap->part->path, WHOLE));
            add_string(out, "</span>");
        }
        add_string(out, "</p>\n");
    }
    add_string(out, "</section>\n");
}

static span first_lines(span text, size_t count) {
    span rest = text;
    while (count--)
        span_cut(&rest, '\n');
    text.len -= rest.len;
    while (text.len && ascii_is_space(text.ptr[text.len - 1]))
        text.len--;
    return text;
}

static span last_lines(span text, size_t count) {
    size_t start = text.len;
    while (start && (text.ptr[start - 1] != '\n' || --count))
        start--;
    return span_from(text, start);
}

/* Past `lines`, line breaks are shown as escapes, so that blank lines cannot push text away. */
static void add_lines(struct buf *out, span text, size_t max, size_t lines) {
    for (size_t end; --lines && (end = span_find_byte(text, 0, '\n')) < max; max -= end) {
        span line = span_cut(&text, '\n');
        ESCAPED(out, add_defanged(out, span_sub(line, 0, end - span_ends(line, SPAN("\r"))), max));
        buf_add_byte(out, '\n');
    }
    ESCAPED(out, add_defanged(out, text, max));
}

static void add_finding_notes(struct buf *out, const struct finding *finding) {
    size_t start = out->len;
    add_string(out, "<p class=\"aside\"><b>Steps</b> ");
    size_t steps = out->len;
    ESCAPED(out, add_finding_steps(out, finding));
    if (out->len == steps)
        out->len = start;
    else
        add_string(out, "</p>");
    if (!finding->advice.len && !finding->ref_count)
        return;
    add_string(out, finding->advice.len ? "<p class=\"aside\"><b>What to do</b> "
                                        : "<p class=\"aside\">");
    ESCAPED(out, add_visible(out, span_trim(finding->advice), WHOLE));
    for (size_t i = 0; i < finding->ref_count; i++) {
        add_string(out, " <span class=\"tag\">");
        ESCAPED(out, add_visible(out, finding->refs[i], VALUE_SHOWN));
        add_string(out, "</span>");
    }
    add_string(out, "</p>");
}

static void add_finding(struct buf *out, const struct finding *finding, size_t number) {
    const char *severity = severity_name(finding->severity);
    buf_printf(out, "<div class=\"card %s\"><h3><span class=\"number\">%zu</span>", severity,
               number);
    html_badge(out, severity, severity);
    add_string(out, "<code>");
    ESCAPED(out, add_visible(out, finding->id, WHOLE));
    add_string(out, "</code><span class=\"quiet\">");
    ESCAPED(out, add_finding_place(out, finding));
    add_string(out, "</span></h3><p>");
    ESCAPED(out, add_defanged(out, finding->message, WHOLE));
    add_string(out, "</p>");
    if (finding->evidence.len) {
        add_string(out, "<pre>");
        add_lines(out, last_lines(finding->before, CONTEXT_LINES), VALUE_SHOWN, CONTEXT_LINES);
        add_string(out, "<mark>");
        add_lines(out, finding->evidence, EVIDENCE_SHOWN, EVIDENCE_LINES);
        add_string(out, "</mark>");
        add_lines(out, first_lines(finding->after, CONTEXT_LINES), VALUE_SHOWN, CONTEXT_LINES);
        add_string(out, "</pre>");
    }
    add_finding_notes(out, finding);
    add_string(out, "</div>\n");
}

static void add_findings(struct buf *out, const struct report *report,
                         const struct render_options *options) {
    size_t count = BUF_COUNT(&report->findings, struct finding);
    size_t shown = listed(count, FINDINGS_LISTED, options);
    if (!count)
        return;
    open_section(out, "Findings", count);
    for (size_t i = 0; i < shown; i++)
        add_finding(out, &BUF_ITEMS(&report->findings, const struct finding)[i], i + 1);
    html_rest(out, count - shown);
    add_string(out, "</section>\n");
}

static void add_part_content(struct buf *out, const struct report *report,
                             const struct part *part) {
    ESCAPED(out, add_visible(out, part_type(part), VALUE_SHOWN));
    if (part_type_differs(part)) {
        add_string(out, ", detected as <b>");
        ESCAPED(out, add_visible(out, part->detected_type, VALUE_SHOWN));
        add_string(out, "</b>");
    }
    enum severity severity = part_severity(report, part, FINDINGS_LISTED);
    if (severity != SEVERITY_NONE) {
        buf_add_byte(out, ' ');
        html_badge(out, severity_name(severity), severity_name(severity));
    }
    size_t start = out->len;
    add_string(out, " <span class=\"tag\">");
    size_t remarks = out->len;
    ESCAPED(out, add_part_remarks(out, report, part));
    if (out->len == remarks)
        out->len = start;
    else
        add_string(out, "</span>");
    if (part_label(part).len) {
        add_string(out, "<code class=\"label\">");
        ESCAPED(out, add_defanged(out, part_label(part), VALUE_SHOWN));
        add_string(out, "</code>");
    }
}

static void add_part(struct buf *out, const struct report *report, const struct part *part) {
    buf_printf(out, "<tr><td class=\"path\" style=\"--depth:%zu\"><i class=\"swatch %s\"></i>",
               size_min(part->depth, 8), html_part_class(part));
    ESCAPED(out, add_visible(out, part->path, WHOLE));
    add_string(out, "</td><td>");
    add_part_content(out, report, part);
    add_string(out, "</td><td class=\"figure\">");
    if (!part->composite)
        add_size(out, part->size);
    add_string(out, "</td><td>");
    if (part->digests.has_sha256 && !part->composite) {
        add_string(out, "<code class=\"hash\">");
        buf_add_hex(out, span_of(part->digests.sha256, sizeof part->digests.sha256));
        add_string(out, "</code>");
    }
    add_string(out, "</td></tr>\n");
}

static void add_parts(struct buf *out, const struct report *report,
                      const struct render_options *options) {
    size_t count = BUF_COUNT(&report->parts, struct part *), shown = 0;
    open_section(out, "Parts", count);
    buf_printf(out,
               "<table><thead><tr><th>Part</th><th>Content</th><th class=\"figure\">Size</th>"
               "<th>%s</th></tr></thead>\n",
               report->mode == MODE_SCAN ? "SHA-256" : "");
    FOR_EACH(struct part *const, part, &report->parts) {
        if (shown < listed(count, PARTS_LISTED, options) ||
            part_severity(report, *part, FINDINGS_LISTED) >= SEVERITY_MEDIUM) {
            add_part(out, report, *part);
            shown++;
        }
    }
    add_string(out, "</table>");
    html_rest(out, count - shown);
    add_string(out, "</section>\n");
}

static void add_provenance(struct buf *out, const struct report *report) {
    struct provenance_row rows[PROVENANCE_ROWS];
    size_t count = provenance_rows(report, rows);
    if (!count && !report->chromium.known)
        return;
    open_section(out, "Provenance", 0);
    add_string(out, "<dl>");
    for (size_t i = 0; i < count; i++) {
        buf_printf(out, "<dt>%s</dt><dd>", rows[i].label);
        ESCAPED(out, add_defanged(out, rows[i].value, VALUE_SHOWN));
        add_string(out, "</dd>");
    }
    if (report->chromium.known) {
        add_string(out, "<dt>In a browser</dt><dd>");
        ESCAPED(out, add_chromium_view(out, report));
        add_string(out, "</dd>");
    }
    add_string(out, "</dl></section>\n");
}

static void add_indicator_rows(struct buf *out, const struct report *report, size_t from,
                               size_t to) {
    add_string(out, "<table class=\"indicators\">");
    for (size_t i = from; i < to; i++) {
        const struct indicator *indicator = BUF_ITEMS(&report->indicators, struct indicator *)[i];
        buf_printf(out, "<tr%s><td>%s</td><td><code>",
                   indicator->flagged ? " class=\"flagged\"" : "",
                   indicator_type_name(indicator->type));
        ESCAPED(out, add_indicator_value(out, indicator, EVIDENCE_SHOWN));
        add_string(out, "</code></td><td class=\"quiet\">");
        ESCAPED(out, add_indicator_use(out, indicator));
        add_string(out, "</td></tr>\n");
    }
    add_string(out, "</table>");
}

static void add_indicators(struct buf *out, const struct report *report,
                           const struct render_options *options) {
    size_t count = BUF_COUNT(&report->indicators, struct indicator *), flagged = 0;
    if (!count)
        return;
    FOR_EACH(struct indicator *const, indicator, &report->indicators)
        flagged += (*indicator)->flagged;
    size_t shown = listed(count, INDICATORS_LISTED, options);
    size_t open = size_min(shown, size_max(flagged, INDICATORS_OPEN));
    open_section(out, "Indicators", count);
    buf_printf(out, "<p class=\"quiet\">Defanged.%s</p>",
               flagged ? " Those in red are tied to a finding." : "");
    add_indicator_rows(out, report, 0, open);
    if (open < shown) {
        buf_printf(out, "<details><summary>%zu more</summary>", shown - open);
        add_indicator_rows(out, report, open, shown);
        add_string(out, "</details>");
    }
    html_rest(out, count - shown);
    add_string(out, "</section>\n");
}

static void add_deviation(struct buf *out, const struct report *report,
                          const struct deviation *deviation) {
    const struct check_info *check = check_info(deviation->check);
    const char *level = level_name(deviation->level);
    buf_printf(out, "<div class=\"card %s\"><h3>", level);
    html_badge(out, level, level);
    buf_printf(out, "<code>%s</code><span class=\"quiet\">line %zu; ", check->id, deviation->line);
    ESCAPED(out, add_deviation_background(out, report, deviation));
    add_string(out, "</span></h3><p>");
    ESCAPED(out, add_defanged(out, deviation_message(deviation), WHOLE));
    if (deviation->related_part)
        buf_printf(out, " <span class=\"quiet\">See also line %zu.</span>",
                   deviation->related_line);
    struct excerpt excerpt = excerpt_at(report->bytes, deviation->place.offset);
    buf_printf(out, "</p><pre>%s", excerpt.cut_before ? "…" : "");
    ESCAPED(out, add_defanged(out, excerpt.before, WHOLE));
    add_string(out, "<mark class=\"point\"></mark>");
    ESCAPED(out, add_defanged(out, excerpt.after, WHOLE));
    buf_printf(out, "%s</pre>", excerpt.cut_after ? "…" : "");
    if (report->mode == MODE_VALIDATE) {
        add_string(out, "<p class=\"aside\"><b>What to do</b> ");
        ESCAPED(out, add_string(out, check->advice));
        add_string(out, "</p>");
    }
    add_string(out, "</div>\n");
}

static void add_deviations(struct buf *out, const struct report *report,
                           const struct render_options *options) {
    size_t count = BUF_COUNT(&report->deviations, struct deviation *), shown = 0;
    if (!count)
        return;
    open_section(out, "Deviations from the RFCs", 0);
    buf_printf(out, "<details%s><summary>", report->mode == MODE_VALIDATE ? " open" : "");
    add_level_counts(out, count_levels(report));
    add_string(out, "</summary>\n");
    for (int level = LEVEL_ERROR; level >= LEVEL_NOTE; level--) {
        struct repeats repeats = {0};
        FOR_EACH(struct deviation *const, deviation, &report->deviations) {
            if ((int)(*deviation)->level == level &&
                shown < listed(count, DEVIATIONS_LISTED, options) &&
                repeats_admit(&repeats, *deviation, options)) {
                add_deviation(out, report, *deviation);
                shown++;
            }
        }
    }
    html_rest(out, count - shown);
    add_string(out, "</details></section>\n");
}

static void add_omissions(struct buf *out, const struct report *report) {
    if (!report->omissions.len)
        return;
    open_section(out, "Left out", 0);
    FOR_EACH(const struct omission, omission, &report->omissions) {
        add_string(out, "<p>");
        ESCAPED(out, add_omission(out, omission));
        add_string(out, "</p>");
    }
    add_string(out, "</section>\n");
}

void html_report(struct buf *out, const struct report *report,
                 const struct render_options *options) {
    add_banner(out, report);
    if (report->parts.len && report->size) {
        open_section(out, "Byte map", 0);
        html_byte_map(out, report);
        add_string(out, "</section>\n");
    }
    add_gaps(out, report);
    add_findings(out, report, options);
    if (report->mode == MODE_VALIDATE)
        add_deviations(out, report, options);
    add_provenance(out, report);
    if (report->parts.len)
        add_parts(out, report, options);
    add_indicators(out, report, options);
    if (report->mode == MODE_SCAN)
        add_deviations(out, report, options);
    add_omissions(out, report);
    add_string(out, "</article>\n");
}
