#include "scanner/conformance/provenance.h"

#include "scanner/conformance/facts.h"
#include "scanner/conformance/location.h"
#include "scanner/mime/date.h"

enum { MINUTES_A_DAY = 24 * 60 };

void provenance_read_page(struct conformance *conformance, span markup) {
    const struct node *page = conformance->page;
    const struct mime_entity *top = conformance->nodes->entity;
    const struct mime_field *from = mime_field(top, FIELD_FROM);
    /* Internet Explorer translates its From, and may then encode it. */
    conformance->sender = from ? mime_field_text(conformance->arena, from->value) : NO_SPAN;
    conformance->authorship = writer_identify(conformance->arena, top, conformance->sender,
                                              page ? page->location : NO_SPAN, markup);
    conformance->has_authorship = true;
}

/* Habits outweigh a claim that they contradict. */
static const struct writer *likeliest(const struct authorship *authorship) {
    return authorship->habitual && (!authorship->claimed || authorship->lacks_habits)
               ? authorship->habitual
               : authorship->claimed;
}

/* Days since 1 January 1601, the epoch of a FILETIME. Month 13 is the next January. */
static int64_t day_number(int year, int month, int day) {
    int64_t years = (int64_t)year - 1600 - (month < 3), months = (month + 9) % 12;
    int64_t march = 365 * years + years / 4 - years / 100 + years / 400;
    return march + (153 * months + 2) / 5 + day - 307;
}

/* The time in a boundary that ends in "01D03F0E.1D385EF0", in minutes; or 0. */
static int64_t boundary_minutes(span boundary) {
    span stamp = span_from(boundary, boundary.len - strlen("01D03F0E.1D385EF0"));
    uint64_t ticks = 0;
    if (!span_starts(stamp, SPAN("01")) || span_at(stamp, 8) != '.')
        return 0;
    for (size_t i = 0; i < stamp.len; i++) {
        int digit = ascii_hex_value(stamp.ptr[i]);
        if (digit >= 0)
            ticks = ticks << 4 | (unsigned)digit;
        else if (i != 8)
            return 0;
    }
    return (int64_t)(ticks / 10000000 / 60);
}

static span describe_time(struct arena *arena, int64_t minutes) {
    int64_t day = minutes / MINUTES_A_DAY;
    int year = 1601 + (int)(day / 366), month = 1;
    while (day_number(year + 1, 1, 1) <= day)
        year++;
    while (day_number(year, month + 1, 1) <= day)
        month++;
    return arena_printf(arena, "%d-%02d-%02d %02d:%02d", year, month,
                        (int)(day - day_number(year, month, 1)) + 1,
                        (int)(minutes % MINUTES_A_DAY / 60), (int)(minutes % 60));
}

static uint64_t hours_between(const struct mime_field *field, int64_t minutes) {
    struct date_time date;
    if (!field || !date_parse(field->value, &date))
        return 0;
    int64_t skew = day_number(date.year, date.month, date.day) * MINUTES_A_DAY +
                   (int64_t)date.hour * 60 + date.minute - minutes;
    return (uint64_t)(skew < 0 ? -skew : skew) / 60;
}

static span field_text(const struct conformance *conformance, enum mime_field_kind kind) {
    const struct mime_field *field = mime_field(conformance->nodes->entity, kind);
    span text = field ? mime_field_text(conformance->arena, field->value) : NO_SPAN;
    return text.len ? text : NO_SPAN;
}

static span host_of(span url) {
    if (!url.ptr)
        return NO_SPAN;
    struct uri uri = uri_split(uri_without_fragment(url));
    return uri_host(&uri);
}

static span name_of(const struct writer *writer) {
    return writer ? writer->name : NO_SPAN;
}

static span first_present(span a, span b) {
    return a.ptr ? a : b;
}

static struct fact_provenance gather(const struct conformance *conformance) {
    const struct node *top = conformance->nodes, *page = conformance->page;
    const struct authorship *authorship = &conformance->authorship;
    const struct mime_field *snapshot = mime_field(top->entity, FIELD_SNAPSHOT_CONTENT_LOCATION);
    struct fact_provenance fact = {
        .fact = {.kind = FACT_PROVENANCE, .offset = top->entity->header_offset},
        .claimed_writer = name_of(authorship->claimed),
        .habitual_writer = name_of(authorship->habitual),
        .lacks_habits = authorship->lacks_habits,
        .header_origin =
            snapshot ? location_read(conformance->arena, snapshot->value) : top->location,
        .root_origin = page ? page->location : NO_SPAN,
        .base_origin = page ? page->base_element : NO_SPAN,
        .date = field_text(conformance, FIELD_DATE),
    };
    if (!authorship->claimed)
        fact.claimed_writer = first_present(field_text(conformance, FIELD_X_MAILER),
                                            field_text(conformance, FIELD_USER_AGENT));
    fact.header_host = host_of(fact.header_origin);
    fact.root_host = host_of(fact.root_origin);
    fact.base_host = host_of(fact.base_origin);
    int64_t minutes = authorship->habitual && authorship->habitual->has_clock
                          ? boundary_minutes(top->entity->boundary)
                          : 0;
    if (minutes)
        fact.boundary_time = describe_time(conformance->arena, minutes);
    fact.clock_skew_hours =
        minutes ? hours_between(mime_field(top->entity, FIELD_DATE), minutes) : 0;
    return fact;
}

static void fill_report(struct conformance *conformance, const struct fact_provenance *fact) {
    span stamped = fact->date.ptr || !fact->boundary_time.ptr
                       ? NO_SPAN
                       : arena_printf(conformance->arena, "%s (local time, from the boundary)",
                                      fact->boundary_time.ptr);
    const struct authorship *authorship = &conformance->authorship;
    /* A mail program that is not in the table is taken at its word. */
    span writer = authorship->claimed ? name_of(likeliest(authorship))
                                      : first_present(fact->claimed_writer, fact->habitual_writer);
    conformance->report->provenance = (struct provenance){
        .writer = writer,
        .claimed_writer = fact->claimed_writer,
        .habitual_writer = fact->habitual_writer,
        .origin = first_present(fact->header_origin, fact->root_origin),
        .date = first_present(fact->date, stamped),
        .subject = field_text(conformance, FIELD_SUBJECT),
        .sender = conformance->sender.len ? conformance->sender : NO_SPAN,
        .message_id = field_text(conformance, FIELD_MESSAGE_ID),
    };
}

/* An enclosed message had a writer of its own. */
static void mark_usual(const struct conformance *conformance, const struct writer *writer) {
    const struct node *top = conformance->nodes;
    enum { UNKNOWN, USUAL, UNUSUAL } verdicts[CHECK_COUNT] = {UNKNOWN};
    for (const struct node *node = top; node < top + conformance->node_count; node++) {
        struct deviation *deviation = node->entity->part->newest_deviation;
        for (; deviation && node->message == top->message; deviation = deviation->older_in_part) {
            if (verdicts[deviation->check] == UNKNOWN)
                verdicts[deviation->check] =
                    writer_usually(writer, deviation->check) ? USUAL : UNUSUAL;
            deviation->usual = verdicts[deviation->check] == USUAL;
        }
    }
}

void provenance_finish(struct conformance *conformance, struct fact_sink *facts) {
    if (!conformance->has_authorship)
        provenance_read_page(conformance, NO_SPAN);
    const struct node *top = conformance->nodes;
    const struct writer *writer = likeliest(&conformance->authorship);
    struct fact_provenance fact = gather(conformance);
    if (!top->entity->part->parent) {
        fill_report(conformance, &fact);
        if (writer && span_eq(writer->name, conformance->report->provenance.writer))
            mark_usual(conformance, writer);
    }
    if (facts)
        facts_emit(facts, top, &fact.fact);
}
