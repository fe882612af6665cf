/* Words what the tables of rules, checks and fields hold. */
#include "scanner/cli/describe.h"

#include "reports/writers/json_stream.h"
#include "scanner/base/simd.h"

enum { WIDTH = 80, NAME_COLUMN = 30 };

bool wants_json(const struct invocation *call) {
    return call->format_given && call->render.format == FORMAT_JSON;
}

bool is_text_or_json(const struct invocation *call) {
    if (!call->format_given || call->render.format == FORMAT_TEXT || wants_json(call))
        return true;
    complain("this command's --format is text or json");
    return false;
}

int finish_text(const struct buf *out, int status) {
    if (!out->failed)
        return output_write(buf_span(out)) ? status : STATUS_TROUBLE;
    complain("out of memory");
    return STATUS_TROUBLE;
}

/* Fills lines from `column` on, and indents the later ones. */
static void add_filled(struct buf *out, span text, size_t column, size_t indent) {
    for (size_t at = 0, words = 0; at < text.len; at++) {
        span word = span_between(text, at, span_skip_to(text, at, ' ', '\n', '\t', '\r'));
        at += word.len;
        if (!word.len)
            continue;
        if (words++ && column + 1 + word.len > WIDTH) {
            buf_printf(out, "\n%*s", (int)indent, "");
            column = indent;
        } else if (words > 1) {
            buf_add_byte(out, ' ');
            column++;
        }
        utf8_add_visible(out, word);
        column += word.len;
    }
    buf_add_byte(out, '\n');
}

static void add_paragraph(struct buf *out, const char *label, span text) {
    if (!text.len)
        return;
    buf_printf(out, "\n%s", label);
    add_filled(out, text, strlen(label), 0);
}

static void add_example(struct buf *out, span text) {
    if (text.len)
        buf_add(out, SPAN("\nExample:\n"));
    while (text.len) {
        span line = span_cut(&text, '\n');
        buf_add(out, SPAN("    "));
        utf8_add_visible(out, span_sub(line, 0, line.len - span_ends(line, SPAN("\r"))));
        buf_add_byte(out, '\n');
    }
}

static void add_rule_json(struct buf *out, const struct rule_info *rule) {
    struct json_stream json = json_open_document(out);
    json_open_object(&json, KEY("rule"));
    json_text(&json, KEY("id"), rule->id);
    json_string(&json, KEY("severity"), severity_name(rule->severity));
    json_flag(&json, KEY("raised_in_mail"), rule->raised_in_mail);
    json_flag(&json, KEY("disabled"), rule->disabled);
    json_text(&json, KEY("summary"), rule->summary);
    json_text(&json, KEY("description"), rule->description);
    json_text(&json, KEY("example"), rule->example);
    json_text(&json, KEY("benign"), rule->benign);
    json_text(&json, KEY("advice"), rule->advice);
    json_open_array(&json, KEY("refs"));
    for (size_t i = 0; i < rule->ref_count; i++)
        json_text(&json, NO_KEY, rule->refs[i]);
    json_close_array(&json);
    json_string(&json, KEY("file"), rule->file);
    json_number(&json, KEY("line"), rule->line);
    json_close_object(&json);
    json_close_document(&json);
    buf_add_byte(out, '\n');
}

void describe_rule(struct buf *out, const struct rule_info *rule, bool json) {
    if (json) {
        add_rule_json(out, rule);
        return;
    }
    buf_printf(out, "%s: a finding, usually %s%s%s\n", rule->id.ptr, severity_name(rule->severity),
               rule->raised_in_mail ? ", one step higher in mail" : "",
               rule->disabled ? "; switched off by the policy" : "");
    add_paragraph(out, "", rule->summary);
    add_paragraph(out, "", rule->description);
    add_example(out, rule->example);
    add_paragraph(out, "Harmless look-alikes: ", rule->benign);
    add_paragraph(out, "What to do: ", rule->advice);
    buf_add_byte(out, '\n');
    for (size_t i = 0; i < rule->ref_count; i++) {
        buf_add(out, i ? SPAN(", ") : SPAN("References: "));
        utf8_add_visible(out, rule->refs[i]);
    }
    buf_printf(out, "%sDefined in: %s", rule->ref_count ? "\n" : "",
               rule->built_in ? "the built-in " : "");
    utf8_add_visible(out, span_cstr(rule->file));
    buf_printf(out, ":%zu\n", rule->line);
}

static const char *profile_remark(const struct check_info *check) {
    return check->flags & CHECK_MAIL_ONLY         ? "only in mail"
           : check->flags & CHECK_NOTE_IN_ARCHIVE ? "a note in archives"
           : check->flags & CHECK_NOTE_IN_MAIL    ? "a note in mail"
                                                  : NULL;
}

static void add_check_json(struct buf *out, const struct check_info *check) {
    struct json_stream json = json_open_document(out);
    json_open_object(&json, KEY("check"));
    json_string(&json, KEY("id"), check->id);
    json_string(&json, KEY("level"), level_name(check->level));
    json_text(&json, KEY("profiles"), span_cstr(profile_remark(check)));
    json_string(&json, KEY("summary"), check->summary);
    json_string(&json, KEY("example"), check->example);
    json_string(&json, KEY("advice"), check->advice);
    json_string(&json, KEY("source"), check->source);
    json_close_object(&json);
    json_close_document(&json);
    buf_add_byte(out, '\n');
}

void describe_check(struct buf *out, const struct check_info *check, bool json) {
    if (json) {
        add_check_json(out, check);
        return;
    }
    const char *remark = profile_remark(check);
    buf_printf(out, "%s: a deviation, at the level %s%s%s\n", check->id, level_name(check->level),
               remark ? "; " : "", remark ? remark : "");
    add_paragraph(out, "", span_cstr(check->summary));
    add_example(out, span_cstr(check->example));
    add_paragraph(out, "What to do: ", span_cstr(check->advice));
    add_paragraph(out, "Source: ", span_cstr(check->source));
}

static void add_list_json(struct buf *out, const struct list_info *list) {
    struct json_stream json = json_open_document(out);
    json_open_object(&json, KEY("list"));
    json_text(&json, KEY("name"), list->name);
    json_text(&json, KEY("summary"), list->summary);
    json_open_array(&json, KEY("items"));
    for (size_t i = 0; i < list->items.count; i++)
        json_text(&json, NO_KEY, list->items.items[i]);
    json_close_array(&json);
    json_close_object(&json);
    json_close_document(&json);
    buf_add_byte(out, '\n');
}

void describe_list(struct buf *out, const struct list_info *list, bool json) {
    if (json) {
        add_list_json(out, list);
        return;
    }
    buf_add(out, out->len ? SPAN("\n") : NO_SPAN);
    utf8_add_visible(out, list->name);
    buf_add(out, list->summary.len ? SPAN(": ") : SPAN(":"));
    add_filled(out, list->summary, list->name.len + 2, 0);
    for (size_t i = 0; i < list->items.count; i++) {
        buf_add(out, SPAN("  "));
        utf8_add_visible(out, list->items.items[i]);
        buf_add_byte(out, '\n');
    }
}

static void add_fact_json(struct buf *out, const struct fact_info *fact) {
    struct json_stream json = json_open_document(out);
    json_open_object(&json, KEY("fact"));
    json_string(&json, KEY("name"), fact->name);
    json_string(&json, KEY("summary"), fact->summary);
    json_open_array(&json, KEY("fields"));
    for (const struct field *field = fact->fields; field->name; field++) {
        json_open_object(&json, NO_KEY);
        json_string(&json, KEY("name"), field->name);
        json_string(&json, KEY("type"), field_type_name(field->type));
        json_string(&json, KEY("summary"), field->summary);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_close_object(&json);
    json_close_document(&json);
    buf_add_byte(out, '\n');
}

void describe_fact(struct buf *out, const struct fact_info *fact, bool json) {
    if (json) {
        add_fact_json(out, fact);
        return;
    }
    buf_printf(out, "%s%s: ", out->len ? "\n" : "", fact->name);
    add_filled(out, span_cstr(fact->summary), strlen(fact->name) + 2, 0);
    for (const struct field *field = fact->fields; field->name; field++) {
        buf_printf(out, "  %-20s %-6s ", field->name, field_type_name(field->type));
        add_filled(out, span_cstr(field->summary), NAME_COLUMN, NAME_COLUMN);
    }
}
