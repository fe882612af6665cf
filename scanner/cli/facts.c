/* `mhtscan facts`: prints what rules can see, a fact on each line. Fields that are empty, zero or
 * false are left out. A `content` fact also shows the fields of its part. */
#include "reports/writers/json_stream.h"
#include "reports/writers/writers.h"
#include "rules/engine/field.h"
#include "scanner/cli/batch.h"
#include "scanner/cli/describe.h"

enum { TEXT_SHOWN = 200, JSON_SHOWN = 4096 };

typedef void field_writer(void *out, const struct field *field, const struct observation *seen);

static void each_field(const struct observation *seen, field_writer *write, void *out) {
    for (const struct field *field = fact_info(seen->fact->kind)->fields; field->name; field++)
        if (field_number(field, seen))
            write(out, field, seen);
    for (const struct field *field = context_fields(); field->name; field++) {
        bool shown = field->owner == OWNER_DOCUMENT ||
                     (field->owner == OWNER_PART && seen->fact->kind == FACT_CONTENT);
        if (shown && field_number(field, seen))
            write(out, field, seen);
    }
}

static size_t input_offset(const struct observation *seen) {
    return region_place(seen->document->region, seen->fact->offset).offset;
}

static void add_field(void *out, const struct field *field, const struct observation *seen) {
    buf_printf(out, " %s=", field->name);
    if (field->type == FIELD_NUMBER) {
        buf_printf(out, "%llu", (unsigned long long)field_number(field, seen));
    } else if (field->type == FIELD_FLAG) {
        buf_add(out, SPAN("true"));
    } else {
        span text = field_text(field, seen);
        buf_add_byte(out, '"');
        utf8_add_visible(out, utf8_prefix(text, TEXT_SHOWN));
        buf_add(out, text.len > TEXT_SHOWN ? SPAN("\"...") : SPAN("\""));
    }
}

static void render_text(struct buf *out, const struct document *document, const struct fact *fact) {
    struct observation seen = {.fact = fact, .document = document, .part = document->part};
    buf_add(out, document->part->path);
    buf_printf(out, " @%zu %s", input_offset(&seen), fact_info(fact->kind)->name);
    each_field(&seen, add_field, out);
    buf_add_byte(out, '\n');
}

static void write_field(void *json, const struct field *field, const struct observation *seen) {
    struct buf *draft = json_draft(json);
    buf_printf(draft, "\"%s\":", field->name);
    if (!buf_reserve(draft, LONGEST_KEY))
        return;
    span key = span_sub(buf_span(draft), 0, LONGEST_KEY);
    if (field->type == FIELD_NUMBER)
        json_number(json, key, field_number(field, seen));
    else if (field->type == FIELD_FLAG)
        json_flag(json, key, true);
    else
        json_text(json, key, utf8_prefix(field_text(field, seen), JSON_SHOWN));
}

static void render_json(struct buf *out, const struct document *document, const struct fact *fact) {
    struct observation seen = {.fact = fact, .document = document, .part = document->part};
    struct json_stream json = json_open_document(out);
    json_text(&json, KEY("part"), document->part->path);
    json_number(&json, KEY("offset"), input_offset(&seen));
    json_string(&json, KEY("fact"), fact_info(fact->kind)->name);
    json_open_object(&json, KEY("fields"));
    each_field(&seen, write_field, &json);
    json_close_object(&json);
    json_close_document(&json);
    buf_add_byte(out, '\n');
}

struct printer {
    bool json, many;
    struct buf lead;
};

static void add_input_json(struct buf *out, const struct input *input) {
    struct json_stream json = json_open_document(out);
    json_open_object(&json, KEY("input"));
    json_text(&json, KEY("path"), buf_span(&input->path));
    if (input->message_index)
        json_number(&json, KEY("message_index"), input->message_index);
    json_close_object(&json);
    json_close_document(&json);
}

/* The worker's line does not say which input it is about. */
static void print_fact(void *context, const struct input *input, span line) {
    struct printer *printer = context;
    struct buf *lead = &printer->lead;
    lead->len = 0;
    if (printer->json) {
        /* Two objects become one where the first ends and the second begins. */
        add_input_json(lead, input);
        lead->len -= lead->len > 0;
        buf_add_byte(lead, ',');
        line = span_from(line, 1);
    } else if (printer->many || input->message_index) {
        add_input_name(lead, buf_span(&input->path), input->message_index);
        buf_add(lead, SPAN(": "));
    }
    output_write(buf_span(lead));
    output_write(line);
}

int command_facts(const struct invocation *call) {
    struct ruleset *rules = is_text_or_json(call) && has_inputs(call) ? load_rules(call) : NULL;
    if (!rules)
        return STATUS_TROUBLE;
    struct printer printer = {wants_json(call), paths_are_many(call), buf_on(call->arena)};
    struct batch_client client = {.context = &printer,
                                  .rules = rules,
                                  .render_fact = printer.json ? render_json : render_text,
                                  .fact = print_fact};
    struct summary summary;
    summary_start(&summary, call->arena, MODE_SCAN);
    bool ran = batch_run(call, &client, &summary);
    ruleset_free(rules);
    if (summary.incomplete)
        complain("not all was read; mhtscan scan says what is missing");
    printer.lead.len = 0;
    return finish_text(&printer.lead, ran && !summary.incomplete ? STATUS_PASSED : STATUS_TROUBLE);
}
