/* The date-time of RFC 5322 §3.3, with the obsolete forms of §4.3. */
#ifndef MHTSCAN_MIME_DATE_H
#define MHTSCAN_MIME_DATE_H

#include "scanner/base/span.h"

/* What is wrong, as a phrase such as "the zone is not numeric", and where. */
struct date_fault {
    const char *cause; /* NULL if there is no such fault */
    size_t offset;
};

struct date_time {
    int year;                             /* in full, also where two or three digits were written */
    int month, day, hour, minute, second; /* January is 1 */
    bool numeric_zone;
    struct date_fault syntax;   /* why it is no date-time at all */
    struct date_fault obsolete; /* the first obsolete form */
    struct date_fault invalid;  /* why no such moment exists */
};

/* `text` is raw, and may have CFWS around it. False if `syntax` has a cause. */
bool date_parse(span text, struct date_time *date);

#endif
