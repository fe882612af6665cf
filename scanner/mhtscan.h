/* libmhtscan: validates MHTML archives and MIME mail, and scans them for dangerous content.
 *
 * Build with `pkg-config --cflags --libs mhtscan`. A scan reads only the bytes that it is given: it
 * opens no connection and runs nothing. It runs in the calling process, without the sandbox of the
 * mhtscan programs. The library never aborts; if memory runs out, the scan is incomplete.
 * libarchive 3.6, however, can crash when one of its own allocations is refused.
 *
 * Scanners share nothing, so each thread can use its own. Make the first one before starting
 * threads, because that initialises libxml2. */
#ifndef MHTSCAN_H
#define MHTSCAN_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MHTSCAN_API __attribute__((visibility("default")))

struct mhtscan;

enum mhtscan_verdict {
    MHTSCAN_CLEAN,
    MHTSCAN_INCOMPLETE, /* something was not read, so it must not be taken for clean */
    MHTSCAN_SUSPICIOUS,
    MHTSCAN_DANGEROUS,
};

/* A finding, or a deviation from the RFCs. The strings are valid UTF-8 with no control codes. */
struct mhtscan_entry {
    const char *id;
    const char *level; /* info, low, medium, high or critical; or note, warning or error */
    const char *part;  /* its path, such as "1.2" */
    const char *message;
    size_t offset; /* in the input, from 0 */
    size_t line;   /* from 1 */
    size_t count;
};

/* It belongs to the scanner, and lasts until the scanner's next scan. */
struct mhtscan_result {
    enum mhtscan_verdict verdict;
    int complete;
    int conforming;
    const struct mhtscan_entry *findings; /* the worst first */
    size_t finding_count;
    const struct mhtscan_entry *deviations; /* in the order of the input */
    size_t deviation_count;
};

/* Such as "0.1.0". */
MHTSCAN_API const char *mhtscan_version(void);

/* A scanner with the built-in rules and default options, or NULL without memory. */
MHTSCAN_API struct mhtscan *mhtscan_new(void);
MHTSCAN_API void mhtscan_free(struct mhtscan *scanner);

/* Sets an option, named as on the command line without the dashes. Returns 0, or -1 with the cause
 * in mhtscan_error and the scanner as it was.
 *
 *   rules       adds a rule pack, or a folder of them
 *   config      reads the site policy and the limits from a file
 *   profile     auto, archive or mail
 *   base-url    where the input was fetched from
 *   password    adds a password to try on archives
 *   ignore      adds an id or a family to leave out
 *   md5, sha1   yes or no
 *   max-input, max-depth, max-parts, max-header-field, max-unpacked, max-seconds */
MHTSCAN_API int mhtscan_set(struct mhtscan *scanner, const char *option, const char *value);
MHTSCAN_API const char *mhtscan_error(const struct mhtscan *scanner);

/* Both always give a result. `name` is the input's path or file name, or NULL. `data` and `name`
 * must stay valid for as long as mhtscan_render may be called. Validation runs no rules, so its
 * verdict tells only whether the input was read whole. */
MHTSCAN_API const struct mhtscan_result *mhtscan_scan(struct mhtscan *scanner, const void *data,
                                                      size_t size, const char *name);
MHTSCAN_API const struct mhtscan_result *mhtscan_validate(struct mhtscan *scanner, const void *data,
                                                          size_t size, const char *name);

/* The whole report on the last input, in the format "json" or "text". It lasts until the next call
 * on the scanner. NULL, with the cause in mhtscan_error, if there is none. */
MHTSCAN_API const char *mhtscan_render(struct mhtscan *scanner, const char *format);

#ifdef __cplusplus
}
#endif

#endif
