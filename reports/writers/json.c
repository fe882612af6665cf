/* The JSON report, as reports/report.schema.json and docs/report.md describe it. */
#include "reports/writers/json_stream.h"
#include "reports/writers/writers.h"

#include <stdlib.h>

struct view {
    const struct report *report;
    const struct reference **resolved; /* by the part referred to, then by the one that refers */
    size_t resolved_count;
    bool file_names;
};

static void write_part_path(struct json_stream *json, span key, const struct part *part) {
    json_text(json, key, part ? part->path : NO_SPAN);
}

static void write_digests(struct json_stream *json, const struct digests *digests) {
    if (digests->has_sha256)
        json_hex(json, KEY("sha256"), span_of(digests->sha256, sizeof digests->sha256));
    if (digests->has_sha1)
        json_hex(json, KEY("sha1"), span_of(digests->sha1, sizeof digests->sha1));
    if (digests->has_md5)
        json_hex(json, KEY("md5"), span_of(digests->md5, sizeof digests->md5));
}

static void write_place(struct json_stream *json, const struct part *part, struct place place) {
    write_part_path(json, KEY("part"), part);
    json_number(json, KEY("offset"), place.offset);
    if (place.decoded_offset != NO_OFFSET)
        json_number(json, KEY("decoded_offset"), place.decoded_offset);
}

static void write_scanner(struct json_stream *json, const struct report *report) {
    json_open_object(json, KEY("scanner"));
    json_text(json, KEY("version"), SPAN(MHTSCAN_VERSION));
    json_optional_text(json, KEY("rules_sha256"), report->rules_sha256);
    json_close_object(json);
}

static void write_input(struct json_stream *json, const struct report *report) {
    json_open_object(json, KEY("input"));
    json_text(json, KEY("path"), report->path);
    if (utf8_find_invalid(report->path) != NO_OFFSET)
        json_hex(json, KEY("path_hex"), report->path);
    if (report->message_index) {
        json_number(json, KEY("message_index"), report->message_index);
        json_number(json, KEY("message_offset"), report->message_offset);
        json_number(json, KEY("message_line"), report->message_line + 1);
    }
    json_number(json, KEY("size"), report->size);
    write_digests(json, &report->digests);
    json_string(json, KEY("kind"), report->kind);
    json_string(json, KEY("profile"),
                report->profile == PROFILE_AUTO ? NULL : profile_name(report->profile));
    json_text(json, KEY("writer"), report->provenance.writer);
    if (report->rebuilt)
        json_flag(json, KEY("rebuilt"), true);
    json_close_object(json);
}

static void write_incomplete(struct json_stream *json, const struct report *report) {
    json_open_array(json, KEY("incomplete"));
    for (enum gap_reason reason = 0; reason < GAP_REASONS; reason++)
        if (report->gap_reasons & 1U << reason)
            json_name(json, NO_KEY, gap_reason_name(reason));
    json_close_array(json);
}

static void write_gaps(struct json_stream *json, const struct report *report) {
    json_open_array(json, KEY("gaps"));
    FOR_EACH(const struct gap, gap, &report->gaps) {
        json_open_object(json, NO_KEY);
        json_name(json, KEY("reason"), gap_reason_name(gap->reason));
        json_string(json, KEY("kind"), gap->kind);
        if (gap->part)
            write_place(json, gap->part, gap->place);
        json_text(json, KEY("message"), gap->message);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_provenance(struct json_stream *json, const struct report *report) {
    const struct provenance *provenance = &report->provenance;
    json_open_object(json, KEY("provenance"));
    json_optional_text(json, KEY("claimed_writer"), provenance->claimed_writer);
    json_optional_text(json, KEY("habitual_writer"), provenance->habitual_writer);
    json_optional_text(json, KEY("origin"), provenance->origin);
    json_optional_text(json, KEY("date"), provenance->date);
    json_optional_text(json, KEY("subject"), provenance->subject);
    json_optional_text(json, KEY("sender"), provenance->sender);
    json_optional_text(json, KEY("message_id"), provenance->message_id);
    json_close_object(json);
}

static void write_chromium(struct json_stream *json, const struct report *report) {
    const struct chromium_view *chromium = &report->chromium;
    json_open_object(json, KEY("chromium"));
    json_flag(json, KEY("opens"), chromium->opens);
    write_part_path(json, KEY("shows"), chromium->shows);
    if (chromium->cause.len) {
        json_text(json, KEY("cause"), chromium->cause);
        if (chromium->offset != NO_OFFSET)
            json_number(json, KEY("offset"), chromium->offset);
    }
    json_close_object(json);
}

static size_t first_reference_to(const struct view *view, const struct part *part) {
    size_t low = 0, high = view->resolved_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (view->resolved[middle]->to->index < part->index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void write_referrers(struct json_stream *json, const struct view *view,
                            const struct part *part) {
    json_open_array(json, KEY("referenced_by"));
    const struct part *previous = NULL;
    for (size_t i = first_reference_to(view, part);
         i < view->resolved_count && view->resolved[i]->to == part; i++) {
        if (view->resolved[i]->from != previous)
            write_part_path(json, NO_KEY, view->resolved[i]->from);
        previous = view->resolved[i]->from;
    }
    json_close_array(json);
}

static void write_file_name(struct json_stream *json, const struct part *part) {
    struct buf *name = json_draft(json);
    part_file_name(name, part);
    json_text(json, KEY("file"), buf_span(name));
}

static void write_part(struct json_stream *json, const struct view *view, const struct part *part) {
    json_open_object(json, NO_KEY);
    json_text(json, KEY("path"), part->path);
    json_name(json, KEY("reading"), reading_name(part->reading));
    json_string(json, KEY("origin"), part->origin);
    json_optional_text(json, KEY("steps"), part->steps);
    json_flag(json, KEY("root"), part->root);
    if (part->composite)
        json_flag(json, KEY("composite"), true);
    if (part->hidden)
        json_flag(json, KEY("hidden"), true);
    if (part->in_input)
        json_number(json, KEY("header_offset"), part->header_offset);
    json_number(json, KEY("offset"), part->offset);
    json_number(json, KEY("length"), part->length);
    json_text(json, KEY("declared_type"), part->declared_type);
    json_text(json, KEY("detected_type"), part->detected_type);
    json_text(json, KEY("encoding"), part->encoding);
    json_text(json, KEY("charset"), part->charset);
    json_text(json, KEY("location"), part->location);
    json_text(json, KEY("content_id"), part->content_id);
    json_text(json, KEY("filename"), part->filename);
    json_number(json, KEY("size"), part->size);
    write_digests(json, &part->digests);
    if (view->report->mode == MODE_SCAN && !part->composite)
        json_flag(json, KEY("analysed"), part->analysed);
    write_referrers(json, view, part);
    /* The pipeline shows its observer the same parts that it hashes. */
    if (view->file_names && !part->composite && part->digests.has_sha256)
        write_file_name(json, part);
    json_close_object(json);
}

static void write_parts(struct json_stream *json, const struct view *view) {
    json_open_array(json, KEY("parts"));
    FOR_EACH(struct part *const, part, &view->report->parts)
        write_part(json, view, *part);
    json_close_array(json);
}

static void write_references(struct json_stream *json, const struct report *report) {
    static const span statuses[] = {[REFERENCE_RESOLVED] = SPAN_INIT("resolved"),
                                    [REFERENCE_UNRESOLVED] = SPAN_INIT("unresolved"),
                                    [REFERENCE_EXTERNAL] = SPAN_INIT("external")};
    json_open_array(json, KEY("references"));
    FOR_EACH(const struct reference, reference, &report->references) {
        json_open_object(json, NO_KEY);
        write_part_path(json, KEY("part"), reference->from);
        json_text(json, KEY("uri"), reference->uri);
        json_text(json, KEY("status"), statuses[reference->status]);
        if (reference->to)
            write_part_path(json, KEY("target"), reference->to);
        json_flag(json, KEY("embedding"), reference->embedding);
        json_number(json, KEY("count"), reference->count);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_deviation(struct json_stream *json, const struct deviation *deviation) {
    const struct check_info *check = check_info(deviation->check);
    json_open_object(json, NO_KEY);
    json_word(json, KEY("id"), span_of(check->id, check->id_len));
    json_name(json, KEY("level"), level_name(deviation->level));
    write_place(json, deviation->part, deviation->place);
    json_number(json, KEY("line"), deviation->line);
    json_number(json, KEY("column"), deviation->column);
    json_number(json, KEY("count"), deviation->count);
    if (deviation->more_offset_count) {
        json_open_array(json, KEY("more_offsets"));
        for (size_t i = 0; i < deviation->more_offset_count; i++)
            json_number(json, NO_KEY, deviation->more_offsets[i]);
        json_close_array(json);
    }
    json_text(json, KEY("message"), deviation_message(deviation));
    json_word(json, KEY("source"), span_of(check->source, check->source_len));
    if (deviation->related_part) {
        json_open_object(json, KEY("related"));
        write_part_path(json, KEY("part"), deviation->related_part);
        json_number(json, KEY("offset"), deviation->related_offset);
        json_number(json, KEY("line"), deviation->related_line);
        json_close_object(json);
    }
    if (deviation->usual)
        json_flag(json, KEY("usual"), true);
    json_close_object(json);
}

static void write_deviations(struct json_stream *json, const struct report *report) {
    json_open_array(json, KEY("deviations"));
    FOR_EACH(struct deviation *const, deviation, &report->deviations)
        write_deviation(json, *deviation);
    json_close_array(json);
}

static void write_finding(struct json_stream *json, const struct finding *finding) {
    json_open_object(json, NO_KEY);
    json_text(json, KEY("id"), finding->id);
    json_name(json, KEY("severity"), severity_name(finding->severity));
    write_place(json, finding->part, finding->place);
    json_number(json, KEY("line"), finding->line);
    json_number(json, KEY("column"), finding->column);
    json_name(json, KEY("reading"), reading_name(finding->reading));
    json_number(json, KEY("count"), finding->count);
    json_text(json, KEY("message"), finding->message);
    json_text(json, KEY("evidence"), finding->evidence.ptr ? finding->evidence : SPAN(""));
    json_optional_text(json, KEY("before"), finding->before);
    json_optional_text(json, KEY("after"), finding->after);
    json_optional_text(json, KEY("view"), finding->view);
    json_optional_text(json, KEY("steps"), finding->steps);
    json_optional_text(json, KEY("url"), finding->subject);
    if (finding->ie_only)
        json_flag(json, KEY("ie_only"), true);
    json_optional_text(json, KEY("advice"), finding->advice);
    json_open_array(json, KEY("refs"));
    for (size_t i = 0; i < finding->ref_count; i++)
        json_text(json, NO_KEY, finding->refs[i]);
    json_close_array(json);
    json_close_object(json);
}

static void write_findings(struct json_stream *json, const struct report *report) {
    json_open_array(json, KEY("findings"));
    FOR_EACH(const struct finding, finding, &report->findings)
        write_finding(json, finding);
    json_close_array(json);
}

static void write_indicator(struct json_stream *json, const struct indicator *indicator) {
    json_open_object(json, NO_KEY);
    json_name(json, KEY("type"), indicator_type_name(indicator->type));
    json_text(json, KEY("value"), indicator->value);
    json_open_array(json, KEY("parts"));
    for (const struct part_link *link = &indicator->parts; link && link->part; link = link->next)
        json_text(json, NO_KEY, link->part->path);
    json_close_array(json);
    json_open_array(json, KEY("roles"));
    for (unsigned roles = indicator->roles; roles; roles &= roles - 1)
        json_name(json, NO_KEY, indicator_role_name((enum indicator_role)__builtin_ctz(roles)));
    json_close_array(json);
    if (indicator->flagged)
        json_flag(json, KEY("flagged"), true);
    json_close_object(json);
}

static void write_indicators(struct json_stream *json, const struct report *report) {
    json_open_array(json, KEY("indicators"));
    FOR_EACH(struct indicator *const, indicator, &report->indicators)
        write_indicator(json, *indicator);
    json_close_array(json);
}

static void write_ignored(struct json_stream *json, const struct report *report) {
    json_open_array(json, KEY("ignored"));
    FOR_EACH(const struct omission, omission, &report->omissions) {
        json_open_object(json, NO_KEY);
        json_text(json, KEY("id"), omission->id);
        json_number(json, KEY("count"), omission->count);
        json_optional_text(json, KEY("reason"), omission->reason);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_timings(struct json_stream *json, const struct report *report) {
    json_open_object(json, KEY("timings"));
    json_number(json, KEY("elapsed_ns"), report->elapsed_ns);
    json_close_object(json);
}

static int by_target(const void *left, const void *right) {
    const struct reference *a = *(const struct reference *const *)left;
    const struct reference *b = *(const struct reference *const *)right;
    if (a->to != b->to)
        return a->to->index < b->to->index ? -1 : 1;
    return size_compare(a->from->index, b->from->index);
}

static void index_references(struct view *view, struct buf *storage) {
    FOR_EACH(const struct reference, reference, &view->report->references)
        if (reference->to)
            buf_add(storage, span_of(&reference, sizeof reference));
    view->resolved = BUF_ITEMS(storage, const struct reference *);
    view->resolved_count = BUF_COUNT(storage, const struct reference *);
    buf_sort(storage, sizeof *view->resolved, by_target);
}

static void write_outcome(struct json_stream *json, const struct report *report) {
    if (report->mode == MODE_SCAN) {
        json_name(json, KEY("verdict"), verdict_name(report->verdict));
        json_name(json, KEY("severity"), severity_name(report->severity));
    }
    json_flag(json, KEY("complete"), !report->gap_reasons);
    json_flag(json, KEY("conforming"), report->conforming);
    if (!report->gap_reasons)
        return;
    write_incomplete(json, report);
    json_optional_text(json, KEY("error"), report_error(report));
    write_gaps(json, report);
}

void json_report(struct buf *out, const struct report *report,
                 const struct render_options *options) {
    struct view view = {.report = report, .file_names = options->file_names};
    struct buf storage = buf_on(out->arena);
    index_references(&view, &storage);
    out->failed |= storage.failed;

    struct json_stream json = json_open_document(out);
    json_number(&json, KEY("schema"), 1);
    write_scanner(&json, report);
    write_input(&json, report);
    write_outcome(&json, report);
    write_provenance(&json, report);
    if (report->chromium.known)
        write_chromium(&json, report);
    write_parts(&json, &view);
    write_references(&json, report);
    write_deviations(&json, report);
    if (report->mode == MODE_SCAN) {
        write_findings(&json, report);
        write_indicators(&json, report);
    }
    if (report->omissions.len)
        write_ignored(&json, report);
    if (report->elapsed_ns)
        write_timings(&json, report);
    json_close_document(&json);
    buf_add_byte(out, '\n');
    buf_free(&storage);
}
