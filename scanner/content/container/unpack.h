/* What the readers of all containers share: the budget for their output, and the gaps they leave.
 */
#ifndef MHTSCAN_CONTENT_CONTAINER_UNPACK_H
#define MHTSCAN_CONTENT_CONTAINER_UNPACK_H

#include "scanner/content/analysis.h"

/* One container that is being opened. */
struct unpacker {
    const struct analysis *analysis;
    const char *format; /* a literal, which is the kind of its gaps */
    size_t produced;
    size_t consumed; /* by decompressors, for the ratio that tells a bomb */
    bool stopped;    /* a limit was reached and recorded, so nothing more should be unpacked */
};

static inline struct unpacker unpacker_on(const struct analysis *analysis, const char *format) {
    return (struct unpacker){.analysis = analysis, .format = format};
}

/* Whether work should go on. */
bool unpack_continues(struct unpacker *unpacker);
/* Charges `size` bytes of real output. False if they do not fit. */
bool unpack_charge(struct unpacker *unpacker, size_t size);
/* Passes a child on. Of one that a limit cut short, only the start is scanned. */
struct part *unpack_child(struct unpacker *unpacker, struct child child);

/* Records, with a printf-style message, that some of the container was not read. */
#define UNPACK_GAP(unpacker, reason, offset, ...)                                                  \
    report_gap((unpacker)->analysis->report, reason, (unpacker)->format,                           \
               analysis_site((unpacker)->analysis, offset), __VA_ARGS__)

struct inflated {
    bool whole;  /* the stream came to its end, and its checksum is right */
    size_t used; /* bytes of input */
};

bool is_zlib_header(span bytes);
/* Adds the content of the zlib stream that `bytes` start with. */
struct inflated unpack_zlib(struct unpacker *unpacker, span bytes, struct buf *out);
/* The same for one member of a gzip file. */
struct inflated unpack_gzip(struct unpacker *unpacker, span bytes, struct buf *out);

/* Text in a Windows code page as UTF-8, up to its first NUL. */
enum {
    CODE_PAGE_DOS = 437,
    CODE_PAGE_UTF16 = 1200,
    CODE_PAGE_WESTERN = 1252,
    CODE_PAGE_UTF8 = 65001
};
span code_page_string(struct arena *arena, unsigned code_page, span bytes);
/* ICU's name for a code page, or for windows-1252 if it has none. */
const char *code_page_charset(unsigned code_page);

#endif
