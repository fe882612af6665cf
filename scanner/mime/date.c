#include "scanner/mime/date.h"

#include "scanner/mime/lexer.h"

struct date_reader {
    struct lexer lexer;
    struct date_time *date;
    int weekday; /* Sunday is 0; -1 if none is written */
    size_t weekday_at, day_at;
};

/* What the current syntax allows between two items. The obsolete syntax allows any CFWS. */
enum spacing { SPACE_NEVER, SPACE_OPTIONAL, SPACE_NEEDED };

static void note(struct date_fault *fault, size_t offset, const char *cause) {
    if (!fault->cause)
        *fault = (struct date_fault){cause, offset};
}

static bool fail(struct date_reader *reader, size_t offset, const char *cause) {
    note(&reader->date->syntax, offset, cause);
    return false;
}

static void read_gap(struct date_reader *reader, enum spacing spacing) {
    struct date_fault *obsolete = &reader->date->obsolete;
    size_t start = reader->lexer.at;
    bool spaced = lex_fws(&reader->lexer);
    size_t comment = reader->lexer.at;
    if (lex_cfws(&reader->lexer))
        note(obsolete, comment, "a comment stands inside the date");
    else if (spaced && spacing == SPACE_NEVER)
        note(obsolete, start, "white space stands next to a colon or before the comma");
    else if (!spaced && spacing == SPACE_NEEDED)
        note(obsolete, start, "a space is missing between two items");
}

/* The index of `name` among three-letter `names`, or -1. */
static int find_name(span names, span name) {
    for (size_t at = 0; at < names.len; at += 3)
        if (span_ieq(span_sub(names, at, 3), name))
            return (int)(at / 3);
    return -1;
}

static int number_of(span digits) {
    enum { LARGE = 100000000 };
    size_t value = 0;
    span_to_size(digits, &value);
    return (int)size_min(value, LARGE);
}

static bool read_weekday(struct date_reader *reader) {
    reader->weekday_at = reader->lexer.at;
    span name = lex_letters(&reader->lexer);
    if (!name.len)
        return true;
    reader->weekday = find_name(SPAN("SunMonTueWedThuFriSat"), name);
    if (reader->weekday < 0)
        return fail(reader, reader->weekday_at, "it starts with neither a weekday nor a day");
    read_gap(reader, SPACE_NEVER);
    if (!lex_take(&reader->lexer, ','))
        return fail(reader, reader->lexer.at, "no comma follows the weekday");
    read_gap(reader, SPACE_OPTIONAL);
    return true;
}

static bool read_day_and_month(struct date_reader *reader) {
    reader->day_at = reader->lexer.at;
    span day = lex_digits(&reader->lexer);
    if (day.len < 1 || day.len > 2)
        return fail(reader, reader->day_at, "the day is not one or two digits");
    reader->date->day = number_of(day);
    read_gap(reader, SPACE_NEEDED);
    size_t at = reader->lexer.at;
    span months = SPAN("JanFebMarAprMayJunJulAugSepOctNovDec");
    reader->date->month = find_name(months, lex_letters(&reader->lexer)) + 1;
    if (!reader->date->month)
        return fail(reader, at, "the month is not a three-letter English name");
    read_gap(reader, SPACE_NEEDED);
    return true;
}

static bool read_year(struct date_reader *reader) {
    struct date_time *date = reader->date;
    size_t at = reader->lexer.at;
    span year = lex_digits(&reader->lexer);
    if (year.len < 2)
        return fail(reader, at, "the year is missing");
    date->year = number_of(year);
    if (year.len < 4) {
        note(&date->obsolete, at, "the year has fewer than four digits");
        date->year += year.len == 2 && date->year < 50 ? 2000 : 1900;
    }
    if (date->year < 1900)
        note(&date->invalid, at, "the year is before 1900");
    read_gap(reader, SPACE_NEEDED);
    return true;
}

static bool read_time_item(struct date_reader *reader, int *value, int most, const char *excess) {
    size_t at = reader->lexer.at;
    span digits = lex_digits(&reader->lexer);
    if (digits.len != 2)
        return fail(reader, at, "the time is not hh:mm or hh:mm:ss");
    *value = number_of(digits);
    if (*value > most)
        note(&reader->date->invalid, at, excess);
    return true;
}

static bool read_colon(struct date_reader *reader) {
    struct lexer ahead = reader->lexer;
    lex_cfws(&ahead);
    if (lex_peek(&ahead) != ':')
        return false;
    read_gap(reader, SPACE_NEVER);
    reader->lexer.at++;
    read_gap(reader, SPACE_NEVER);
    return true;
}

static bool read_time(struct date_reader *reader) {
    struct date_time *date = reader->date;
    if (!read_time_item(reader, &date->hour, 23, "the hour is over 23"))
        return false;
    if (!read_colon(reader))
        return fail(reader, reader->lexer.at, "no colon follows the hour");
    return read_time_item(reader, &date->minute, 59, "the minute is over 59") &&
           (!read_colon(reader) ||
            read_time_item(reader, &date->second, 60, "the second is over 60"));
}

static bool read_lettered_zone(struct date_reader *reader) {
    size_t at = reader->lexer.at;
    span name = lex_letters(&reader->lexer);
    int known = find_name(SPAN("GMTEDTESTCDTCSTMDTMSTPDTPST"), name);
    bool military = name.len == 1 && ascii_lower(name.ptr[0]) != 'j';
    if (known < 0 && !military && !span_ieq(name, SPAN("UT")))
        return fail(reader, at, name.len ? "the zone's name is unknown" : "the zone is missing");
    note(&reader->date->obsolete, at, "the zone is a name, not a number");
    return true;
}

static bool read_zone(struct date_reader *reader) {
    struct lexer *lexer = &reader->lexer;
    read_gap(reader, SPACE_OPTIONAL);
    size_t at = lexer->at;
    if (!lex_take(lexer, '-') && !lex_take(lexer, '+'))
        return read_lettered_zone(reader);
    span digits = lex_digits(lexer);
    if (digits.len != 4 || !ascii_is_wsp(span_at(lexer->text, at - 1)))
        return fail(reader, at, "the zone is not a space, a sign and four digits");
    if (number_of(digits) % 100 > 59)
        note(&reader->date->invalid, at, "the zone's minutes are over 59");
    reader->date->numeric_zone = true;
    return true;
}

static void check_calendar(const struct date_reader *reader) {
    static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    struct date_time *date = reader->date;
    bool leap = date->year % 4 == 0 && (date->year % 100 != 0 || date->year % 400 == 0);
    if (date->day < 1 || date->day > lengths[date->month - 1] + (leap && date->month == 2))
        note(&date->invalid, reader->day_at, "the month has no such day");
    /* Counted from the Sunday before the year 1. */
    int past = date->year - 1;
    int days = past + past / 4 - past / 100 + past / 400 + date->day + (leap && date->month > 2);
    for (int month = 1; month < date->month; month++)
        days += lengths[month - 1];
    if (reader->weekday >= 0 && days % 7 != reader->weekday)
        note(&date->invalid, reader->weekday_at, "the date falls on another weekday");
}

bool date_parse(span text, struct date_time *date) {
    *date = (struct date_time){0};
    struct date_reader reader = {.lexer = lexer_on(text), .date = date, .weekday = -1};
    read_gap(&reader, SPACE_OPTIONAL);
    if (!read_weekday(&reader) || !read_day_and_month(&reader) || !read_year(&reader) ||
        !read_time(&reader) || !read_zone(&reader))
        return false;
    lex_cfws(&reader.lexer);
    if (!lex_done(&reader.lexer))
        return fail(&reader, reader.lexer.at, "more text follows the zone");
    check_calendar(&reader);
    return true;
}
