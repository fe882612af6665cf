/* What bytes are, whatever they claim to be. */
#ifndef MHTSCAN_CONTENT_SNIFF_H
#define MHTSCAN_CONTENT_SNIFF_H

#include "scanner/content/analysis.h"

enum content_class {
    CLASS_EMPTY,
    CLASS_TEXT,
    CLASS_HTML,
    CLASS_XML, /* with SVG, XHTML and XSLT */
    CLASS_CSS,
    CLASS_JAVASCRIPT,
    CLASS_VBSCRIPT,
    CLASS_MIME,
    CLASS_CONTAINER, /* an archive or another format that holds files, whether or not we open it */
    CLASS_EXECUTABLE,
    CLASS_IMAGE,
    CLASS_OPAQUE, /* a known format whose inside is not our job: PDF, RTF, media, fonts */
    CLASS_UNKNOWN,
};

struct content_type {
    span name; /* a media type in static storage */
    enum content_class class;
};

/* Never gives CLASS_MIME: the pipeline asks the MIME reader about that. */
struct content_type sniff_bytes(span bytes);
/* What a declared type (in lower case) or a name's extension promises; else CLASS_UNKNOWN. */
struct content_type sniff_declared(span type);
struct content_type sniff_name(span filename);

/* Emits the facts about a part's type and about each name that a reader might give it, and passes
 * on what follows an image's end marker. The part's `detected_type` is set. */
void file_analyse(const struct analysis *analysis, struct content_type detected, const span *names,
                  size_t name_count);

#endif
