#include "scanner/conformance/message.h"

#include "scanner/conformance/grammar.h"
#include "scanner/mime/date.h"

static bool (*const grammars[FIELD_RECEIVED + 1])(struct parse *parse) = {
    [FIELD_FROM] = parse_address_list,       [FIELD_SENDER] = parse_one_address,
    [FIELD_REPLY_TO] = parse_address_list,   [FIELD_TO] = parse_address_list,
    [FIELD_CC] = parse_address_list,         [FIELD_BCC] = parse_optional_address_list,
    [FIELD_MESSAGE_ID] = parse_one_id,       [FIELD_IN_REPLY_TO] = parse_id_list,
    [FIELD_REFERENCES] = parse_id_list,      [FIELD_KEYWORDS] = parse_keywords,
    [FIELD_RETURN_PATH] = parse_return_path, [FIELD_RECEIVED] = parse_received,
};

/* The first field of each kind, in the header itself or in one block of Resent- fields. */
struct block {
    const struct mime_field *opener;
    const struct mime_field *fields[COUNT_OF(grammars)];
    struct parse from, sender;
};

struct checker {
    struct report *report;
    const struct mime_entity *message;
    struct block own, resent;
};

static struct site field_site(const struct checker *checker, const struct mime_field *field) {
    return mime_site(checker->message, field->offset);
}

/* A known name differs from ours only in case, so it needs no quotes. */
static const char *spelling(const struct checker *checker, const struct mime_field *field) {
    span copy = arena_copy(checker->report->arena, field->name);
    return copy.ptr ? (const char *)copy.ptr : "";
}

static void report_fault(const struct checker *checker, enum check check,
                         const struct mime_field *field, struct fault fault, const char *verdict) {
    if (fault.cause)
        DEVIATE(checker->report, check,
                mime_site(checker->message, field->value_offset + fault.offset), "%s %s %s: %s.",
                spelling(checker, field), QUOTE(span_trim(field->value)), verdict, fault.cause);
}

static const char OBSOLETE[] = "uses obsolete syntax";

static struct fault as_fault(struct date_fault fault) {
    return (struct fault){fault.cause, fault.offset};
}

/* The date is the field's value from `start` on. */
static void check_date(const struct checker *checker, const struct mime_field *whole,
                       size_t start) {
    struct mime_field field = *whole;
    field.value = span_from(field.value, start);
    field.value_offset += start;
    struct date_time date;
    if (!date_parse(field.value, &date)) {
        report_fault(checker, CHECK_MESSAGE_DATE_SYNTAX, &field, as_fault(date.syntax),
                     "is not a date and time");
        return;
    }
    report_fault(checker, CHECK_MESSAGE_OBSOLETE_SYNTAX, &field, as_fault(date.obsolete), OBSOLETE);
    report_fault(checker, CHECK_MESSAGE_DATE_INVALID, &field, as_fault(date.invalid),
                 "is impossible");
}

static struct parse check_grammar(const struct checker *checker, const struct mime_field *field,
                                  enum mime_field_kind kind) {
    struct parse parse = parse_on(field->value);
    if (kind == FIELD_DATE)
        check_date(checker, field, 0);
    if (!grammars[kind])
        return parse;
    bool parsed = grammars[kind](&parse);
    /* An unclosed comment or string is the parser's header.unclosed. */
    if (parse.lexer.unclosed)
        return parse;
    if (parsed)
        report_fault(checker, CHECK_MESSAGE_OBSOLETE_SYNTAX, field, parse.obsolete, OBSOLETE);
    report_fault(checker,
                 kind <= FIELD_BCC ? CHECK_MESSAGE_ADDRESS_SYNTAX : CHECK_MESSAGE_FIELD_SYNTAX,
                 field, parse.fault, "is malformed");
    if (kind == FIELD_RECEIVED) {
        size_t semicolon = parsed ? parse.lexer.at - 1 : span_rfind_byte(field->value, ';');
        if (span_at(field->value, semicolon) == ';')
            check_date(checker, field, semicolon + 1);
    }
    return parse;
}

static bool is_one_mailbox(const struct parse *parse) {
    return parse->mailboxes == 1 && !parse->fault.cause;
}

static void check_sender(const struct checker *checker, const struct block *block,
                         enum check missing, const char *prefix) {
    const struct mime_field *from = block->fields[FIELD_FROM],
                            *sender = block->fields[FIELD_SENDER];
    if (!from)
        return;
    if (!sender && block->from.mailboxes > 1 && !block->from.fault.cause &&
        (block != &checker->own || !checker->message->parent))
        DEVIATE(checker->report, missing, field_site(checker, from),
                "%sFrom lists %zu mailboxes, but there is no %sSender.", prefix,
                block->from.mailboxes, prefix);
    if (sender && is_one_mailbox(&block->from) && is_one_mailbox(&block->sender) &&
        span_eq(block->from.local_part, block->sender.local_part) &&
        span_ieq(block->from.domain, block->sender.domain))
        DEVIATE_CLASH(checker->report, CHECK_MESSAGE_SENDER_REDUNDANT,
                      field_site(checker, sender > from ? sender : from),
                      field_site(checker, sender > from ? from : sender),
                      "%sSender %s names the same mailbox as %sFrom.", prefix,
                      QUOTE(span_trim(sender->value)), prefix);
}

static void close_resent_block(struct checker *checker) {
    struct block *block = &checker->resent;
    if (!block->opener)
        return;
    for (enum mime_field_kind kind = FIELD_DATE; kind <= FIELD_FROM; kind++)
        if (!block->fields[kind])
            DEVIATE(checker->report, CHECK_MESSAGE_RESENT_BLOCK, field_site(checker, block->opener),
                    "This block of Resent- fields has no Resent-%s.", field_kind_name(kind));
    check_sender(checker, block, CHECK_MESSAGE_RESENT_BLOCK, "Resent-");
    *block = (struct block){0};
}

static void keep(struct block *block, enum mime_field_kind kind, const struct mime_field *field,
                 const struct parse *parse) {
    block->fields[kind] = field;
    if (!block->opener && kind <= FIELD_SUBJECT)
        block->opener = field;
    if (kind == FIELD_FROM)
        block->from = *parse;
    if (kind == FIELD_SENDER)
        block->sender = *parse;
}

static void check_repeat(const struct checker *checker, enum mime_field_kind kind,
                         const struct mime_field *field) {
    const struct mime_field *first = checker->own.fields[kind];
    if (kind > FIELD_SUBJECT && kind != FIELD_RETURN_PATH)
        return;
    enum check check = kind == FIELD_RETURN_PATH ? CHECK_MESSAGE_RETURN_PATH_REPEATED
                                                 : CHECK_MESSAGE_DUPLICATE_FIELD;
    DEVIATE_CLASH(checker->report, check, field_site(checker, field), field_site(checker, first),
                  "%s is repeated with %s value: %s, then %s.", field_kind_name(kind),
                  span_eq(span_trim(field->value), span_trim(first->value)) ? "the same"
                                                                            : "a different",
                  QUOTE(span_trim(first->value)), QUOTE(span_trim(field->value)));
}

static void check_trace_order(const struct checker *checker, const struct mime_field *field) {
    const struct mime_field *opener = checker->own.opener;
    if (opener)
        DEVIATE_CLASH(checker->report, CHECK_MESSAGE_TRACE_ORDER, field_site(checker, field),
                      field_site(checker, opener), "%s comes after %s.", spelling(checker, field),
                      spelling(checker, opener));
}

static void check_resent_field(struct checker *checker, const struct mime_field *field) {
    enum mime_field_kind kind = field->kind - FIELD_RESENT_DATE + FIELD_DATE;
    if (checker->resent.fields[kind])
        close_resent_block(checker);
    if (kind == FIELD_REPLY_TO)
        report_fault(checker, CHECK_MESSAGE_OBSOLETE_SYNTAX, field,
                     (struct fault){"the field itself is obsolete", 0}, OBSOLETE);
    check_trace_order(checker, field);
    struct parse parse = check_grammar(checker, field, kind);
    keep(&checker->resent, kind, field, &parse);
}

static void check_field(struct checker *checker, const struct mime_field *field) {
    enum mime_field_kind kind = field->kind;
    if (field_is_in(kind, FIELD_RANGE(RESENT_DATE, RESENT_MESSAGE_ID))) {
        check_resent_field(checker, field);
        return;
    }
    if (checker->resent.opener && !span_istarts(field->name, SPAN("Resent-")))
        close_resent_block(checker);
    if (!field_is_in(kind, FIELD_RANGE(DATE, RECEIVED)))
        return;
    if (kind >= FIELD_RETURN_PATH)
        check_trace_order(checker, field);
    struct parse parse = check_grammar(checker, field, kind);
    if (checker->own.fields[kind])
        check_repeat(checker, kind, field);
    else
        keep(&checker->own, kind, field, &parse);
}

void check_message_fields(struct report *report, const struct mime_entity *message) {
    struct checker checker = {.report = report, .message = message};
    for (size_t i = 0; i < message->field_count; i++)
        check_field(&checker, &message->fields[i]);
    close_resent_block(&checker);
    check_sender(&checker, &checker.own, CHECK_MESSAGE_FIELD_MISSING, "");
    if (message->parent)
        return;
    struct site site = mime_site(message, message->header_offset);
    for (enum mime_field_kind kind = FIELD_DATE; kind <= FIELD_FROM; kind++)
        if (!checker.own.fields[kind])
            DEVIATE(report, CHECK_MESSAGE_FIELD_MISSING, site, "The message has no %s field.",
                    field_kind_name(kind));
    if (!checker.own.fields[FIELD_MESSAGE_ID])
        DEVIATE(report, CHECK_MESSAGE_ID_MISSING, site, "The message has no Message-ID field.");
}
