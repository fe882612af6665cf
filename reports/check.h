/* The table of deviations. It feeds the scan, `explain`, SARIF and the reference page.
 * A row in checks/ is CHECK(NAME, id, level, flags, source, summary, example, advice). */
#ifndef MHTSCAN_REPORTS_CHECK_H
#define MHTSCAN_REPORTS_CHECK_H

#include "scanner/base/span.h"

enum level { LEVEL_NOTE, LEVEL_WARNING, LEVEL_ERROR };

enum check_flag {
    CHECK_MERGED = 1 << 0,          /* one entry per part, with a count */
    CHECK_NOTE_IN_ARCHIVE = 1 << 1, /* a mail rule, which is a note in the archive profile */
    CHECK_NOTE_IN_MAIL = 1 << 2,
    CHECK_MAIL_ONLY = 1 << 3,
};

enum check {
#define CHECK(name, ...) CHECK_##name,
#include "reports/checks/all.def"
#undef CHECK
    CHECK_COUNT
};

struct check_info {
    const char *id;
    enum level level;
    unsigned flags;
    const char *source;  /* "RFC 2557 §7" */
    const char *summary; /* what it means, as a sentence */
    const char *example; /* a short piece of a file that triggers it */
    const char *advice;  /* what a writer should do */
    unsigned char id_len, source_len;
};

const struct check_info *check_info(enum check check);
/* CHECK_COUNT if no check has this id. */
enum check check_find(span id);
/* The names of values, here and in report.h, are filled up to this size with NULs. */
enum { NAME_SIZE = 16 };
const char *level_name(enum level level);

#endif
