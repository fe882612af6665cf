/* Copies from a fact what its finding will show: the place, the evidence and the message. */
#include "rules/engine/judge.h"

enum { MAX_EVIDENCE = 200, MAX_CONTEXT = 60, MAX_VALUE = 120, MAX_SUBJECT = 8192 };

/* The field in which the evidence is the match itself, and not the whole value. */
static const struct field *searched_field(const struct trigger *trigger,
                                          const struct observation *seen) {
    const struct field *field = trigger->evidence;
    if (field)
        return trigger->kind == FACT_CONTENT || field_text(field, seen).len > MAX_EVIDENCE ? field
                                                                                           : NULL;
    return trigger->kind == FACT_CONTENT ? &fact_info(FACT_CONTENT)->fields[0] : NULL;
}

size_t count_occurrences(struct judge *judge, const struct trigger *trigger) {
    if (trigger->kind != FACT_CONTENT)
        return 1;
    const struct condition *locator =
        condition_locator(trigger->match, &fact_info(FACT_CONTENT)->fields[0], &judge->evaluation);
    size_t count = 0;
    if (locator)
        condition_locate(locator, &judge->evaluation, &count);
    return size_max(count, 1);
}

static span keep(struct judge *judge, span text) {
    judge->detail_bytes += text.len;
    return text.len ? arena_copy(judge->report->arena, text) : NO_SPAN;
}

static void add_value(struct buf *out, const struct field *field, const struct observation *seen) {
    if (field->type == FIELD_NUMBER) {
        buf_printf(out, "%llu", (unsigned long long)field_number(field, seen));
    } else if (field->type == FIELD_FLAG) {
        buf_add(out, field_number(field, seen) ? SPAN("true") : SPAN("false"));
    } else {
        span text = field_text(field, seen);
        /* Fields that are named "message" are our own sentences, which are short already. */
        size_t room = strcmp(field->name, "message") == 0 ? 4 * MAX_VALUE : MAX_VALUE;
        buf_add(out, utf8_prefix(text, room));
        if (text.len > room)
            buf_add(out, SPAN("..."));
    }
}

static span word_message(struct judge *judge, const struct phrase *phrase) {
    if (!phrase || !phrase->field)
        return phrase ? phrase->text : NO_SPAN;
    struct buf text = buf_on(judge->report->arena);
    for (; phrase->field; phrase++) {
        buf_add(&text, phrase->text);
        add_value(&text, phrase->field, &judge->evaluation.seen);
    }
    buf_add(&text, phrase->text);
    span message = keep(judge, buf_span(&text));
    buf_free(&text);
    return message;
}

static void keep_context(struct judge *judge, struct detail *detail, span around, span evidence) {
    size_t start = span_offset(around, evidence);
    if (!evidence.len || start == NO_OFFSET)
        return;
    size_t from = start - size_min(start, MAX_CONTEXT);
    while (from > 0 && from < start && (around.ptr[from] & 0xc0) == 0x80)
        from++;
    detail->before = keep(judge, span_between(around, from, start));
    detail->after = keep(judge, utf8_prefix(span_from(around, start + evidence.len), MAX_CONTEXT));
}

static void keep_detail(struct judge *judge, struct hit *hit, span evidence, span around) {
    const struct observation *seen = &judge->evaluation.seen;
    const struct trigger *trigger = hit->trigger;
    size_t size = sizeof(struct detail) + (1 + trigger->adjustment_count) * sizeof(span);
    struct detail *detail = arena_alloc(judge->report->arena, size);
    if (!detail)
        return;
    judge->detail_bytes += size;
    evidence = utf8_prefix(evidence, MAX_EVIDENCE);
    detail->evidence = keep(judge, evidence);
    keep_context(judge, detail, around, evidence);
    detail->view = keep(judge, seen->document->view);
    detail->steps = keep(judge, seen->document->steps);
    detail->subject = keep(judge, utf8_prefix(seen->fact->subject, MAX_SUBJECT));
    detail->messages[0] = word_message(judge, trigger->outcome.message);
    for (size_t i = 0; i < trigger->adjustment_count; i++)
        if (hit->adjustments >> i & 1)
            detail->messages[i + 1] = word_message(judge, trigger->adjustments[i].outcome.message);
    hit->detail = detail;
}

void describe_hit(struct judge *judge, struct hit *hit, bool in_detail) {
    const struct observation *seen = &judge->evaluation.seen;
    const struct trigger *trigger = hit->trigger;
    const struct region *region = seen->document->region;
    span around = region ? region->bytes : NO_SPAN;
    size_t offset = seen->fact->offset;
    span evidence = trigger->evidence ? field_text(trigger->evidence, seen) : seen->fact->evidence;

    const struct field *field = searched_field(trigger, seen);
    const struct condition *locator =
        field ? condition_locator(trigger->match, field, &judge->evaluation) : NULL;
    span match = locator ? condition_locate(locator, &judge->evaluation, NULL) : NO_SPAN;
    if (match.ptr) {
        evidence = match;
        if (span_offset(around, match) != NO_OFFSET)
            offset = span_offset(around, match);
        else
            around = field_text(field, seen);
    }
    hit->place = region_place(region, offset);
    hit->reading = seen->document->reading ? seen->document->reading : seen->part->reading;
    hit->ie_only = seen->document->ie_only;
    if (in_detail)
        keep_detail(judge, hit, evidence.len ? evidence : seen->fact->evidence, around);
}
