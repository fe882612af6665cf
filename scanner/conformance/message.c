#include "scanner/conformance/message.h"

#include "scanner/conformance/grammar.h"
#include "scanner/mime/date.h"

/* Those up to MESSAGE_ID have a Resent- form, and those up to SUBJECT may occur only once. */
enum field_kind {
    DATE,
    FROM,
    SENDER,
    REPLY_TO,
    TO,
    CC,
    BCC,
    MESSAGE_ID,
    IN_REPLY_TO,
    REFERENCES,
    SUBJECT,
    KEYWORDS,
    RETURN_PATH,
    RECEIVED,
    KINDS
};

static const struct {
    span name;
    bool (*parse)(struct parse *parse);
} kinds[KINDS] = {
    [DATE] = {SPAN_INIT("Date"), NULL},
    [FROM] = {SPAN_INIT("From"), parse_address_list},
    [SENDER] = {SPAN_INIT("Sender"), parse_one_address},
    [REPLY_TO] = {SPAN_INIT("Reply-To"), parse_address_list},
    [TO] = {SPAN_INIT("To"), parse_address_list},
    [CC] = {SPAN_INIT("Cc"), parse_address_list},
    [BCC] = {SPAN_INIT("Bcc"), parse_optional_address_list},
    [MESSAGE_ID] = {SPAN_INIT("Message-ID"), parse_one_id},
    [IN_REPLY_TO] = {SPAN_INIT("In-Reply-To"), parse_id_list},
    [REFERENCES] = {SPAN_INIT("References"), parse_id_list},
    [SUBJECT] = {SPAN_INIT("Subject"), NULL},
    [KEYWORDS] = {SPAN_INIT("Keywords"), parse_keywords},
    [RETURN_PATH] = {SPAN_INIT("Return-Path"), parse_return_path},
    [RECEIVED] = {SPAN_INIT("Received"), parse_received},
};

/* The first field of each kind, in the header itself or in one block of Resent- fields. */
struct block {
    const struct mime_field *opener;
    const struct mime_field *fields[KINDS];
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

static void report_fault(const struct checker *checker, enum check check,
                         const struct mime_field *field, struct fault fault, const char *verdict) {
    if (fault.cause)
        DEVIATE(checker->report, check,
                mime_site(checker->message, field->value_offset + fault.offset), "%.*s %s %s: %s.",
                (int)field->name.len, field->name.ptr, QUOTE(span_trim(field->value)), verdict,
                fault.cause);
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
                                  enum field_kind kind) {
    struct parse parse = parse_on(field->value);
    if (kind == DATE)
        check_date(checker, field, 0);
    if (!kinds[kind].parse)
        return parse;
    bool parsed = kinds[kind].parse(&parse);
    /* An unclosed comment or string is the parser's header.unclosed. */
    if (parse.lexer.unclosed)
        return parse;
    if (parsed)
        report_fault(checker, CHECK_MESSAGE_OBSOLETE_SYNTAX, field, parse.obsolete, OBSOLETE);
    report_fault(checker, kind <= BCC ? CHECK_MESSAGE_ADDRESS_SYNTAX : CHECK_MESSAGE_FIELD_SYNTAX,
                 field, parse.fault, "is malformed");
    if (kind == RECEIVED) {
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
    const struct mime_field *from = block->fields[FROM], *sender = block->fields[SENDER];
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
    for (enum field_kind kind = DATE; kind <= FROM; kind++)
        if (!block->fields[kind])
            DEVIATE(checker->report, CHECK_MESSAGE_RESENT_BLOCK, field_site(checker, block->opener),
                    "This block of Resent- fields has no Resent-%s.", kinds[kind].name.ptr);
    check_sender(checker, block, CHECK_MESSAGE_RESENT_BLOCK, "Resent-");
    *block = (struct block){0};
}

static void keep(struct block *block, enum field_kind kind, const struct mime_field *field,
                 const struct parse *parse) {
    block->fields[kind] = field;
    if (!block->opener && kind <= SUBJECT)
        block->opener = field;
    if (kind == FROM)
        block->from = *parse;
    if (kind == SENDER)
        block->sender = *parse;
}

static void check_repeat(const struct checker *checker, enum field_kind kind,
                         const struct mime_field *field) {
    const struct mime_field *first = checker->own.fields[kind];
    if (kind > SUBJECT && kind != RETURN_PATH)
        return;
    enum check check =
        kind == RETURN_PATH ? CHECK_MESSAGE_RETURN_PATH_REPEATED : CHECK_MESSAGE_DUPLICATE_FIELD;
    DEVIATE_CLASH(checker->report, check, field_site(checker, field), field_site(checker, first),
                  "%s is repeated with %s value: %s, then %s.", kinds[kind].name.ptr,
                  span_eq(span_trim(field->value), span_trim(first->value)) ? "the same"
                                                                            : "a different",
                  QUOTE(span_trim(first->value)), QUOTE(span_trim(field->value)));
}

static void check_trace_order(const struct checker *checker, const struct mime_field *field) {
    const struct mime_field *opener = checker->own.opener;
    if (opener)
        DEVIATE_CLASH(checker->report, CHECK_MESSAGE_TRACE_ORDER, field_site(checker, field),
                      field_site(checker, opener), "%.*s comes after %.*s.", (int)field->name.len,
                      field->name.ptr, (int)opener->name.len, opener->name.ptr);
}

static enum field_kind find_kind(span name, enum field_kind last) {
#pragma GCC unroll 16
    for (enum field_kind kind = DATE; kind < KINDS; kind++)
        if (span_ieq(name, kinds[kind].name))
            return kind <= last ? kind : KINDS;
    return KINDS;
}

static void check_resent_field(struct checker *checker, const struct mime_field *field, span name) {
    enum field_kind kind = find_kind(name, MESSAGE_ID);
    if (kind == KINDS)
        return;
    if (checker->resent.fields[kind])
        close_resent_block(checker);
    if (kind == REPLY_TO)
        report_fault(checker, CHECK_MESSAGE_OBSOLETE_SYNTAX, field,
                     (struct fault){"the field itself is obsolete", 0}, OBSOLETE);
    check_trace_order(checker, field);
    struct parse parse = check_grammar(checker, field, kind);
    keep(&checker->resent, kind, field, &parse);
}

static void check_field(struct checker *checker, const struct mime_field *field) {
    const span prefix = SPAN_INIT("Resent-");
    if (span_istarts(field->name, prefix)) {
        check_resent_field(checker, field, span_from(field->name, prefix.len));
        return;
    }
    close_resent_block(checker);
    enum field_kind kind =
        field->kind < MIME_FIELD_KINDS ? KINDS : find_kind(field->name, RECEIVED);
    if (kind == KINDS)
        return;
    if (kind >= RETURN_PATH)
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
    for (enum field_kind kind = DATE; kind <= FROM; kind++)
        if (!checker.own.fields[kind])
            DEVIATE(report, CHECK_MESSAGE_FIELD_MISSING, site, "The message has no %s field.",
                    kinds[kind].name.ptr);
    if (!checker.own.fields[MESSAGE_ID])
        DEVIATE(report, CHECK_MESSAGE_ID_MISSING, site, "The message has no Message-ID field.");
}
