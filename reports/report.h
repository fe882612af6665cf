/* What a scan found. Everything that a report points to lives in its arena or in the input, and
 * every span may hold hostile bytes: the writers escape them. */
#ifndef MHTSCAN_REPORTS_REPORT_H
#define MHTSCAN_REPORTS_REPORT_H

#include "reports/check.h"
#include "scanner/base/buf.h"
#include "scanner/base/region.h"
#include "scanner/base/table.h"
#include "scanner/base/utf8.h"

enum scan_mode { MODE_SCAN, MODE_VALIDATE };
enum profile { PROFILE_AUTO, PROFILE_ARCHIVE, PROFILE_MAIL };
enum reading { READING_RFC, READING_CHROMIUM, READING_SALVAGE };
enum verdict { VERDICT_CLEAN, VERDICT_INCOMPLETE, VERDICT_SUSPICIOUS, VERDICT_DANGEROUS };

enum severity {
    SEVERITY_NONE,
    SEVERITY_INFO,
    SEVERITY_LOW,
    SEVERITY_MEDIUM,
    SEVERITY_HIGH,
    SEVERITY_CRITICAL,
};

/* Why something was not read. */
enum gap_reason {
    GAP_ENCRYPTED,
    GAP_DAMAGED,
    GAP_LIMIT,
    GAP_UNREADABLE,
    GAP_INTERNAL,
    GAP_REASONS
};

struct digests {
    bool has_sha256, has_md5, has_sha1;
    unsigned char sha256[32], md5[16], sha1[20];
};

struct part {
    struct part *parent, *first_child, *last_child, *next_sibling;
    size_t index; /* in order of creation, from 0 */
    size_t child_count;
    size_t depth;
    span path; /* "1" for the whole input, "1.2" for its second child */
    enum reading reading;
    enum profile profile;
    /* "mime", "input", "preamble", "archive-member", "data-url", "vba-source" and so on. */
    const char *origin;
    span steps;     /* how it was unwrapped from its parent, such as "join > base64" */
    bool root;      /* of a multipart/related, or the only page */
    bool composite; /* a multipart or message, whose content is its children */
    bool hidden;    /* bytes that no viewer shows */
    bool analysed;
    /* In the input. Where `in_input` is false, they are those of the nearest part that is. */
    bool in_input;
    size_t header_offset, offset, length;
    span declared_type, detected_type, encoding, charset, location, content_id, filename;
    size_t size; /* after transfer decoding */
    struct digests digests;
    struct deviation *newest_deviation;
    uint64_t rule_marks; /* a bit for each rule that its content matches; some share one */
    uint64_t checks[CHECK_COUNT / 64 + 1]; /* those that fired here, even if counted elsewhere */
};

static inline bool part_deviates(const struct part *part, enum check check) {
    return part->checks[check / 64] >> check % 64 & 1;
}

/* Where something was found, before it is turned into a place in the input. */
struct site {
    struct part *part;
    const struct region *region;
    size_t offset;
};

enum { DEVIATION_MORE_OFFSETS = 4 };

struct deviation {
    enum check check;
    enum level level;
    const struct part *part;
    struct place place;
    size_t line, column; /* from 1 */
    size_t count;
    size_t more_offsets[DEVIATION_MORE_OFFSETS]; /* of the next occurrences */
    size_t more_offset_count;
    const struct part *related_part; /* the earlier of two places that clash, or NULL */
    size_t related_offset, related_line;
    span message;
    bool usual;   /* a habit of the writer */
    bool ignored; /* rules still see it; writers do not */
    struct deviation *older_in_part;
};

struct finding {
    span id;
    enum severity severity;
    const struct part *part;
    struct place place;
    size_t line, column;
    size_t count;
    span message, advice;
    span evidence;
    span before, after; /* the text around the evidence */
    span view;          /* the charset view, unless it is the usual one */
    span steps;         /* unwrapping inside the part that led to the evidence */
    span subject;       /* the URL that it is about, which ties it to an indicator */
    enum reading reading;
    bool ie_only;
    const span *refs;
    size_t ref_count;
};

/* Something that was not read. */
struct gap {
    enum gap_reason reason;
    const char *kind; /* "depth", "parts", "header-size", "decompression", "time", "zip", ... */
    const struct part *part;
    struct place place;
    span message;
};

/* Deviations and findings that --ignore or the site policy left out. */
struct omission {
    span id;
    span reason; /* the policy's; absent for --ignore */
    size_t count;
};

enum indicator_type {
    INDICATOR_URL,
    INDICATOR_DOMAIN,
    INDICATOR_IP,
    INDICATOR_EMAIL,
    INDICATOR_UNC,
    INDICATOR_SHA256,
    INDICATOR_TYPES
};

enum indicator_role {
    ROLE_LOADED, /* without a click */
    ROLE_LINK,
    ROLE_FORM,
    ROLE_MACRO,
    ROLE_SCRIPT,
    ROLE_TEXT,
    ROLE_HEADER,
    ROLE_FILE, /* the hash of an attachment or of a part with a finding */
    INDICATOR_ROLES
};

struct part_link {
    const struct part *part;
    struct part_link *next;
};

struct indicator {
    enum indicator_type type;
    span value;
    unsigned roles; /* 1 << role */
    struct part_link parts, *last_part;
    bool flagged;           /* tied to a finding of medium or more */
    struct indicator *host; /* of a URL: its domain or address */
};

enum reference_status { REFERENCE_RESOLVED, REFERENCE_UNRESOLVED, REFERENCE_EXTERNAL };

/* An edge of the reference graph. Repeats within a part are merged. */
struct reference {
    const struct part *from, *to; /* `to` is NULL unless it is resolved */
    enum reference_status status;
    bool embedding;
    span uri;
    size_t count;
};

/* What the file says of itself, and what its habits say. Any span may be absent. */
struct provenance {
    span writer;         /* the best name for it */
    span claimed_writer; /* by its header or generator element */
    span habitual_writer;
    span origin, date, subject, sender, message_id;
};

/* What a user sees who opens the file in Chromium. */
struct chromium_view {
    bool known; /* false for input that is not MIME */
    bool opens;
    const struct part *shows; /* may be NULL */
    span cause;               /* of a refusal */
    size_t offset;
};

struct report {
    struct arena *arena;
    enum scan_mode mode;
    bool muted;        /* it takes no deviation, so their sites need no part */
    span rules_sha256; /* in hex */

    span path;
    span bytes; /* the input; absent if it could not be read */
    size_t size;
    size_t message_index;  /* from 1 for a message of an mbox, else 0 */
    size_t message_offset; /* in the mbox; the report's offsets and lines count from the message */
    size_t message_line;   /* the number of lines before it */
    bool rebuilt;          /* put together from milter events, so not the wire image */
    struct digests digests;
    const char *kind; /* "mhtml", "mail", "mime", or "file" for what is not MIME */
    enum profile profile;
    struct provenance provenance;
    struct chromium_view chromium;

    enum verdict verdict;
    enum severity severity;
    unsigned gap_reasons; /* 1 << reason; complete if 0 */
    bool conforming;
    uint64_t elapsed_ns; /* 0 unless timings were asked for */

    /* After report_finish: parts in tree order, deviations by offset and without the ignored,
     * findings worst first, flagged indicators first. */
    struct buf parts;      /* struct part * */
    struct buf deviations; /* struct deviation * */
    struct buf findings;   /* struct finding */
    struct buf gaps;       /* struct gap */
    struct buf omissions;  /* struct omission */
    struct buf indicators; /* struct indicator * */
    struct buf references; /* struct reference */

    struct buf counted_lines; /* for report_finish */
    const span *ignore;       /* ids and prefixes */
    size_t ignore_count;
    struct table indicator_index[INDICATOR_TYPES];
    struct {
        size_t bytes, unlisted;
    } indicator_load[INDICATOR_TYPES];
    size_t header_items; /* fields and parameters kept, beyond the first few of each list */
    unsigned char entry_counts[CHECK_COUNT + 1]; /* up to the most that a check may have */
    struct deviation **newest_entries;           /* by check, once one has that many */
    struct deviation *described;                 /* the entry that report_describe fills in */
};

void report_start(struct report *report, struct arena *arena, enum scan_mode mode, span path);
/* Sorts, numbers lines, applies `ignore` and works out the verdict. */
void report_finish(struct report *report);
/* Records a gap for each way in which the budget has run out. */
void report_note_spent_budget(struct report *report);

/* A new last child of `parent`, whose reading, profile and place it takes. NULL without memory or
 * past the limit on depth or parts, which is then recorded as a gap. */
struct part *report_add_part(struct report *report, struct part *parent, const char *origin);
/* Says where the part's header and raw body lie in `region`. */
void part_locate(struct part *part, const struct region *region, size_t header_offset,
                 size_t offset, size_t length);

/* Says how many LFs lie between two offsets, so that they need not be counted again. */
void report_counted_lines(struct report *report, const struct region *region, size_t start,
                          size_t end, size_t breaks);

/* Record a deviation with a printf-style message, whose arguments are only evaluated if it is not
 * merged into an earlier entry. Put input into it with QUOTE(). */
#define DEVIATE_TIMES(report, check, site, count, ...)                                             \
    (report_count(report, check, site, count) ? report_describe(report, __VA_ARGS__) : (void)0)
#define DEVIATE(report, check, site, ...) DEVIATE_TIMES(report, check, site, 1, __VA_ARGS__)
#define DEVIATE_CLASH(report, check, site, earlier, ...)                                           \
    (report_clash(report, check, site, earlier) ? report_describe(report, __VA_ARGS__) : (void)0)

bool report_count(struct report *report, enum check check, struct site site, size_t count);
bool report_clash(struct report *report, enum check check, struct site site, struct site earlier);
void report_describe(struct report *report, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Makes the scan incomplete. `kind` must be a literal. The limit.* rules turn gaps into findings.
 */
void report_gap(struct report *report, enum gap_reason reason, const char *kind, struct site site,
                const char *format, ...) __attribute__((format(printf, 5, 6)));
/* The finding's spans must last as long as the report. */
void report_add_finding(struct report *report, const struct finding *finding);
void report_omit(struct report *report, span id, span reason, size_t count);
/* Copies `value` if it is new. NULL without memory, or in a flood, where it is only counted. */
struct indicator *report_indicator(struct report *report, enum indicator_type type, span value,
                                   const struct part *part, enum indicator_role role);

/* The SHA-256 of a part that has one. */
struct indicator *report_file_indicator(struct report *report, const struct part *part);

/* Whether `selector` is the id, its family ("qp" or "qp."), or a prefix that ends in "-" or "*". */
bool id_selected(span id, span selector);

const char *verdict_name(enum verdict verdict);
const char *severity_name(enum severity severity);
/* What ranks a deviation among others, in the place of a finding's severity. */
enum severity level_weight(enum level level);
const char *profile_name(enum profile profile);
const char *reading_name(enum reading reading);
const char *gap_reason_name(enum gap_reason reason);
const char *indicator_type_name(enum indicator_type type);
const char *indicator_role_name(enum indicator_role role);

#endif
