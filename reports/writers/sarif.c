/* SARIF 2.1.0: one run for the whole batch. A report's piece is its results, each after a comma.
 * What was not read is a result too, so that no viewer shows such a file as passed. */
#include "reports/writers/display.h"
#include "reports/writers/json_stream.h"
#include "reports/writers/writers.h"

struct result {
    const struct report *report;
    span uri, id, message;
    const char *level;
    const struct part *part;
    struct place place;
    size_t line, column, count;
    const struct deviation *deviation;
    const struct finding *finding;
};

static const char *const gap_ids[GAP_REASONS] = {
    [GAP_ENCRYPTED] = "incomplete.encrypted", [GAP_DAMAGED] = "incomplete.damaged",
    [GAP_LIMIT] = "incomplete.limit",         [GAP_UNREADABLE] = "incomplete.unreadable",
    [GAP_INTERNAL] = "incomplete.internal",
};

static const char *level_of(enum severity severity) {
    return severity >= SEVERITY_HIGH ? "error" : severity == SEVERITY_MEDIUM ? "warning" : "note";
}

/* In a message, SARIF takes [text](target) for a link and {0} for a placeholder (§3.11.5-6). */
static void write_message(struct json_stream *json, span key, span text) {
    struct buf *plain = json_draft(json);
    for (size_t at = 0; at < text.len; at++) {
        unsigned char c = text.ptr[at];
        if (c == '[' || c == ']' || c == '\\')
            buf_add_byte(plain, '\\');
        if (c == '{' || c == '}')
            buf_add_byte(plain, c);
        buf_add_byte(plain, c);
    }
    json_open_object(json, key);
    json_text(json, KEY("text"), buf_span(plain));
    json_close_object(json);
}

static void write_optional_message(struct json_stream *json, span key, span text) {
    if (text.len)
        write_message(json, key, span_trim(text));
}

static void write_physical_location(struct json_stream *json, const struct result *result,
                                    size_t offset, size_t line, size_t column) {
    const struct report *report = result->report;
    json_open_object(json, KEY("physicalLocation"));
    json_open_object(json, KEY("artifactLocation"));
    json_text(json, KEY("uri"), result->uri);
    json_close_object(json);
    json_open_object(json, KEY("region"));
    json_number(json, KEY("startLine"), report->message_line + size_max(line, 1));
    /* SARIF counts characters where a report counts bytes. */
    span before = span_between(report->bytes, offset - size_min(offset, column - 1), offset);
    if (column && before.len <= 4096) {
        size_t characters = 0;
        for (size_t at = 0; at < before.len; characters++)
            utf8_next(before, &at);
        json_number(json, KEY("startColumn"), characters + 1);
    }
    json_number(json, KEY("byteOffset"), report->message_offset + offset);
    json_close_object(json);
    json_close_object(json);
}

static void write_logical_location(struct json_stream *json, const struct part *part) {
    if (!part)
        return;
    json_open_array(json, KEY("logicalLocations"));
    json_open_object(json, NO_KEY);
    json_text(json, KEY("fullyQualifiedName"), part->path);
    json_string(json, KEY("kind"), "part");
    json_close_object(json);
    json_close_array(json);
}

static void write_locations(struct json_stream *json, const struct result *result) {
    json_open_array(json, KEY("locations"));
    json_open_object(json, NO_KEY);
    write_physical_location(json, result, result->place.offset, result->line, result->column);
    write_logical_location(json, result->part);
    json_close_object(json);
    json_close_array(json);
}

static void write_properties(struct json_stream *json, const struct result *result) {
    json_open_object(json, KEY("properties"));
    if (result->report->message_index)
        json_number(json, KEY("messageIndex"), result->report->message_index);
    if (result->place.decoded_offset != NO_OFFSET)
        json_number(json, KEY("decodedOffset"), result->place.decoded_offset);
    if (result->finding) {
        json_string(json, KEY("severity"), severity_name(result->finding->severity));
        json_optional_text(json, KEY("evidence"), result->finding->evidence);
        json_optional_text(json, KEY("steps"), result->finding->steps);
    }
    if (result->deviation && result->deviation->usual)
        json_text(json, KEY("usualFor"), result->report->provenance.writer);
    json_close_object(json);
}

static void write_related(struct json_stream *json, const struct result *result) {
    const struct deviation *deviation = result->deviation;
    json_open_array(json, KEY("relatedLocations"));
    json_open_object(json, NO_KEY);
    write_physical_location(json, result, deviation->related_offset, deviation->related_line, 0);
    write_logical_location(json, deviation->related_part);
    write_message(json, KEY("message"), SPAN("It clashes with this."));
    json_close_object(json);
    json_close_array(json);
}

static void add_result(struct buf *out, const struct result *result) {
    add_string(out, ",\n");
    struct json_stream json = json_open_document(out);
    json_text(&json, KEY("ruleId"), result->id);
    json_string(&json, KEY("level"), result->level);
    write_message(&json, KEY("message"), result->message);
    write_locations(&json, result);
    json_number(&json, KEY("occurrenceCount"), size_max(result->count, 1));
    write_properties(&json, result);
    if (result->deviation && result->deviation->related_part)
        write_related(&json, result);
    json_close_document(&json);
}

static void add_uri(struct buf *out, span path) {
    if (span_at(path, 0) == '/')
        add_string(out, "file://");
    while (span_starts(path, SPAN("./")) && span_at(path, 2) != '/')
        path = span_from(path, 2);
    for (size_t at = 0; at < path.len; at++) {
        unsigned char c = path.ptr[at];
        if (ascii_is_alnum(c) || (c && strchr("/-._~", c)))
            buf_add_byte(out, c);
        else
            buf_printf(out, "%%%02X", c);
    }
}

static void add_findings(struct buf *out, struct result result) {
    FOR_EACH(const struct finding, finding, &result.report->findings) {
        result.finding = finding;
        result.id = finding->id;
        result.level = level_of(finding->severity);
        result.message = finding->message;
        result.part = finding->part;
        result.place = finding->place;
        result.line = finding->line;
        result.column = finding->column;
        result.count = finding->count;
        add_result(out, &result);
    }
}

static void add_deviations(struct buf *out, struct result result) {
    FOR_EACH(struct deviation *const, entry, &result.report->deviations) {
        const struct deviation *deviation = result.deviation = *entry;
        result.id = span_cstr(check_info(deviation->check)->id);
        result.level = level_name(deviation->level);
        result.message = deviation_message(deviation);
        result.part = deviation->part;
        result.place = deviation->place;
        result.line = deviation->line;
        result.column = deviation->column;
        result.count = deviation->count;
        add_result(out, &result);
    }
}

static void add_gaps(struct buf *out, struct result result) {
    result.level = "error";
    FOR_EACH(const struct gap, gap, &result.report->gaps) {
        result.id = span_cstr(gap_ids[gap->reason]);
        result.message = gap->message;
        result.part = gap->part;
        result.place = (struct place){0, NO_OFFSET};
        add_result(out, &result);
    }
}

void sarif_report(struct buf *out, const struct report *report, const struct render_options *) {
    struct buf uri = buf_on(out->arena);
    add_uri(&uri, report->path);
    out->failed |= uri.failed;
    struct result common = {.report = report, .uri = buf_span(&uri)};
    add_findings(out, common);
    add_gaps(out, common);
    add_deviations(out, common);
    buf_free(&uri);
}

static void open_rule(struct json_stream *json, const struct rule_description *rule,
                      const char *level, const char *tag) {
    json_open_object(json, NO_KEY);
    json_text(json, KEY("id"), rule->id);
    write_optional_message(json, KEY("shortDescription"), rule->summary);
    write_optional_message(json, KEY("fullDescription"), rule->description);
    write_optional_message(json, KEY("help"), rule->advice);
    json_open_object(json, KEY("defaultConfiguration"));
    json_string(json, KEY("level"), level);
    json_close_object(json);
    json_open_object(json, KEY("properties"));
    json_open_array(json, KEY("tags"));
    json_string(json, NO_KEY, tag);
    json_close_array(json);
    json_open_array(json, KEY("refs"));
    for (size_t i = 0; i < rule->ref_count; i++)
        json_text(json, NO_KEY, rule->refs[i]);
    json_close_array(json);
}

static void close_rule(struct json_stream *json) {
    json_close_object(json);
    json_close_object(json);
}

static void write_rules(struct json_stream *json, const struct envelope *envelope) {
    /* The scores by which code-scanning services sort security results. */
    static const char *const scores[] = {[SEVERITY_NONE] = "0.0", [SEVERITY_INFO] = "0.1",
                                         [SEVERITY_LOW] = "2.0",  [SEVERITY_MEDIUM] = "5.5",
                                         [SEVERITY_HIGH] = "8.0", [SEVERITY_CRITICAL] = "9.5"};
    json_open_array(json, KEY("rules"));
    for (size_t i = 0; i < envelope->rule_count; i++) {
        const struct rule_description *rule = &envelope->rules[i];
        open_rule(json, rule, level_of(rule->severity), "security");
        json_string(json, KEY("security-severity"), scores[rule->severity]);
        close_rule(json);
    }
    for (enum check check = 0; check != CHECK_COUNT; check++) {
        const struct check_info *info = check_info(check);
        span source = span_cstr(info->source), summary = span_cstr(info->summary);
        struct rule_description rule = {
            span_cstr(info->id), summary, summary, span_cstr(info->advice),
            SEVERITY_NONE,       &source, 1};
        open_rule(json, &rule, level_name(info->level), "conformance");
        close_rule(json);
    }
    for (enum gap_reason reason = 0; reason < GAP_REASONS; reason++) {
        struct rule_description rule = {.id = span_cstr(gap_ids[reason]),
                                        .summary = SPAN("The input was not read in full.")};
        open_rule(json, &rule, "error", "incomplete");
        close_rule(json);
    }
    json_close_array(json);
}

static void add_tool(struct buf *out, const struct envelope *envelope) {
    struct json_stream json = json_open_document(out);
    json_open_object(&json, KEY("driver"));
    json_string(&json, KEY("name"), "mhtscan");
    json_string(&json, KEY("semanticVersion"), MHTSCAN_VERSION);
    write_rules(&json, envelope);
    json_close_object(&json);
    json_close_document(&json);
}

void sarif_open(struct buf *out, const struct envelope *envelope) {
    add_string(out, "{\"$schema\":\"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/"
                    "schemas/sarif-schema-2.1.0.json\",\"version\":\"2.1.0\",\"runs\":[{\"tool\":");
    add_tool(out, envelope);
    add_string(out, ",\n\"columnKind\":\"unicodeCodePoints\",\"results\":[");
}

void sarif_close(struct buf *out, const struct envelope *envelope) {
    add_string(out, "\n],\"invocations\":[");
    struct json_stream json = json_open_document(out);
    json_flag(&json, KEY("executionSuccessful"), !envelope->summary->incomplete);
    json_close_document(&json);
    add_string(out, "]}]}\n");
}
